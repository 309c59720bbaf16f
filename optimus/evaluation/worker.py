"""Plays one episode after another in a worker process, on one thread, with one agent and one world."""

import contextlib
import functools
import pkgutil
import resource
import sys
import traceback
from typing import cast

import cv2
import platformdirs
import threadpoolctl
import torch
from filelock import FileLock
from numba.core import event as numba_events

from optimus.agent import Agent
from optimus.core.collector import sweep_now
from optimus.core.rules import EMBEDDED_WORLD
from optimus.evaluation.config import Conditions, Trial
from optimus.evaluation.ledger import Ledger
from optimus.evaluation.records import Fault, Played, Result, Tape
from optimus.evaluation.referee import Referee
from optimus.evaluation.snapshot import Snapshot
from optimus.memory.memory import Memory
from optimus.training.oracle import TrueLabels
from optimus.worlds.catalogue import game_of
from optimus.worlds.overworld.env import Overworld


def attempt(trial: Trial, snapshot: Snapshot) -> Played | Fault:
    try:
        with numba_events.install_listener("numba:compiler_lock", _CompileInTurn()):
            return _player(trial.conditions, trial.token_cap, snapshot).play(trial)
    except Exception as error:
        _player.cache_clear()  # it may have been left in any state
        message = f"{type(error).__name__}: {error}"
        return Fault(task=trial.task.name, seed=trial.seed, error=message, traceback=traceback.format_exc())
    finally:
        sweep_now()  # an agent may leave its map in a reference cycle, and the collector counts objects, not bytes


class Player:
    def __init__(self, conditions: Conditions, token_cap: int | None, memory: Memory) -> None:
        make_agent, game = pkgutil.resolve_name(conditions.agent), game_of(conditions.world)
        self._env = Referee(conditions.make_env(), game)
        self._aside = memory.learning_aside() if conditions.learn else None
        parts = conditions.parts(token_cap) | {"memory": self._aside or memory}
        if conditions.true_labels:
            parts["perception"] = TrueLabels(cast(Overworld, self._env.unwrapped))
        if conditions.world != EMBEDDED_WORLD:
            parts["game"] = game
        self._agent: Agent = make_agent(**parts)

    def play(self, trial: Trial) -> Played:
        task, tape, ledger = trial.task, Tape(), Ledger()
        episode = self._agent.run(
            task.goal,
            self._env,
            trial.world_seed,
            max_ticks=task.max_ticks,
            options=trial.start,
            listeners=[tape, ledger],
        )
        self._env.confirm(episode, task)
        result = Result(
            task=task.name,
            seed=trial.seed,
            success=episode.success,
            ticks=episode.ticks,
            group=task.group,
            ending=episode.ending,
            cause=ledger.cause(episode),
            conditions=trial.conditions,
            world_seed=trial.world_seed,
            position=tuple(self._env.observation["location_stats"]["pos"].tolist()),
            inventory=dict(episode.inventory),
            ticks_by_step=ledger.ticks_by_step,
            fallbacks=ledger.fallbacks,
            failed_steps=ledger.failed_steps,
            plans=ledger.plans,
            tokens=ledger.tokens,
            verdicts=ledger.verdicts,
            seconds=round(episode.seconds, 3),
            peak_memory_mb=_peak_memory_mb(),
        )
        return Played(result, tape.packed(), self._aside.hand_in() if self._aside else None)


@functools.lru_cache(maxsize=1)
def _player(conditions: Conditions, token_cap: int | None, snapshot: Snapshot) -> Player:
    # Episodes run side by side, so threads within one would only compete for the cores.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    threadpoolctl.threadpool_limits(1)
    return Player(conditions, token_cap, snapshot.open())


def _peak_memory_mb() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6, 1)


class _CompileInTurn(numba_events.Listener):
    """Extends numba's compiler lock to the machine: one worker compiles a kernel, and the rest find it cached."""

    def __init__(self) -> None:
        self._lock = FileLock(platformdirs.user_cache_path("optimus") / "kernels.lock")

    def on_start(self, event: object) -> None:
        with contextlib.suppress(OSError):  # where the cache cannot be written, there is nothing to wait for
            self._lock.acquire()

    def on_end(self, event: object) -> None:
        self._lock.release()
