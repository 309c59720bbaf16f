"""Keeps a cheap pickaxe in the inventory, and room beside it."""

from collections.abc import Collection

from optimus.controller.senses import Senses
from optimus.controller.stations import Stations
from optimus.controller.toolkit import Toolkit, is_cheap
from optimus.core.game import Recipe

LAST_USES = 6  # enough to dig a niche for the table
SPARES = 2
FREE_SLOTS = 3


class Supplies:
    def __init__(self, senses: Senses, stations: Stations, toolkit: Toolkit) -> None:
        self._senses, self._avatar, self._stations, self._game = senses, senses.avatar, stations, senses.avatar.game
        game = self._game
        cheap = [tool for tool in sorted(game.blocks[toolkit.rock].tools) if is_cheap(game, tool)]
        self.digger = min(cheap, key=lambda tool: game.dig_ticks(toolkit.rock, tool))

    @property
    def running_out(self) -> bool:
        return self._avatar.uses_left()[self.digger] <= LAST_USES and self._can_make(self.digger)

    def restock(self) -> None:
        """Craft diggers from what is carried, and take the table along again."""
        self._avatar.report_fallback(f"the last {self.digger} is worn out; making more")
        for _ in range(SPARES):
            if self._can_make(self.digger):
                self._make(self.digger)
        self._stations.pack_up(self._game.tags["stations"])

    def make_room(self, keep: Collection[str]) -> None:
        """Throw away rubble first, then whatever else the plan has no use for."""
        avatar, game = self._avatar, self._game
        while avatar.free_slots < FREE_SLOTS:
            rubble = {*game.tags["filler"], *game.tags["falling"]}
            spare = [
                item
                for item in avatar.inventory
                if item in rubble and avatar.count(item) > 2 * game.items[item].stack and item not in keep
            ]
            spare = spare or [
                item for item in avatar.inventory if item in rubble and avatar.count(item) > 4 * game.items[item].stack
            ]
            spare = spare or [item for item in avatar.inventory if item in rubble and item not in keep]
            if not spare:
                return
            self._senses.act({"discard": max(spare, key=avatar.count)}, look=False)

    def _can_make(self, item: str, depth: int = 3) -> bool:
        return self._recipe(item, depth) is not None

    def _recipe(self, item: str, depth: int) -> Recipe | None:
        for recipe in self._game.recipes.get(item, ()) if depth else ():
            has_station = (
                recipe.station is None or self._avatar.count(recipe.station) or recipe.station in self._stations.placed
            )
            if (
                recipe.action == "craft"
                and has_station
                and all(
                    self._avatar.count(*need.items) >= need.count
                    or any(self._can_make(option, depth - 1) for option in need.items)
                    for need in recipe.ingredients
                )
            ):
                return recipe
        return None

    def _make(self, item: str, depth: int = 3) -> None:
        recipe = self._recipe(item, depth)
        assert recipe is not None
        for need in recipe.ingredients:
            if self._avatar.count(*need.items) < need.count:
                self._make(next(option for option in need.items if self._can_make(option, depth - 1)), depth - 1)
        self._stations.craft(item, recipe.count, recipe.station)
