"""Workers on a Ray cluster. Trials and memory go out, and results come back, by value, so no disk is shared."""

import functools
import logging
import socket
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, Self
from urllib.parse import urlsplit

import numpy as np
import ray

from optimus.core.errors import InputError, ServiceError
from optimus.evaluation.config import Build, Trial
from optimus.evaluation.executor import attempt
from optimus.evaluation.records import Fault, Played
from optimus.evaluation.snapshot import Snapshot

PROBE_SECONDS = 10


class RayWorkers:
    """Joins the cluster at `address`, which is HOST:PORT or `auto`. By default every CPU in it plays an episode."""

    def __init__(self, address: str, workers: int | None = None) -> None:
        self._address, self._workers = address, workers
        self._remote = ray.remote(num_cpus=1, max_retries=0)(_attempt_with)  # the runner retries, and shows it
        self._sent: dict[Snapshot, Any] = {}

    def __enter__(self) -> Self:
        try:
            if self._address != "auto":
                _probe(self._address)
            ray.init(self._address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError) as error:
            raise ServiceError(f"Cannot join the Ray cluster at {self._address}: {error}") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._sent.clear()
        ray.shutdown()

    @property
    def workers(self) -> int:
        return self._workers or max(int(ray.cluster_resources().get("CPU", 0)), 1)

    def submit(self, trial: Trial, snapshot: Snapshot) -> Future[Played | Fault]:
        if snapshot not in self._sent:  # Ray then copies it to each node once
            self._sent = {snapshot: ray.put(replace(snapshot, content=np.fromfile(snapshot.file, np.uint8)))}
        return self._remote.remote(_build_here(trial.conditions.world), trial, self._sent[snapshot]).future()


def _probe(address: str) -> None:
    """Ray itself would keep trying a dead address for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"A Ray address is HOST:PORT or auto, not {address!r}.")
    socket.create_connection((host, port), PROBE_SECONDS).close()


_build_here = functools.cache(Build.installed)


def _attempt_with(build: Build, trial: Trial, snapshot: Snapshot) -> Played | Fault:
    if (own := _build_here(trial.conditions.world)) != build:
        error = f"{socket.gethostname()} has another build of Optimus ({own}) than the driver ({build})"
        return Fault(task=trial.task.name, seed=trial.seed, error=error)
    return attempt(trial, snapshot)
