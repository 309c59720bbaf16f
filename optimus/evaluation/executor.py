"""What the runner asks of whatever plays its episodes."""

from concurrent.futures import Future
from typing import Protocol

from optimus.evaluation.config import Trial
from optimus.evaluation.records import Fault, Played
from optimus.evaluation.snapshot import Snapshot


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many trials to keep under way. It may change as machines come and go."""

    def submit(self, trial: Trial, snapshot: Snapshot) -> Future[Played | Fault]:
        """The future raises if the worker was lost."""


def attempt(trial: Trial, snapshot: Snapshot) -> Played | Fault:
    """What an executor has a worker call. The import is here so that only workers load torch."""
    from optimus.evaluation import worker

    return worker.attempt(trial, snapshot)
