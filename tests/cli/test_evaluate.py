"""The evaluation commands, with the real agent."""

import json
import shutil
import socket
import subprocess
import sys

import av
import pytest

from optimus.cli import main

QUICK = "--without", "experience"
SUITE = """
overall = ["[red]wood"]

[groups."[red]wood"]
max_ticks = 300
biome = "forest"
tasks = ["stick", { name = "[/]sticks", goal = "4 sticks", inventory = { oak_planks = 2 } }]

[groups.hopeless]
max_ticks = 20
tasks = ["diamond"]
"""


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eval")
    (folder / "tiny.toml").write_text(SUITE)
    return ["eval", "--suite", str(folder / "tiny.toml"), "--seeds", "0-1", "--workers", "1", *QUICK, "--out"]


@pytest.fixture(scope="module")
def results(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("results")
    with pytest.raises(SystemExit, match=r"^0$"):
        main([*command, str(out)])
    return out


def lines(directory):
    return [json.loads(line) for line in (directory / "episodes.jsonl").read_text().splitlines()]


def test_the_json_agrees_with_the_episodes(optimus, command, results):
    outcome, episodes = optimus(*command, results, "--json"), lines(results)
    report, won = outcome.json, [episode["ticks"] for episode in episodes if episode["success"]]
    assert (outcome.code, len(episodes)) == (0, 6)
    wood, hopeless = report["groups"].values()
    assert (wood["episodes"], wood["successes"], wood["mean_ticks"]) == (4, len(won), sum(won) / len(won))
    assert (hopeless["episodes"], hopeless["successes"], hopeless["mean_ticks"]) == (2, 0, None)
    assert report["ticks"] == sum(episode["ticks"] for episode in episodes)
    assert report["seconds"] >= sum(episode["seconds"] for episode in episodes)
    assert report == json.loads((results / "report.json").read_text()) == optimus("report", results, "--json").json


def test_tables_show_names_as_they_are_typed(optimus, results):
    table = optimus("report", results, "--by-task").out
    for text in (
        "tiny, seeds 0-1, no assistance, without experience, memory ",
        "[red]wood",
        "[/]sticks",
        "Overall",
        "out_of_time: mine",
    ):
        assert text in table


def test_reading_results_imports_nothing_heavy():
    readers = "optimus.cli.scores, optimus.viewer.evaluation, optimus.exploration.directory"
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {readers}; print(*sys.modules)"], text=True)
    assert not {"torch", "numba", "faiss", "cv2", "av"} & set(loaded.split())


def test_an_episode_alone_goes_as_it_does_among_others(optimus, command, results, tmp_path):
    assert optimus(*command, tmp_path, "--task", "stick", "--seeds", "1").code == 0
    (alone,), comparison = lines(tmp_path), optimus("compare", results, tmp_path, "--json").json
    (among,) = (line for line in lines(results) if (line["task"], line["seed"]) == ("stick", 1))
    assert (alone["ticks"], alone["position"]) == (among["ticks"], among["position"])
    assert (comparison["total"]["pairs"], comparison["unpaired"]) == (1, [5, 0])
    assert "seeds: 0-1, then 1" in optimus("compare", results, tmp_path, "--by-task").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--suite", "optimus76"], "optimus67"),
        (["--group", "hopeles"], "Try hopeless"),
        (["--task", "[/]"], "no task '[/]'"),
        (["--seeds", "3-1"], "rising ranges"),
        (["--assist", "gold"], "assist: Input should be 'ore'"),
        (["--biome", "moon"], "unknown biome"),
        (["--workers", "0"], "workers"),
        (["--without", "luck"], "'knowledge'"),
        (["--backbone", "gpt-4o"], "openai/MODEL"),
        (["--memory", "nowhere"], "no memory in nowhere"),
        (["--limit", "3"], "--limit is for"),
        (["--suite", "planning", "--learn"], "takes no --learn"),
    ],
)
def test_bad_input_writes_nothing(optimus, command, tmp_path, arguments, message):
    outcome = optimus(*command, tmp_path / "out", *arguments)
    assert (outcome.code, outcome.out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in outcome.err


def test_an_exam_keeps_to_its_token_cap(optimus, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{silent.getsockname()[1]}/v1")
        monkeypatch.setenv("OPTIMUS_REPLIES", str(tmp_path / "replies.sqlite"))
        monkeypatch.setenv("OPTIMUS_TIMEOUT", "0.1")
        exam = "eval", "--suite", "planning", "--backbone", "openai/m", "--out", tmp_path / "out"
        outcome = optimus(*exam, "--token-cap", 0)
    assert outcome.code == 3
    assert "the cap is 0" in outcome.err


def test_an_episode_is_filmed_at_the_size_asked_for(optimus, results, tmp_path):
    film = ["replay", results, "--task", "stick", "--seed", "1", "--size", "128x72", "--out", tmp_path / "a: b.mp4"]
    assert optimus(*film, "--json").json["verified"]
    with av.open(tmp_path / "a: b.mp4") as video:
        codec = video.streams.video[0].codec_context
        assert (codec.width, codec.height) == (128, 72)
    assert (optimus(*film).code, optimus(*film, "--force").code) == (2, 0)


def test_a_run_replays_but_not_in_another_world(optimus, tmp_path):
    run = optimus("run", "stick", "--max-ticks", "200", "--no-video", *QUICK, "--out", tmp_path, "--json").json
    assert optimus("replay", tmp_path, "--json").json["ticks"] == run["ticks"]
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"seed": 1}))
    outcome = optimus("replay", tmp_path, "--json")
    assert (outcome.code, outcome.json["verified"]) == (1, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--task and --seed"),
        (["--task", "stick", "--seed", "9"], "no finished episode"),
        (["--task", "stick", "--seed", "0", "--size", "641x360"], "even numbers"),
        (["--task", "stick", "--seed", "0", "--out", "missing/a.mp4"], "Cannot write"),
    ],
)
def test_a_replay_refuses_bad_input(optimus, results, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = optimus("replay", results, *arguments)
    assert outcome.code == 2
    assert message in outcome.err


def test_a_spoilt_tape_is_named(optimus, results, tmp_path):
    shutil.copytree(results, tmp_path, dirs_exist_ok=True)
    for tape in (tmp_path / "tapes").iterdir():
        tape.write_bytes(tape.read_bytes()[:40])
    outcome = optimus("replay", tmp_path, "--task", "stick", "--seed", "0")
    assert outcome.code == 2
    assert "the tape of stick with seed 0" in outcome.err
