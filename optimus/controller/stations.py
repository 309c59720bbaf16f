"""The tables and furnaces that the agent sets down, uses and carries along."""

import itertools
import math
from collections.abc import Collection

from optimus.controller.failure import StepFailedError
from optimus.controller.fusion import FELT
from optimus.controller.hands import Hands
from optimus.controller.legs import Legs
from optimus.controller.pickup import Pickup
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import LIQUID, SOLID
from optimus.core.contract import Action
from optimus.core.geometry import SIDES, Cell, centre, shifted

FETCH_TICKS = 400
TRIES = 12


class Stations:
    def __init__(self, senses: Senses, hands: Hands, legs: Legs) -> None:
        self._senses, self._avatar, self._map, self._hands, self._legs = senses, senses.avatar, senses.map, hands, legs
        self.placed: dict[Cell, str] = {}

    def is_at_hand(self, station: str | None) -> bool:
        return station is None or station in self.placed.values() or self._avatar.count(station) > 0

    def craft(self, item: str, count: int, station: str | None) -> None:
        target = self._avatar.count(item) + count
        while (had := self._avatar.count(item)) < target:
            action = self.face(self.set_out(station, 1)[0]) if station else {}
            self._senses.act(action | {"craft": item}, look=False)
            if self._avatar.count(item) == had:
                raise StepFailedError(f"could not craft {item}")

    def set_out(self, station: str, count: int) -> list[Cell]:
        """The cells of up to `count` such stations, and of one at least. Those that are carried get placed."""
        cells = [cell for cell, name in self.placed.items() if name == station]
        while len(cells) < count and self._avatar.count(station) and (cell := self.set_down(station)):
            self.placed[cell] = station
            cells.append(cell)
        if not cells:
            raise StepFailedError(f"could not set down a {station}")
        return cells[:count]

    def face(self, cell: Cell) -> Action:
        if math.dist(self._avatar.eye, centre(cell)) > self._avatar.game.body.reach:
            self._legs.travel([(shifted(cell, -1, -1, -1), shifted(cell, 1, 1, 1))], FETCH_TICKS)
        return {"camera": self._senses.turn_to(centre(cell))}

    def pack_up(self, needed: Collection[str]) -> None:
        """Take along one of each station that is still needed, and leave the rest."""
        placed, self.placed = self.placed, {}
        for cell, name in placed.items():
            if name in needed and not self._avatar.count(name):
                pickup = Pickup(self._senses, self._legs, [name], FETCH_TICKS)
                self._map.believe(cell, FELT, name)
                self._legs.dig_out(cell, FETCH_TICKS)
                pickup.expect(cell, name)
                pickup.fetch()

    def set_down(self, item: str) -> Cell | None:
        """Beside the agent, in a niche if need be."""
        tried = set(self.placed)
        for _ in range(TRIES):
            self._legs.stand_square()
            feet = self._senses.feet
            spots = [shifted(feet, dx, dy, dz) for (dx, dz), dy in itertools.product(SIDES, (0, 1))]
            cell = min((spot for spot in spots if spot not in tried), key=self._awkwardness, default=None)
            if cell is None:
                break
            if self._map.has(cell, SOLID):
                self._hands.work_on(cell)
            elif self._hands.place(item, cell):
                return cell
            else:
                tried.add(cell)
        return None

    def _awkwardness(self, cell: Cell) -> float:
        """Best is an open cell, in plain view, on a floor and away from liquids."""
        below = shifted(cell, dy=-1)
        unsupported = not (self._map.has(below, SOLID) and self._map.is_seen(below))
        wet = bool(self._map.neighbours(cell, LIQUID))
        unclear = 4 * self._map.has(cell, SOLID) + (not self._map.is_seen(cell))
        return unclear + 2 * unsupported + 3 * wet + 5 * self._map.trouble(cell)
