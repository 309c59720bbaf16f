"""Plays whatever an evaluation still lacks."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from optimus.evaluation.config import EvalConfig, Trial
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.executor import Executor
from optimus.evaluation.records import Fault, Played, Result
from optimus.evaluation.report import Report
from optimus.evaluation.snapshot import Snapshot
from optimus.memory.memory import Memory

ATTEMPTS = 3  # at an episode, in one sitting


@dataclass(frozen=True)
class Opened:
    finished: int  # in earlier sittings
    waiting: Sequence[Trial]


type News = Opened | Result | Fault


def evaluate(
    config: EvalConfig,
    directory: EvalDirectory,
    executor: Executor,
    listener: Callable[[News], None] = lambda news: None,
    memory: Memory | None = None,
) -> Report:
    """Starts or resumes. `listener` hears of each attempt once it is on disk. `memory` defaults to the starter.

    Under `Conditions(learn=True)` the directory's snapshot gains each pass's lessons, as does `memory` if it learns.
    """
    config.conditions.check()
    memory = memory or Memory.starter()
    config = _with_memory(config, memory, directory)
    with directory.claimed(config):
        sitting = Sitting(config, directory, executor, listener)
        try:
            if config.conditions.learn:
                sitting.play_and_learn(memory)
            else:
                sitting.play_frozen(memory)
        finally:
            directory.write_report(report := directory.report())
        return report


def _with_memory(config: EvalConfig, memory: Memory, directory: EvalDirectory) -> EvalConfig:
    """A memory that is being learned into has changed since the first sitting, so it is known by where it lies."""
    target = memory.file if config.conditions.learn and memory.learns else None
    first_name = directory.config().conditions.memory if target and directory.has_begun() else None
    conditions = config.conditions.reading(first_name or memory.name)
    return config.model_copy(update={"conditions": conditions, "learns_into": target})


class Sitting:
    def __init__(
        self, config: EvalConfig, directory: EvalDirectory, executor: Executor, listener: Callable[[News], None]
    ) -> None:
        self._config, self._directory, self._executor, self._listener = config, directory, executor, listener
        results = directory.results()
        self._finished = {result.key for result in results}
        self._began = time.monotonic() - max((result.elapsed for result in results), default=0)
        listener(Opened(len(results), self._waiting(config.trials())))

    def play_frozen(self, memory: Memory) -> None:
        if waiting := self._waiting(self._config.trials()):
            self._directory.take_snapshot(memory, self._config.conditions.memory)
            self._play(waiting)
        if not self._waiting(waiting):
            self._directory.drop_snapshot()

    def play_and_learn(self, memory: Memory) -> None:
        self._directory.take_snapshot(memory, self._config.conditions.memory)
        with Memory.open(self._directory.snapshot.parent) as own:
            for trials in self._config.passes():
                conditions = self._config.conditions.reading(own.name)
                self._play([trial.model_copy(update={"conditions": conditions}) for trial in self._waiting(trials)])
                if self._waiting(trials):
                    return  # later passes would read another memory for want of these lessons
                self._directory.pass_on_lessons(trials, [own, memory] if memory.learns else [own])

    def _waiting(self, trials: Sequence[Trial]) -> list[Trial]:
        """The longest first, so that short episodes fill the gaps at the end."""
        waiting = (trial for trial in trials if trial.key not in self._finished)
        return sorted(waiting, key=lambda trial: -trial.task.max_ticks)

    def _play(self, trials: Sequence[Trial]) -> None:
        for outcome in _attempts(trials, Snapshot.of(self._directory.snapshot), self._executor):
            if isinstance(outcome, Fault):
                self._directory.add_fault(outcome)
                self._listener(outcome)
            else:
                result = outcome.result.model_copy(update={"elapsed": round(time.monotonic() - self._began, 3)})
                self._directory.add_result(result, outcome.tape, outcome.lesson)
                self._finished.add(result.key)
                self._listener(result)


def _attempts(trials: Sequence[Trial], snapshot: Snapshot, executor: Executor) -> Iterator[Played | Fault]:
    """A trial that breaks down goes to the back of the queue, which gives an outage time to pass."""
    waiting, faults = deque(trials), Counter[tuple[str, int]]()
    running: dict[Future[Played | Fault], Trial] = {}
    while waiting or running:
        while waiting and len(running) < executor.workers:
            trial = waiting.popleft()
            running[executor.submit(trial, snapshot)] = trial
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            trial = running.pop(future)
            outcome = _outcome(trial, future)
            if isinstance(outcome, Fault):
                faults[trial.key] += 1
                if faults[trial.key] < ATTEMPTS:
                    waiting.append(trial)
            yield outcome


def _outcome(trial: Trial, future: Future[Played | Fault]) -> Played | Fault:
    if error := future.exception():
        return Fault(task=trial.task.name, seed=trial.seed, error=f"lost the worker: {type(error).__name__}: {error}")
    return future.result()
