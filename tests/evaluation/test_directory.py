import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.core.errors import InputError, ServiceError
from optimus.evaluation.config import Conditions
from optimus.evaluation.directory import EvalDirectory


@pytest.fixture(scope="module")
def fill(config, made_up):
    def add_two(directory):
        results = [made_up(trial, cause="é\u2028") for trial in config.trials()[:2]]
        with directory.claimed(config):
            for result in results:
                directory.add_result(result, b"")
        return results

    return add_two


@given(st.data())
def test_a_log_cut_anywhere_keeps_its_whole_lines_and_takes_more(tmp_path_factory, config, made_up, fill, data):
    directory = EvalDirectory(tmp_path_factory.mktemp("cut"))
    results, log = fill(directory), directory.path / "episodes.jsonl"
    ends = [index for index, byte in enumerate(log.read_bytes()) if byte == ord("\n")]
    cut = data.draw(st.integers(0, ends[-1] + 1) | st.sampled_from(ends))
    log.write_bytes(log.read_bytes()[:cut])
    kept = results[: sum(end <= cut for end in ends)]
    assert directory.results() == kept
    with directory.claimed(config):
        directory.add_result(last := made_up(config.trials()[-1]), b"")
    assert directory.results() == [*kept, last]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda config: {"seeds": (0, 1, 2)}, "seeds: 0-1, then 0-2"),
        (lambda config: {"conditions": Conditions(assist="ore")}, "assist: None, then ore"),
        (lambda config: {"suite": config.suite.select(["easy"])}, "suite: 3 tasks"),
        (lambda config: {"build": config.build.model_copy(update={"perception": "new"})}, "perception: .*, then new"),
        (lambda config: {"build": config.build.model_copy(update={"code": "new"})}, "code: .*, then new"),
    ],
)
def test_another_config_is_refused_and_nothing_changes(config, directory, fill, change, message):
    results = fill(directory)
    with pytest.raises(InputError, match=message), directory.claimed(config.model_copy(update=change(config))):
        pass
    assert (directory.config(), directory.results()) == (config, results)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [lines[0][:20] + b"\n", lines[1]], "line 1 of episodes.jsonl"),
        (lambda lines: [lines[0], b'{"task": "dirt"}\n'], "line 2 of episodes.jsonl.*seed: Field required"),
        (lambda lines: [b"[" * 100_000], "nested too deeply"),
        (lambda lines: [lines[0].replace(b'"seconds":1.0', b'"seconds":NaN')], "line 1 .*NaN is out of range"),
        (lambda lines: [lines[0].replace(b'"ticks":100', b'"ticks":' + b"9" * 400)], "out of range"),
        (lambda lines: [b"".join(lines).decode().encode("utf-16")], "line . of episodes.jsonl"),
        (lambda lines: [*lines, lines[0]], "dirt with seed 0 is listed twice"),
    ],
)
def test_a_spoilt_log_is_refused_and_not_repaired(config, directory, fill, spoil, message):
    fill(directory)
    log = directory.path / "episodes.jsonl"
    log.write_bytes(spoilt := b"".join(spoil(log.read_bytes().splitlines(keepends=True))))
    with pytest.raises(InputError, match=message), directory.claimed(config):
        directory.results()
    assert log.read_bytes() == spoilt


@pytest.mark.parametrize("name", ["config.json", "episodes.jsonl", "report.csv"])
def test_files_of_others_are_left_alone(config, tmp_path, name):
    (tmp_path / name).write_text('{"format": 2}')
    with pytest.raises(InputError, match=name), EvalDirectory(tmp_path).claimed(config):
        pass
    assert (tmp_path / name).read_text() == '{"format": 2}'


def test_files_saved_by_a_windows_editor_resume(config, directory, fill, made_up):
    results = fill(directory)
    for path in (directory.path / "config.json", directory.path / "episodes.jsonl"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    with directory.claimed(config):
        directory.add_result(last := made_up(config.trials()[-1]), b"")
    assert directory.results() == [*results, last]


def test_a_full_disk_is_an_outage_and_loses_no_episode(config, directory, fill, made_up, disk_full_at):
    results, last = fill(directory), made_up(config.trials()[-1])
    size = (directory.path / "episodes.jsonl").stat().st_size
    with pytest.raises(ServiceError, match=r"Cannot write episodes\.jsonl"), disk_full_at(size + 50):
        directory.add_result(last, b"")
    with disk_full_at(size), directory.claimed(config):
        assert directory.results() == results
    directory.add_result(last, b"")
    assert directory.results() == [*results, last]


def test_a_directory_of_another_kind_is_named_and_left_alone(config, tmp_path):
    (tmp_path / "exam.json").touch()
    with pytest.raises(InputError, match="exam, not evaluation"), EvalDirectory(tmp_path).claimed(config):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["exam.json"]
