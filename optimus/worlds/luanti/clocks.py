"""The two ways in which the game's time can pass: a frame when we say so, or by the wall clock."""

import os
import select
import struct
import time
from pathlib import Path
from typing import Protocol

from optimus.core.contract import TICKS_PER_SECOND
from optimus.worlds.luanti.processes import Processes

TICK = 1_000_000 // TICKS_PER_SECOND  # microseconds
INSTANT = 1100  # the server ignores a step of under a millisecond


class Clock(Protocol):
    is_lockstep: bool
    frame_cap: int
    environment: dict[str, str]  # for the game's process

    def tick(self, count: int = 1, *, draw: bool = False) -> None:
        """Lets whole ticks pass. The picture is only sure to be new after one that is drawn."""

    def instant(self, *, draw: bool = False) -> None:
        """Lets client and server take one turn each, in as little game time as can be."""

    def close(self) -> None: ...


class Lockstep:
    """Gives orders to `lockstep.c`."""

    is_lockstep = True
    frame_cap = 1000

    def __init__(self, processes: Processes, library: Path) -> None:
        self._processes = processes
        self._borrowed = 0  # by instants, from the next tick
        orders, reports, link = (processes.home / name for name in ("orders", "reports", "lockstep.so"))
        os.mkfifo(orders)
        os.mkfifo(reports)
        link.symlink_to(library)  # LD_PRELOAD cannot name a path with a space in it
        self._orders, self._reports = orders.open("r+b", buffering=0), reports.open("r+b", buffering=0)
        self.environment = {
            "LD_PRELOAD": f"./{link.name}",
            "OPTIMUS_ORDERS": str(orders),
            "OPTIMUS_REPORTS": str(reports),
        }

    def tick(self, count: int = 1, *, draw: bool = False) -> None:
        for left in reversed(range(count)):
            self._frame(TICK - self._borrowed, draw and not left)
            self._borrowed = 0

    def instant(self, *, draw: bool = False) -> None:
        self._frame(INSTANT, draw)
        self._borrowed = min(self._borrowed + INSTANT, TICK // 2)

    def close(self) -> None:
        self._orders.close()
        self._reports.close()

    def _frame(self, microseconds: int, draw: bool) -> None:
        self._orders.write(struct.pack("ii", microseconds, draw))
        self._processes.await_result(self._report, "it finished a frame")

    def _report(self) -> bytes | None:
        waiting = select.poll()
        waiting.register(self._reports, select.POLLIN)
        return self._reports.read(1) if waiting.poll(100) else None


class RealTime:
    is_lockstep = False
    frame_cap = 60

    def __init__(self) -> None:
        self.environment: dict[str, str] = {}

    def tick(self, count: int = 1, *, draw: bool = False) -> None:
        time.sleep(count / TICKS_PER_SECOND)

    def instant(self, *, draw: bool = False) -> None:
        time.sleep(2 / self.frame_cap)  # one frame may be under way already

    def close(self) -> None:
        pass
