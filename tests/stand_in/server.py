"""What the game's server does with item verbs and commands. Nothing that fails says so."""

import contextlib
import itertools

from optimus.core.geometry import cell_at
from optimus.core.rules import load_game
from optimus.worlds.minedojo.names import GAME, MEANT, is_meant
from optimus.worlds.overworld.inventory import RefusedError, Stack
from optimus.worlds.overworld.palette import IDS, is_solid
from optimus.worlds.overworld.voxels import CEILING
from optimus.worlds.overworld.workshop import Station
from tests.stand_in.vocabulary import new, old

FIRST_SLOTS = {"weapon": 0, "hotbar": 0, "inventory": 9}
MOST_FILLED = 32768


class Server:
    def __init__(self, simulation):
        self._simulation, self._inventory, self._rules = simulation, simulation.inventory, load_game(GAME)
        self._heat = 0
        self.is_spectating = False
        self.made_without_station = []

    def faces(self, station):
        workshop = self._simulation.workshop
        return any(each.name == station and workshop._is_faced(cell) for cell, each in workshop.stations.items())

    def handle(self, verb, argument, aimed):
        """`aimed` is what was under the crosshair when the client sent it."""
        if verb == "chat":
            command, *words = argument.split()
            getattr(self, f"_{command[1:]}")(*words)
        elif verb == "craft":
            recipe = self._make(argument, "craft") or self._make(argument, "smelt")
            if recipe and recipe.station:
                self.made_without_station.append(argument)
        elif verb == "craftNearby" and self.faces("crafting_table"):
            self._make(argument, "craft")
        elif verb == "smeltNearby" and self.faces("furnace"):
            self._make(argument, "smelt")
        elif verb == "equip":
            with contextlib.suppress(RefusedError):
                self._inventory.equip(self._first(argument))
        elif verb == "place" and aimed:
            with contextlib.suppress(RefusedError):
                self._place(self._first(argument), new(argument), aimed[1])

    def _stacks(self):
        return [stack for stack in self._inventory.slots if stack]

    def _first(self, name):
        return self._inventory.slots[self._inventory.find(self._kinds([name]) or [name])].item

    def _kinds(self, names):
        return [stack.item for stack in self._stacks() if old(stack.item)[0] in names]

    def _make(self, item, action):
        for recipe in self._rules.recipes.get(item, ()):
            bills = [
                ([kind for kind in self._kinds(need.items) if is_meant(*old(kind))], need.count)
                for need in recipe.ingredients
            ]
            is_paid = all(self._inventory.count(kinds) >= count for kinds, count in bills)
            heat = self._heat + sum(self._burn_ticks(stack) * stack.count for stack in self._stacks())
            if recipe.action == action and is_paid and (not recipe.ticks or heat >= recipe.ticks):
                variant = old(bills[0][0][0])[1] if item == "planks" else MEANT.get(item, 0)
                for kinds, count in bills:
                    self._inventory.take(kinds, count)
                self._burn(recipe.ticks)
                self._inventory.add(new(item, variant), recipe.count)  # what does not fit is lost
                return recipe
        return None

    def _burn_ticks(self, stack):
        return self._rules.items[old(stack.item)[0]].burn_ticks

    def _burn(self, ticks):
        self._heat -= ticks
        while ticks and self._heat < 0 and (fuel := next(filter(self._burn_ticks, self._stacks()), None)):
            self._heat += self._burn_ticks(fuel)
            self._inventory.take([fuel.item])

    def _place(self, item, block, cell):
        simulation = self._simulation
        if block in IDS and cell[1] <= CEILING and not (is_solid(IDS[block]) and simulation.player.occupies(cell)):
            self._inventory.take([item])
            simulation.settling.set(cell, IDS[block])
            if block in self._rules.tags["stations"]:
                simulation.workshop.stations[cell] = Station(block)

    def _gamerule(self, *_):
        pass

    def _gamemode(self, mode):
        self.is_spectating = mode == "spectator"

    def _tp(self, *numbers):
        player = self._simulation.player
        *position, player.yaw, player.pitch = map(float, numbers)
        player.position, player.velocity = tuple(position), (0.0, 0.0, 0.0)
        self._simulation.voxels.follow(player.position)

    def _fill(self, *words):
        corners, block = list(map(int, words[:6])), IDS[new(words[6].removeprefix("minecraft:"), int(words[7]))]
        cells = list(itertools.product(*(range(corners[axis], corners[axis + 3] + 1) for axis in range(3))))
        if len(cells) <= MOST_FILLED:
            for cell in cells:
                if cell[1] <= CEILING:
                    self._simulation.voxels[cell] = block

    def _replaceitem(self, _entity, _player, slot, item, count, damage):
        _, row, place = slot.split(".")
        item, index = new(item.removeprefix("minecraft:")), FIRST_SLOTS[row] + (0 if row == "weapon" else int(place))
        uses_left = 0 if item == "air" else self._simulation.game.items[item].durability - int(damage)
        self._inventory.slots[index] = None if item == "air" else Stack(item, int(count), uses_left)

    def _summon(self, species, *offsets):
        feet = zip(cell_at(self._simulation.player.position), offsets, (0.5, 0, 0.5), strict=True)
        self._simulation.herds.add(species, tuple(at + int(offset[1:]) + half for at, offset, half in feet))
