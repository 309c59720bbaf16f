"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import Self

from optimus.core.collector import sweep_seldom
from optimus.core.errors import InputError
from optimus.evaluation.config import Trial
from optimus.evaluation.executor import attempt
from optimus.evaluation.records import Fault, Played
from optimus.evaluation.snapshot import Snapshot

STDOUT, STDERR = 1, 2


class LocalWorkers:
    """Each worker is a pool of one, because a crash in a shared pool would break every episode under way."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = (os.process_cpu_count() or 1) if workers is None else workers
        if self.workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self._latest: dict[ProcessPoolExecutor, Future[Played | Fault]] = {}
        self._their_end, self._lifeline = multiprocessing.Pipe(duplex=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lifeline.close()
        for pool in self._latest:
            pool.shutdown()
        self._their_end.close()

    def submit(self, trial: Trial, snapshot: Snapshot) -> Future[Played | Fault]:
        pool = next((pool for pool, future in self._latest.items() if future.done()), None) or self._start()
        try:
            self._latest[pool] = pool.submit(attempt, trial, snapshot)
        except BrokenProcessPool:
            del self._latest[pool]
            pool.shutdown()
            return self.submit(trial, snapshot)
        return self._latest[pool]

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in, (self._their_end,))


def _settle_in(lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        lifeline.poll(None)  # nothing is ever sent: it returns when the parent closes its end, or dies
        os._exit(0)

    sweep_seldom()
    threading.Thread(target=exit_when_cut, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    os.dup2(STDERR, STDOUT)  # which is for the report alone
