"""Crafting, smelting and storing, and the stations that they need."""

import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from optimus.core.game import Game, Recipe
from optimus.core.geometry import Cell, angles_to, cell_at, centre, wrapped
from optimus.worlds.overworld.drops import Drops
from optimus.worlds.overworld.inventory import Inventory, RefusedError, Stack
from optimus.worlds.overworld.player import Player

STATION_RANGE, STATION_PITCH, STATION_YAW = 5.0, 22.0, 35.0  # MineDojo's rule, at its usual frame shape
CHEST_SLOTS = 27


@dataclass
class Station:
    name: str
    queue: deque[Recipe] = field(default_factory=deque)
    loaded: deque[str] = field(default_factory=deque)  # the input of each recipe in the queue
    done: Counter[str] = field(default_factory=Counter)
    kept: list[Stack] = field(default_factory=list)  # in a chest
    progress: int = 0
    fire: int = 0  # ticks of fuel left; it burns on whether or not anything is cooking

    def tick(self) -> None:
        self.fire = max(self.fire - 1, 0)
        if self.queue:
            self.progress += 1
            if self.progress == self.queue[0].ticks:
                recipe, self.progress = self.queue.popleft(), 0
                self.loaded.popleft()
                self.done[recipe.item] += recipe.count


class Workshop:
    def __init__(self, game: Game, player: Player, inventory: Inventory, drops: Drops) -> None:
        self._game, self._player, self._inventory, self._drops = game, player, inventory, drops
        self.stations: dict[Cell, Station] = {}

    def craft(self, item: str) -> None:
        recipe = affordable(self._game, "craft", item, self._inventory.count)
        if recipe.station:
            self._faced(recipe.station)
        for ingredient in recipe.ingredients:
            self._inventory.take(ingredient.items, ingredient.count)
        for name, count in ((item, recipe.count), *recipe.returns):
            self._drops.spawn(name, self._inventory.add(name, count), cell_at(self._player.position))

    def smelt(self, item: str) -> None:
        """Load one input into the faced furnace, with as much fuel as it needs, taken in slot order."""
        recipe = affordable(self._game, "smelt", item, self._inventory.count)
        furnace = self._faced(recipe.station)
        stacks = [stack for stack in self._inventory.slots if stack]
        # The last stack is the input, so that logs in the hand are the fuel and other logs become the charcoal.
        source = [stack for stack in stacks if stack.item in recipe.ingredients[0].items][-1]
        lacking = sum(queued.ticks for queued in furnace.queue) + recipe.ticks - furnace.progress - furnace.fire
        fuel: list[tuple[str, int]] = []
        for stack in stacks:
            if lacking > 0 and (burn := self._game.items[stack.item].burn_ticks):
                fuel.append((stack.item, min(math.ceil(lacking / burn), stack.count - (stack is source))))
                lacking -= fuel[-1][1] * burn
        if lacking > 0:
            raise RefusedError("no fuel in the inventory")
        self._inventory.take([source.item])
        for name, count in fuel:
            self._inventory.take([name], count)
            furnace.fire += count * self._game.items[name].burn_ticks
        furnace.queue.append(recipe)
        furnace.loaded.append(source.item)

    def store(self, item: str) -> None:
        """Move its first stack into the faced chest."""
        slot, chest = self._inventory.find([item]), self._faced(self._game.tags["chests"][0])
        if len(chest.kept) == CHEST_SLOTS:
            raise RefusedError("the chest is full")
        chest.kept += filter(None, [self._inventory.slots[slot]])
        self._inventory.slots[slot] = None

    def take(self, item: str) -> None:
        """Move its first stack out of the faced chest, as far as there is room."""
        chest = self._faced(self._game.tags["chests"][0])
        stack = next((stack for stack in chest.kept if stack.item == item), None)
        if stack is None:
            raise RefusedError(f"no {item} in the chest")
        left = self._inventory.add(item, stack.count, stack.uses_left)
        if left == stack.count:
            raise RefusedError("no room in the inventory")
        stack.count = left
        chest.kept = [stack for stack in chest.kept if stack.count]

    def tick(self) -> None:
        """Furnaces burn, and hand what is done to a player who faces them."""
        for cell, station in self.stations.items():
            station.tick()
            if station.done and self._is_faced(cell):
                station.done = +Counter({name: self._inventory.add(name, n) for name, n in station.done.items()})

    def remove(self, cell: Cell) -> None:
        if station := self.stations.pop(cell, None):
            # The queue keeps no wear, so gear that was waiting to be melted is lost rather than mended.
            raw = Counter(name for name in station.loaded if not self._game.items[name].durability)
            for name, count in (station.done + raw).items():
                self._drops.spawn(name, count, cell)
            for stack in station.kept:
                self._drops.spawn(stack.item, stack.count, cell, stack.uses_left)

    def _faced(self, name: str | None) -> Station:
        """Of the stations in view, the one nearest the crosshair."""
        cells = [cell for cell, station in self.stations.items() if station.name == name and self._is_faced(cell)]
        if not cells:
            raise RefusedError(f"no placed {name} is near and faced")
        return self.stations[min(cells, key=lambda cell: math.hypot(*self._off_crosshair(cell)))]

    def _is_faced(self, cell: Cell) -> bool:
        pitch, yaw = self._off_crosshair(cell)
        near = math.dist(self._player.eye, centre(cell)) <= STATION_RANGE
        return near and abs(pitch) <= STATION_PITCH and abs(yaw) <= STATION_YAW

    def _off_crosshair(self, cell: Cell) -> tuple[float, float]:
        pitch, yaw = angles_to(self._player.eye, centre(cell))
        return pitch - self._player.pitch, wrapped(yaw - self._player.yaw)


def affordable(game: Game, action: str, item: str, count: Callable[[Sequence[str]], int]) -> Recipe:
    """The first recipe that can be paid for. `count` says how many of some items are held."""
    recipes = [recipe for recipe in game.recipes.get(item, ()) if recipe.action == action]
    if not recipes:
        raise RefusedError(f"no way to {action} {item}")
    for recipe in recipes:
        if all(count(need.items) >= need.count for need in recipe.ingredients):
            return recipe
    need = next(need for need in recipes[0].ingredients if count(need.items) < need.count)
    raise RefusedError(f"{item} needs {need.count} {need.items[0]}")
