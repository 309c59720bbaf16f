import json

import pytest
from gymnasium.utils.env_checker import data_equivalence

from optimus.core.errors import InputError, ServiceError
from optimus.core.events import Acted
from optimus.recording.directory import RunDirectory


@pytest.fixture
def directory(tmp_path):
    return RunDirectory(tmp_path / "deep" / "run")


@pytest.fixture
def events(directory, config, play):
    with directory.log(config) as log:
        return play(config.make_env(), log)


def test_config_and_events_read_back_as_they_were(directory, config, events):
    assert directory.config() == config
    assert directory.events() == [event for event in events if not isinstance(event, Acted)]


def test_the_files_are_plain_json_with_a_format_and_a_version(directory, events):
    stored = json.loads((directory.path / "config.json").read_text())
    agent = {"backbone", "without", "repair", "token_cap", "memory", "memory_name", "learn"}
    assert stored.keys() == {
        "format",
        "edition",
        "version",
        "task",
        "world",
        "seed",
        "biome",
        "max_ticks",
        "video",
        *agent,
    }
    result = json.loads((directory.path / "result.json").read_text())
    assert (result["item"], result["success"], result["ticks"]) == ("dirt", True, 100)
    assert result["inventory"] == events[-1].inventory != {}


def test_the_directory_alone_replays_the_episode(directory, events):
    config = directory.config()
    env = config.make_env()
    env.reset(seed=config.seed, options=config.options)
    replayed = [env.step(action)[0] for action in directory.actions()]
    assert data_equivalence(replayed, [event.observation for event in events if isinstance(event, Acted)], exact=True)


def test_each_event_is_on_disk_at_once(directory, config, play):
    stored = []
    with directory.log(config) as log:
        play(config.make_env(), log, lambda _: stored.append(len(directory.events()) + len(directory.actions())))
    assert stored == list(range(1, 14))


@pytest.mark.parametrize("name", ["config.json", "video.mp4"])
def test_a_run_is_never_overwritten(tmp_path, config, name):
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match="already holds a run"), RunDirectory(tmp_path).log(config):
        pass
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "precious")]


def test_of_two_runs_that_both_found_it_unused_only_the_first_writes(directory, config, events, monkeypatch):
    before = {path: path.read_bytes() for path in directory.path.iterdir()}
    monkeypatch.setattr(RunDirectory, "check_unused", lambda self: None)
    with pytest.raises(InputError, match=r"Cannot write events\.jsonl"), RunDirectory(directory.path).log(config):
        pass
    assert {path: path.read_bytes() for path in directory.path.iterdir()} == before


@pytest.mark.parametrize("place", ["file", "file/run", "x" * 300])
def test_an_unusable_path_is_named(tmp_path, config, place):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=f"Cannot (write|use).*{place}"), RunDirectory(tmp_path / place).log(config):
        pass


def test_fresh_directories_differ(tmp_path):
    for _ in range(3):
        RunDirectory.fresh(tmp_path).path.mkdir()
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "No such file"), ("{", "Expecting"), ('{"format": 3, "task": "dirt"}', "format 3.*Upgrade")],
)
def test_a_missing_broken_or_newer_config_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "config.json").write_text(text)
    with pytest.raises(InputError, match=f"Cannot read.*{message}"):
        RunDirectory(tmp_path).config()


def test_a_run_that_filled_the_disk_can_be_read(directory, config, play, disk_full_at):
    actions = [event for event in play(config.make_env()) if isinstance(event, Acted)]
    with directory.log(config) as log, pytest.raises(ServiceError, match="Cannot write actions"), disk_full_at(200):
        list(map(log, actions))
    assert len(directory.actions()) == (directory.path / "actions.jsonl").read_bytes().count(b"\n") > 0


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("actions", '{"action": 5}', "action: Input should be"),
        ("actions", '{"action": {"ticks": "4"}}', "ticks: Input should be"),
        ("events", '{"event": "Plan"}', "no event 'Plan'"),
        ("events", '{"event": "Said", "tick": 0}', "text: Field required"),
    ],
)
def test_a_line_edited_by_hand_is_named(tmp_path, name, line, message):
    (tmp_path / f"{name}.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"line 2 of {name}.*{message}"):
        getattr(RunDirectory(tmp_path), name)()
