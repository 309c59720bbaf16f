"""Gathering blocks and liquids: find one, get to it, dig it or scoop it up."""

import contextlib
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from optimus.controller.bushes import Bushes
from optimus.controller.exploring import Explorer
from optimus.controller.failure import StepFailedError
from optimus.controller.glimpses import Glimpse
from optimus.controller.hands import Hands
from optimus.controller.legs import Legs
from optimus.controller.pickup import Pickup, drops_among
from optimus.controller.prospecting import Prospector
from optimus.controller.routing import Route, route_to_dig
from optimus.controller.senses import Senses
from optimus.controller.supplies import Supplies
from optimus.core.game import Harvest, Source
from optimus.core.geometry import Cell, centre, shifted
from optimus.core.kernel import Array

SEARCH_RADIUS, CANDIDATES = 30, 12
FILLER, FILLER_TICKS = 18, 600
ROCK_TICKS = 17  # to dig a block of rock, roughly


@dataclass(frozen=True)
class Quarry:
    """What one mining step is after."""

    items: Sequence[str]
    total: int  # to hold in the end
    blocks: Sequence[str]  # that drop the items
    wanted: Array  # the same, as a mask over beliefs
    source: Source
    onward: int | None  # the lowest height that later steps will need
    pickup: Pickup
    checkpoint: Callable[[], None]
    harvest: Harvest | None  # for a liquid

    @property
    def worth(self) -> float:
        """The most ticks to spend on getting to a known block, since searching would then find another."""
        return 60 + self.source.trip + 2 * self.source.rock * ROCK_TICKS


