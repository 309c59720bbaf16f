"""What released versions stored must open, and replay. `data/format1` was recorded by 0.1.0."""

from pathlib import Path

from optimus.core.editions import BARE
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.replay import Replay
from optimus.recording.directory import RunDirectory

FORMAT_1 = Path(__file__).parent / "data" / "format1"


def test_a_run_of_format_1_replays_in_the_world_that_it_was_played_in():
    directory = RunDirectory(FORMAT_1 / "run")
    assert directory.config().edition == BARE
    assert Replay.of_run(directory).verify().inventory["stone_pickaxe"] == 1


def test_an_evaluation_of_format_1_reports_and_replays():
    directory = EvalDirectory(FORMAT_1 / "eval")
    assert directory.report().groups["wood"].successes == 10
    assert all(Replay.of_episode(directory, *result.key).verify().success for result in directory.results())
