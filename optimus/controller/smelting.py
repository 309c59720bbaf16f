"""Smelting, in several furnaces at once when there is rubble to spare for them."""

import math
from collections import Counter
from collections.abc import Sequence

from optimus.controller.failure import StepFailedError
from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.controller.stations import Stations
from optimus.core.contract import LONGEST_HOLD
from optimus.core.geometry import Cell
from optimus.core.goal import Step

MOST_FURNACES = 4
PATIENCE = 60  # ticks. Luanti's furnace looks at its contents once a second
USUAL_TICKS = 200  # for a recipe that is only a guess


class Smelter:
    def __init__(self, senses: Senses, legs: Legs, stations: Stations) -> None:
        self._senses, self._avatar, self._legs, self._stations = senses, senses.avatar, legs, stations
        self._game = senses.avatar.game

    def smelt(self, step: Step, reserved: Counter[str]) -> None:
        """Burn no more than the step's fuel, and build with nothing that is `reserved`."""
        avatar, station = self._avatar, step.station or ""
        ticks = next((r.ticks for r in avatar.game.recipes.get(step.item, ()) if r.action == "smelt"), USUAL_TICKS)
        wanted = max(k for k in range(1, MOST_FURNACES + 1) if k == 1 or self._fuel_lasts(step, ticks, k))
        self._build(station, wanted, reserved + Counter(step.inputs))
        furnaces = self._stations.set_out(station, wanted)

        had, loaded = avatar.count(step.item), self._load(step, furnaces)
        deadline = avatar.tick + math.ceil(loaded / len(furnaces)) * ticks + PATIENCE
        while avatar.count(step.item) < had + loaded:
            if avatar.tick > deadline:
                raise StepFailedError(f"the {station} gave too little {step.item}")
            self._legs.recover()
            for furnace in furnaces:
                self._senses.act(self._stations.face(furnace) | {"ticks": LONGEST_HOLD // len(furnaces)}, look=False)
        if loaded < step.count:
            raise StepFailedError(f"could not load the {station} for {step.item}")

    def _load(self, step: Step, furnaces: Sequence[Cell]) -> int:
        """Returns how many items went in. What the furnace takes need not be what the plan believed."""
        avatar = self._avatar
        kept = avatar.inventory - Counter(step.fuel)
        for index in range(step.count):
            action = self._stations.face(furnaces[index % len(furnaces)]) | {"smelt": step.item}
            # A furnace takes the first thing that burns, so the fuel goes in the hand.
            if fuel := next((name for name in step.fuel if avatar.count(name) > kept[name]), None):
                action["equip"] = fuel
            before = avatar.inventory
            self._senses.act(action, look=False)
            if not before - avatar.inventory:
                return index
        return step.count

    def _fuel_lasts(self, step: Step, ticks: int, furnaces: int) -> bool:
        """Each furnace lights whole pieces of its own."""
        burn = min((self._game.items[name].burn_ticks for name in step.fuel), default=1)
        shares = [len(range(first, step.count, furnaces)) for first in range(furnaces)]
        return all(shares) and sum(math.ceil(share * ticks / burn) for share in shares) <= sum(step.fuel.values())

    def _build(self, station: str, wanted: int, reserved: Counter[str]) -> None:
        spare = self._avatar.inventory - reserved
        lacking = wanted - self._avatar.count(station) - list(self._stations.placed.values()).count(station)
        for recipe in self._avatar.game.recipes.get(station, ())[:1]:
            affordable = min(sum(spare[item] for item in need.items) // need.count for need in recipe.ingredients)
            if self._stations.is_at_hand(recipe.station):
                self._stations.craft(station, min(affordable, lacking), recipe.station)
