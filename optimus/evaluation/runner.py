"""Plays whatever an evaluation still lacks."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import TypeAlias

from optimus.evaluation.config import EvalConfig, Trial
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.executor import Executor
from optimus.evaluation.records import Fault, Played, Result
from optimus.evaluation.report import Report

ATTEMPTS = 3  # at an episode, in one sitting


@dataclass(frozen=True)
class Opened:
    finished: int  # in earlier sittings
    waiting: Sequence[Trial]


News: TypeAlias = Opened | Result | Fault


def evaluate(
    config: EvalConfig,
    directory: EvalDirectory,
    executor: Executor,
    listener: Callable[[News], None] = lambda news: None,
) -> Report:
    """Starts or resumes. `listener` hears of each attempt once it is on disk."""
    config.conditions.check()
    with directory.claimed(config):
        finished = {result.key: result for result in directory.results()}
        waiting = [trial for trial in config.trials() if trial.key not in finished]
        waiting.sort(key=lambda trial: -trial.task.max_ticks)  # short episodes then fill the gaps at the end
        began = time.monotonic() - max((result.elapsed for result in finished.values()), default=0)
        listener(Opened(len(finished), waiting))
        try:
            for outcome in _attempts(waiting, executor):
                if isinstance(outcome, Fault):
                    directory.add_fault(outcome)
                    listener(outcome)
                else:
                    result = outcome.result.model_copy(update={"elapsed": round(time.monotonic() - began, 3)})
                    directory.add_result(result, outcome.tape)
                    listener(result)
        finally:
            directory.write_report(report := directory.report())
        return report


def _attempts(trials: Sequence[Trial], executor: Executor) -> Iterator[Played | Fault]:
    """A trial that breaks down goes to the back of the queue, which gives an outage time to pass."""
    waiting, faults = deque(trials), Counter[tuple[str, int]]()
    running: dict[Future[Played | Fault], Trial] = {}
    while waiting or running:
        while waiting and len(running) < executor.workers:
            trial = waiting.popleft()
            running[executor.submit(trial)] = trial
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
