"""Keeps track of drops that should be lying about, and fetches them."""

import itertools
from collections.abc import Collection

from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import HARMFUL
from optimus.core.game import Block, Drop
from optimus.core.geometry import SIDES, Cell, shifted

SETTLING_TICKS = 2  # beyond the pickup delay


def drops_among(block: Block, items: Collection[str]) -> list[Drop]:
    """To any tool."""
    drops = itertools.chain(block.drops, *block.tool_drops.values())
    return [drop for drop in drops if any(item in items for item in drop.items)]


class Pickup:
    """Drops are too small to map, so they are inferred: what was dug, less what the inventory has gained."""

    def __init__(self, senses: Senses, legs: Legs, items: Collection[str], worth: float) -> None:
        self._senses, self._avatar, self._legs, self._items, self._worth = senses, senses.avatar, legs, items, worth
        self.cells: list[Cell] = []
        self._due = self._last_tick = 0

    @property
    def outstanding(self) -> int:
        return max(self._due - self._avatar.count(*self._items), 0) if self.cells else 0

    def expect(self, cell: Cell, block: str) -> None:
        """Note that `block` was dug at `cell`. A drop that comes only by chance is not counted on."""
        game = self._avatar.game
        if not (game.body.pickup_delay and (drops := drops_among(game.blocks[block], self._items))):
            return
        if not self.outstanding:
            self.cells, self._due = [], self._avatar.count(*self._items)
        self.cells.append(cell)
        self._due += sum(drop.low for drop in drops if (drop.chance > 0.5) == (drop.item in self._items))
        self._last_tick = self._avatar.tick

    def fetch(self) -> None:
        landings = list(dict.fromkeys(map(self._senses.map.landing, reversed(self.cells))))
        self._wait()
        for landing in landings:
            self._visit(landing, self._worth)
        for dx, dz in SIDES if landings else ():
            # It may have bounced aside, or off an edge.
            self._visit(self._senses.map.landing(shifted(landings[0], dx, 0, dz)), min(self._worth, 25))
        if self.outstanding:
            self._avatar.report_fallback(f"left {self.outstanding} drop(s) near {self.cells[-1]}")
        self.cells = []

    def _wait(self) -> None:
        ticks = self._last_tick + self._avatar.game.body.pickup_delay + SETTLING_TICKS - self._avatar.tick
        if self.outstanding and ticks > 0:
            self._senses.act({"ticks": ticks}, look=False)

    def _visit(self, cell: Cell, budget: float) -> None:
        if self.outstanding and not self._senses.map.has(shifted(cell, dy=-1), HARMFUL):
            region = shifted(cell, dy=-2), cell
            self._legs.travel([region], budget, until=lambda: not self.outstanding)