class Miner:
    def __init__(self, senses: Senses, hands: Hands, legs: Legs, supplies: Supplies) -> None:
        self._senses, self._avatar, self._map = senses, senses.avatar, senses.map
        self._hands, self._legs, self._supplies = hands, legs, supplies
        self.explorer, self._prospector = Explorer(senses, legs), Prospector(senses, legs)
        self.bushes = Bushes(senses, legs)

    def mine(
        self,
        items: Sequence[str],
        count: int,
        keep: Collection[str],
        onward: int | None,
        checkpoint: Callable[[], None],
    ) -> None:
        """Gain `count` of any of `items`, without throwing away any of `keep`."""
        quarry = self._quarry(items, count, onward, checkpoint)

        def on_dug(cell: Cell, block: str) -> None:
            quarry.pickup.expect(cell, block)
            if block in quarry.blocks:
                self._senses.glimpses.settle([block], centre(cell))
                self.explorer.take_heart()
            if block in self._avatar.game.tags["logs"]:
                self.bushes.found_tree()

        self._hands.on_dug = on_dug
        self._hands.toolkit.chosen = {
            block: tool
            for block in quarry.blocks
            for tool, drops in self._avatar.game.blocks[block].tool_drops.items()
            if any(drop.item in items for drop in drops)
        }
        try:
            self._gather(quarry, keep)
        finally:
            self._hands.on_dug, self._hands.toolkit.chosen = None, {}

    def lay_in_filler(self) -> None:
        """Where nothing at hand breaks rock, blocks to build with are the only way over a cliff or out of a pit."""
        avatar, toolkit, deadline = self._avatar, self._hands.toolkit, self._avatar.tick + FILLER_TICKS
        game, filler = avatar.game, avatar.game.tags["filler"]
        if (
            math.isfinite(game.dig_ticks(toolkit.rock, toolkit.best(toolkit.rock)))
            or avatar.count(*filler) >= FILLER / 3
        ):
            return
        soil = [item for item in filler if game.blocks[item].yields_to(None)]

        def checkpoint() -> None:
            if avatar.tick > deadline or not self._find(quarry):
                raise StepFailedError("no soil is near")

        with contextlib.suppress(StepFailedError):
            quarry = self._quarry(soil, FILLER, None, checkpoint)
            self._gather(quarry, soil)

    def _gather(self, quarry: Quarry, keep: Collection[str]) -> None:
        avatar, tags = self._avatar, self._avatar.game.tags
        stems = avatar.count(*tags["stems"])
        while avatar.count(*quarry.items) < quarry.total:
            if quarry.source.name in tags["logs"] and avatar.count(*tags["stems"]) > stems:
                raise StepFailedError("a bush gave its stem in place of a log")  # the next plan counts on that
            began = avatar.tick
            self._legs.recover()
            if not quarry.pickup.outstanding:
                quarry.checkpoint()
            self._supplies.tend(keep)
            if self._needs_digger(quarry):
                quarry.pickup.fetch()
                self._supplies.restock()
            if not self._is_dug(quarry) and not self._hands.toolkit.can_harvest(quarry.source.name):
                quarry.pickup.fetch()
                raise StepFailedError(f"no tool left for {quarry.source.name}")
            route, block = (None, None) if self._is_dug(quarry) else self._find(quarry) or (None, None)
            if quarry.pickup.outstanding and (route is None or len(route.moves) > 1):
                quarry.pickup.fetch()
            elif route and block and quarry.harvest:
                self._scoop(route, block, quarry.harvest.tool)
            elif route and block:
                self._legs.approach(route, block)
            else:
                self._search(quarry)
            if avatar.tick == began:
                self._senses.act({"camera": [20 - avatar.pitch, 75]})  # nothing to do but look elsewhere

    def _scoop(self, route: Route, above: Cell, bucket: str) -> None:
        if not self._avatar.count(bucket):
            raise StepFailedError(f"no {bucket} left")
        liquid = shifted(above, dy=-1)
        if route.moves and not self._hands.can_scoop(liquid):
            self._legs.approach(route, above)
        else:
            self._hands.scoop(liquid, bucket)

    def _quarry(self, items: Sequence[str], count: int, onward: int | None, checkpoint: Callable[[], None]) -> Quarry:
        game = self._avatar.game
        natural = [game.blocks[kind] for kind in self._map.kinds if kind in game.blocks]
        harvest = next((each for each in game.harvests if each.drop.item in items and each.source in game.blocks), None)
        blocks = [harvest.source] if harvest else [block.name for block in natural if drops_among(block, items)]
        sources = [game.sources[block] for block in blocks if block in game.sources]
        if not sources:
            raise StepFailedError(f"cannot recognise any block that drops {items[0]}")
        source, total = min(sources, key=lambda source: source.trip), self._avatar.count(*items) + count
        pickup = Pickup(self._senses, self._legs, items, worth=40 + source.each + source.rock * ROCK_TICKS)
        return Quarry(items, total, blocks, self._map.mask(blocks), source, onward, pickup, checkpoint, harvest)

    def _is_dug(self, quarry: Quarry) -> bool:
        return self._avatar.count(*quarry.items) + quarry.pickup.outstanding >= quarry.total

    def _needs_digger(self, quarry: Quarry) -> bool:
        is_in_rock = quarry.source.height is not None or not self._senses.outdoors
        return is_in_rock and self._supplies.running_out

    def _find(self, quarry: Quarry) -> tuple[Route, Cell] | None:
        feet = self._senses.feet
        cells = self._map.nearest(quarry.wanted, feet, SEARCH_RADIUS, CANDIDATES)
        if quarry.harvest:  # it is reached as if the open cell over it were to be dug
            cells = [above for cell in cells if self._map.block(above := shifted(cell, dy=1)) == "air"]
        if cells:
            route = route_to_dig(self._legs.ground(), feet, cells, limit=quarry.worth)
            if route.goal is not None:
                return route, cells[route.goal]
        return None

    def _search(self, quarry: Quarry) -> None:
        def interrupted() -> bool:
            quarry.checkpoint()
            return self._is_dug(quarry) or self._needs_digger(quarry) or self._find(quarry) is not None

        game, source = self._avatar.game, quarry.source
        if glimpse := self._senses.glimpses.nearest(quarry.blocks, self._avatar.eye):
            self._look_closer(glimpse, quarry, interrupted)
        elif source.name == self._hands.toolkit.rock:
            self._prospector.dig_in(interrupted)
        elif source.height is not None:
            vein = game.veins.get(source.name)
            height = min(source.height, quarry.onward or source.height)
            self._prospector.prospect(height, vein.high if vein else height, interrupted)
        elif source.name in game.tags["logs"]:
            self._seek_wood(quarry, interrupted)
        else:
            self.explorer.explore(quarry.blocks, interrupted)

    def _seek_wood(self, quarry: Quarry, until: Callable[[], bool]) -> None:
        self.bushes.seeking_tree()
        if not (leaf := self.bushes.nearest()):
            signs = [*self.explorer.signs_of(quarry.blocks), *self.bushes.signs()]
            self.explorer.explore(signs, lambda: until() or self.bushes.nearest())
            return
        on_dug, self._hands.on_dug = self._hands.on_dug, None  # the stem is dug as if it were a log
        self.bushes.cut(leaf)
        self._hands.on_dug = on_dug

    def _look_closer(self, glimpse: Glimpse, quarry: Quarry, until: Callable[[], bool]) -> None:
        self._senses.glimpses.settle(quarry.blocks, glimpse.point)
        self._senses.look_at(glimpse.point)
        beside = shifted(glimpse.viewpoint, -1, -3, -1), shifted(glimpse.viewpoint, 1, 1, 1)
        if self._legs.travel([beside], quarry.worth / 2, until) and not until():
            self._senses.look_at(glimpse.point)
