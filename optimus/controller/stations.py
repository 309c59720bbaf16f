"""Crafting and smelting, with the tables and furnaces that the agent carries along."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Mapping

from optimus.controller.failure import StepFailedError
from optimus.controller.fusion import FELT
from optimus.controller.hands import Hands
from optimus.controller.legs import Legs
from optimus.controller.pickup import Pickup
from optimus.controller.routing import route_to_dig
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import HOPELESS, LIQUID, SOLID
from optimus.core.contract import LONGEST_HOLD, Action
from optimus.core.geometry import SIDES, Cell, centre, shifted

FETCH_TICKS = 400


class Stations:
    def __init__(self, senses: Senses, hands: Hands, legs: Legs) -> None:
        self._senses, self._avatar, self._map, self._hands, self._legs = senses, senses.avatar, senses.map, hands, legs
        self.placed: dict[str, Cell] = {}

    def is_at_hand(self, station: str) -> bool:
        return station in self.placed or self._avatar.count(station) > 0

    def craft(self, item: str, count: int, station: str | None) -> None:
        target = self._avatar.count(item) + count
        while (had := self._avatar.count(item)) < target:
            self._senses.act(self._face(station) | {"craft": item}, look=False)
            if self._avatar.count(item) == had:
                raise StepFailedError(f"could not craft {item}")

    def smelt(self, item: str, count: int, inputs: Collection[str], fuel: Mapping[str, int], station: str) -> None:
        avatar, ticks = self._avatar, next(r.ticks for r in self._avatar.game.recipes[item] if r.action == "smelt")
        self._face(station)
        target, kept = avatar.count(item) + count, avatar.inventory - Counter(fuel)
        for _ in range(count):
            had, action = avatar.count(*inputs), self._face(station) | {"smelt": item}
            # The furnace takes the first thing that burns, so the fuel goes in the hand.
            if burned := next((name for name in fuel if avatar.count(name) > kept[name]), None):
                action["equip"] = burned
            self._senses.act(action, look=False)
            if avatar.count(*inputs) == had:
                raise StepFailedError(f"could not load the {station} for {item}")
        deadline = avatar.tick + count * ticks + LONGEST_HOLD
        while avatar.count(item) < target:
            if avatar.tick > deadline:
                raise StepFailedError(f"the {station} gave too little {item}")
            self._legs.recover()
            self._senses.act(self._face(station) | {"ticks": LONGEST_HOLD}, look=False)

    def pack_up(self, needed: Collection[str]) -> None:
        """Take along the stations that are still needed, and forget the rest."""
        placed, self.placed = self.placed, {}
        for name, cell in placed.items():
            if name in needed and not self._avatar.count(name):
                pickup = Pickup(self._senses, self._legs, [name], FETCH_TICKS)
                deadline = self._avatar.tick + FETCH_TICKS
                self._map.believe(cell, FELT, name)
                while (
                    self._map.has(cell, SOLID) and self._map.trouble(cell) < HOPELESS and self._avatar.tick < deadline
                ):
                    route = route_to_dig(self._legs.ground(), self._senses.feet, [cell], FETCH_TICKS)
                    self._legs.advance(route) if route.moves else self._legs.clear(cell)
                pickup.expect(cell, name)
                pickup.fetch()

    def _face(self, station: str | None) -> Action:
        if station is None:
            return {}
        cell = self.placed.get(station)
        if cell and math.dist(self._avatar.eye, centre(cell)) > self._avatar.game.body.reach:
            self._legs.travel([(shifted(cell, -1, -1, -1), shifted(cell, 1, 1, 1))], FETCH_TICKS)
        return {"camera": self._senses.turn_to(centre(cell or self._set_down(station)))}

    def _set_down(self, station: str) -> Cell:
        if not self._avatar.count(station):
            raise StepFailedError(f"no {station} to place")
        tried: set[Cell] = set()
        for _ in range(12):
            self._legs.recover()
            self._legs.step_to(centre(feet := self._senses.feet))
            spots = [shifted(feet, dx, dy, dz) for (dx, dz), dy in itertools.product(SIDES, (0, 1))]
            spots = [cell for cell in spots if cell not in tried and cell not in self.placed.values()]
            if not spots:
                break
            cell = min(spots, key=self._awkwardness)
            if self._map.has(cell, SOLID):
                self._hands.work_on(cell)
            elif self._hands.place(station, cell):
                self.placed[station] = cell
                return cell
            else:
                tried.add(cell)
        raise StepFailedError(f"found no room for the {station}")

    def _awkwardness(self, cell: Cell) -> float:
        below = shifted(cell, dy=-1)
        unsupported = not (self._map.has(below, SOLID) and self._map.is_seen(below))
        wet = bool(self._map.neighbours(cell, LIQUID))
        return (
            4 * self._map.has(cell, SOLID)
            + 2 * unsupported
            + 3 * wet
            + 5 * self._map.trouble(cell)
            + (not self._map.is_seen(cell))
        )
