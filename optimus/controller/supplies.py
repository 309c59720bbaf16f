"""Keeps a cheap pickaxe in the inventory, room beside it, and the body fed."""

from collections import Counter
from collections.abc import Collection

from optimus.controller.senses import Senses
from optimus.controller.stations import Stations
from optimus.controller.toolkit import Toolkit
from optimus.core.contract import LONGEST_HOLD
from optimus.core.game import Game, Ingredient, Recipe

LAST_USES = 6  # enough to dig a niche for the table
BATCH = 2
DEPTH = 3  # pickaxe, sticks, planks
FREE_SLOTS, AMPLE_STACKS = 3, 2


class Supplies:
    def __init__(self, senses: Senses, stations: Stations, toolkit: Toolkit) -> None:
        self._senses, self._avatar, self._stations = senses, senses.avatar, stations
        self._toolkit = toolkit

    @property
    def _game(self) -> Game:
        return self._avatar.game  # its recipes change as play corrects them

    @property
    def _digger(self) -> str:
        return self._toolkit.digger

    @property
    def stations(self) -> set[str]:
        return {recipe.station for recipe in self._game.recipes.get(self._digger, ()) if recipe.station}

    @property
    def running_out(self) -> bool:
        """Whether it is time to restock, and that can be done on the spot."""
        return self._avatar.uses_left()[self._digger] <= LAST_USES and self._recipe(self._digger) is not None

    def restock(self) -> None:
        for _ in range(BATCH):
            if recipe := self._recipe(self._digger):
                self._make(recipe)
        self._stations.pack_up(self.stations)

    def tend(self, keep: Collection[str]) -> None:
        """Make room, and eat enough to heal. What is to be kept is eaten only against starving."""
        self._make_room(keep)
        while self._avatar.food < self._game.body.healing_food:
            meals = [item for item in self._avatar.provisions if item.name not in keep or not self._avatar.food]
            if not (meals and self.eat(max(meals, key=lambda item: item.saturation).name)):
                return

    def eat(self, item: str) -> bool:
        had, ticks = self._avatar.count(item), self._game.body.eat_ticks
        for done in range(0, ticks, LONGEST_HOLD):
            self._senses.act({"equip": item, "use": 1, "ticks": min(ticks - done, LONGEST_HOLD)}, look=False)
        return self._avatar.count(item) < had

    def _make_room(self, keep: Collection[str]) -> None:
        """Throw away rubble: what there is most of first, and of the kinds to `keep` only a large surplus.

        With no rubble to spare and no free slot, a stack of the largest hoard goes instead.
        """
        avatar = self._avatar
        while avatar.free_slots < FREE_SLOTS:
            rubble = (item for item in self._game.rubble if avatar.count(item))
            if spare := [item for item in rubble if item not in keep or self._is_hoarded(item)]:
                self._senses.act({"discard": max(spare, key=avatar.count)}, look=False)
            elif not avatar.free_slots and (hoard := self._largest_hoard(keep)):
                avatar.report_fallback(f"throwing away a stack of {hoard}, since nothing more can be picked up")
                self._senses.act({"discard": hoard}, look=False)
            else:
                return

    def _is_hoarded(self, item: str) -> bool:
        return item in self._game.items and self._avatar.count(item) > AMPLE_STACKS * self._game.items[item].stack

    def _largest_hoard(self, keep: Collection[str]) -> str | None:
        slots = Counter(self._avatar.observation["inventory"]["name"])
        return next((item for item, _ in slots.most_common() if item not in keep and self._is_hoarded(item)), None)

    def _recipe(self, item: str, depth: int = DEPTH) -> Recipe | None:
        """One that can be crafted from what is carried, in no more than `depth` stages."""
        for recipe in self._game.recipes.get(item, ()) if depth else ():
            has_station = self._stations.is_at_hand(recipe.station)
            if (
                recipe.action == "craft"
                and has_station
                and all(self._covers(need, depth) for need in recipe.ingredients)
            ):
                return recipe
        return None

    def _covers(self, need: Ingredient, depth: int) -> bool:
        return self._avatar.count(*need.items) >= need.count or self._supplier(need, depth) is not None

    def _supplier(self, need: Ingredient, depth: int) -> Recipe | None:
        return next(filter(None, (self._recipe(item, depth - 1) for item in need.items)), None)

    def _make(self, recipe: Recipe, depth: int = DEPTH) -> None:
        for need in recipe.ingredients:
            if self._avatar.count(*need.items) < need.count and (supplier := self._supplier(need, depth)):
                self._make(supplier, depth - 1)
        self._stations.craft(recipe.item, recipe.count, recipe.station)
