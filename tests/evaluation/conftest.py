import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pytest

from optimus.evaluation.config import Conditions, EvalConfig
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.local import LocalWorkers
from optimus.evaluation.records import Result
from optimus.evaluation.runner import evaluate
from optimus.evaluation.suite_file import load_suite

# For an agent that only digs down: one task that it wins, one that it runs out of time on, and one that kills it.
SUITE = """
overall = ["hard"]

[groups.easy]
max_ticks = 200
biome = "plains"
tasks = [{ name = "dirt", goal = "2 dirt" }]

[groups.hard]
max_ticks = 100
tasks = ["stick", { name = "buried", goal = "a log", max_ticks = 300, position = [0.5, 1, 0.5] }]
"""
PATIENCE_SECONDS = 300  # only so that a broken test ends


class Start(NamedTuple):
    world_seed: int
    pid: int
    agent: int


@dataclass
class Stage:
    """Gives orders to the saboteur, and hears which episodes it began."""

    path: Path

    def order(self, trial, *tricks):
        """One for each attempt."""
        (self.path / str(trial.world_seed)).write_text(" ".join(tricks))

    def starts(self, trial=None):
        starts = [Start(*map(int, line.split())) for line in (self.path / "starts").read_text().splitlines()]
        return [start for start in starts if trial is None or start.world_seed == trial.world_seed]

    def end_hangs(self):
        (self.path / "carry_on").touch()

    def clear(self):
        for path in self.path.iterdir():
            path.unlink()
        (self.path / "starts").touch()


@pytest.fixture(scope="session")
def shared_stage(tmp_path_factory):
    stage = Stage(tmp_path_factory.mktemp("stage"))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=":")
        patch.setenv("OPTIMUS_TEST_STAGE", str(stage.path))
        yield stage


@pytest.fixture
def stage(shared_stage):
    shared_stage.clear()
    yield shared_stage
    shared_stage.clear()


@pytest.fixture(scope="session")
def suite_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("suite") / "tiny.toml"
    path.write_text(SUITE)
    return path


@pytest.fixture(scope="session")
def config(suite_path, shared_stage):
    return EvalConfig(suite=load_suite(suite_path), seeds=(0, 1), conditions=Conditions(agent="saboteur:Saboteur"))


@pytest.fixture(scope="session")
def worker(shared_stage):
    with LocalWorkers(1) as one:
        yield one


@pytest.fixture(scope="session")
def reference(config, worker, tmp_path_factory):
    """`config`, played undisturbed by one worker."""
    directory = EvalDirectory(tmp_path_factory.mktemp("reference"))
    evaluate(config, directory, worker)
    return directory


@pytest.fixture
def directory(tmp_path):
    return EvalDirectory(tmp_path / "out")


@pytest.fixture
def command(config, suite_path, directory):
    options = ["--suite", suite_path, "--seeds", "0-1", "--agent", config.conditions.agent, "--out", directory.path]
    started = []

    def start(*more):
        line = [
            sys.executable,
            "-c",
            "from optimus.cli import program; program()",
            "eval",
            *options,
            "--workers=1",
            "--json",
        ]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([*line, *more], start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def outcomes():
    """All that a directory says of its episodes, but for time and memory."""

    def read(directory):
        return {
            result.key: (
                result.model_dump(exclude={"seconds", "elapsed", "peak_memory_mb"}),
                directory.tape(result).actions,
            )
            for result in directory.results()
        }

    return read


@pytest.fixture(scope="session")
def made_up():
    def result(trial, success=True, ticks=100, **fields):
        plain = {"ending": "achieved", "cause": None} if success else {"ending": "out_of_time", "cause": "mine dirt"}
        plain |= {"task": trial.task.name, "group": trial.task.group, "seed": trial.seed, "position": (0, 0, 0)}
        plain |= {"conditions": trial.conditions, "world_seed": trial.world_seed, "seconds": 1, "peak_memory_mb": 1}
        plain |= {name: {} for name in ("inventory", "ticks_by_step", "fallbacks", "failed_steps")}
        plain |= {name: {} for name in ("plans", "tokens", "verdicts")}
        return Result(success=success, ticks=ticks, **plain | fields)

    return result


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return value

    return wait
