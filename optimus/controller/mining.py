"""Gathering blocks: find one, get to it, dig it, pick up the drop."""

import math
from collections.abc import Collection, Sequence

from optimus.controller.exploring import Explorer
from optimus.controller.failure import StepFailedError
from optimus.controller.hands import Hands
from optimus.controller.legs import Legs
from optimus.controller.pickup import Pickup
from optimus.controller.prospecting import Prospector
from optimus.controller.routing import Route, route_to_dig
from optimus.controller.senses import Senses
from optimus.controller.supplies import Supplies
from optimus.controller.toolkit import Toolkit
from optimus.core.geometry import Cell, centre

SEARCH_RADIUS, CANDIDATES = 30, 12
DIG_TICKS = 17  # for a block of rock, as an estimate of what finding another source would cost


class Miner:
    def __init__(self, senses: Senses, hands: Hands, legs: Legs, toolkit: Toolkit, supplies: Supplies) -> None:
        self._senses, self._avatar, self._map, self._game = senses, senses.avatar, senses.map, senses.avatar.game
        self._hands, self._legs, self._toolkit, self._supplies = hands, legs, toolkit, supplies
        self.explorer, self._prospector = Explorer(senses, legs), Prospector(senses, legs)

    def sources(self, items: Collection[str]) -> list[str]:
        """The natural blocks that perception knows and that drop one of `items`."""
        blocks = (self._game.blocks[kind] for kind in self._map.kinds if kind in self._game.blocks)
        return [
            block.name for block in blocks if any(drop.item in items or drop.otherwise in items for drop in block.drops)
        ]

    def mine(self, items: Sequence[str], count: int, keep: Collection[str], onward: int | None) -> None:
        """Gain `count` of any of `items`. `onward` is the lowest height that later steps will need."""
        avatar, blocks = self._avatar, self.sources(items)
        if not blocks:
            raise StepFailedError(f"cannot recognise any block that drops {items[0]}")
        source = next((self._game.sources[block] for block in blocks if block in self._game.sources), None)
        worth = 2 * (source.trip + source.rock * DIG_TICKS) if source else 400
        target, pickup = avatar.count(*items) + count, Pickup(self._senses, self._legs, items, worth / 2)
        wanted = self._map.mask(blocks)

        def on_dug(cell: Cell, block: str) -> None:
            if block in blocks:
                drops = self._game.blocks[block].drops
                pickup.expect(cell, sum(drop.low for drop in drops if drop.item in items and drop.chance == 1))

        def interrupted() -> bool:
            done = avatar.count(*items) + pickup.outstanding >= target
            return done or (buried and self._supplies.running_out) or bool(self._find(wanted, worth))

        buried = blocks[0] == self._toolkit.rock or (source is not None and source.height is not None)
        self._hands.on_dug = on_dug
        try:
            while avatar.count(*items) < target:
                tick = avatar.tick
                self._legs.recover()
                self._supplies.make_room(keep)
                if source and source.height is not None and self._supplies.running_out:
                    pickup.fetch()
                    self._supplies.restock()
                buried = blocks[0] == self._toolkit.rock or (source is not None and source.height is not None)
                if not self._toolkit.can_harvest(blocks[0]):
                    raise StepFailedError(f"no tool left for {blocks[0]}")
                found = self._find(wanted, worth)
                enough = avatar.count(*items) + pickup.outstanding >= target
                if pickup.outstanding and (enough or not found or len(found[0].moves) > 1):
                    pickup.fetch()
                elif found:
                    self._approach(*found)
                else:
                    self._search(blocks, onward, interrupted)
                if avatar.tick == tick:
                    self._senses.act({"camera": [20 - avatar.pitch, 75]})
        finally:
            self._hands.on_dug = lambda cell, block: None

    def _find(self, wanted: object, worth: float) -> tuple[Route, Cell] | None:
        feet = self._senses.feet
        cells = self._map.nearest(wanted, feet, SEARCH_RADIUS, CANDIDATES)
        if not cells:
            return None
        route = route_to_dig(self._legs.ground(), feet, cells)
        if route.goal is not None and route.ticks <= worth:
            return route, cells[route.goal]
        if route.goal is None and route.moves and route.ticks * 2 <= worth:
            return route, cells[0]
        return None

    def _approach(self, route: Route, cell: Cell) -> None:
        if route.moves:
            self._legs.advance(route)
        else:
            self._legs.clear(cell)

    def _search(self, blocks: Sequence[str], onward: int | None, until: object) -> None:
        game, feet = self._game, self._senses.feet
        source, vein = game.sources.get(blocks[0]), game.veins.get(blocks[0])
        if blocks[0] == self._toolkit.rock:
            height = max(feet[1] - 1, 12)
            self._prospector.prospect(height, height, until)
        elif source and source.height is not None:
            height = min(source.height, onward or source.height)
            self._prospector.prospect(height, vein.high if vein else height, until)
        else:
            signs = [*blocks, *(game.tags["leaves"] if blocks[0] in game.tags["logs"] else ())]
            self.explorer.explore(signs, until)
