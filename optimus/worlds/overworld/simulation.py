"""One world and its player, advanced a tick at a time."""

import contextlib
import itertools
import math
from collections.abc import Callable

import numpy as np

from optimus.core.contract import EMPTY, ITEM_VERBS, Action
from optimus.core.game import Game, Harvest
from optimus.core.geometry import Cell, Point, cell_at, heading, shifted
from optimus.core.kernel import Array
from optimus.worlds.overworld.drops import Drops
from optimus.worlds.overworld.herds import Herds
from optimus.worlds.overworld.hunger import Hunger
from optimus.worlds.overworld.inventory import Inventory, RefusedError
from optimus.worlds.overworld.palette import AIR, CUTOUT, IDS, KIND, LIQUID, NAMES, PLANT, SHAPE, VOID, is_solid
from optimus.worlds.overworld.player import Player
from optimus.worlds.overworld.rays import trace
from optimus.worlds.overworld.settling import Settling
from optimus.worlds.overworld.voxels import CEILING, Voxels
from optimus.worlds.overworld.workshop import Station, Workshop

POINTABLE = (SHAPE != VOID) & (SHAPE != LIQUID)
SOLID = SHAPE >= CUTOUT
SCOOPABLE = SOLID | (SHAPE == LIQUID) & (np.arange(len(KIND)) == KIND)  # a bucket reaches through what flows
REPLACEABLE = ("grass", "fern", "dead_bush")  # a block placed against one takes its cell
USE_PAUSE = 4
WEAR = {"pickaxe": 1, "axe": 1, "shovel": 1, "hoe": 1, "shears": 1, "sword": 2}  # by the last word of a tool's name
BLOW_WEAR = {"pickaxe": 2, "axe": 2, "shovel": 2, "hoe": 1, "sword": 1}


class Simulation:
    def __init__(self, game: Game, voxels: Voxels, position: Point, rng: np.random.Generator, alive: bool) -> None:
        """Unless it is `alive`, it has no herds and the player no hunger."""
        voxels.follow(position)
        self.game, self.voxels, self.ticks = game, voxels, 0
        self.player = Player(game.body, voxels, position, float(rng.uniform(-180, 180)), Hunger(game.body, alive))
        self.herds = Herds(game, voxels, alive)
        self.herds.follow(position)
        self.inventory = Inventory(game)
        self.drops = Drops(voxels, rng)
        self.settling = Settling(game, voxels)
        self.workshop = Workshop(game, self.player, self.inventory, self.drops)
        self.digging: Cell | None = None
        self.dig_progress = 0.0
        self._dig_tool: str | None = None
        self._dig_pause = self._use_pause = self._next_blow = self._chewed = 0

    @property
    def _verbs(self) -> dict[str, Callable[[str], None]]:
        """Not stored: the cycle through `place` would keep a finished world's blocks in memory."""
        return {
            "discard": self.inventory.discard,
            "store": self.workshop.store,
            "take": self.workshop.take,
            "equip": self.inventory.equip,
            "craft": self.workshop.craft,
            "smelt": self.workshop.smelt,
            "place": self.place,
        }

    def begin(self, action: Action) -> list[str]:
        """Apply the parts of `action` that happen once: the camera, then the item verbs. Returns any refusals."""
        self.player.turn(*action.get("camera", (0, 0)))
        refusals = []
        for verb in ITEM_VERBS:
            if (item := str(action.get(verb, EMPTY))) != EMPTY:
                try:
                    self._verbs[verb](item)
                except RefusedError as refusal:
                    refusals.append(f"{verb}: {refusal}")
        return refusals

    def tick(self, action: Action) -> None:
        """Advance with the keys of `action` held."""
        self.ticks += 1
        self._attack(bool(action.get("attack")))
        self._use(bool(action.get("use")))
        self.player.tick(action)
        self.voxels.follow(self.player.position)
        self.herds.tick(self.player.position, self.ticks)
        self.settling.tick(self.player.position)
        self.drops.tick(self.player, self.inventory)
        self.workshop.tick()

    def aim(self, stops: Array = POINTABLE) -> tuple[Cell, Cell] | None:
        """The block under the crosshair and the cell in front of it, if within reach."""
        distance, cell, before = trace(self.voxels.cells, stops, *self._gaze, self.game.body.reach)
        return (cell, before) if distance < math.inf else None

    @property
    def _gaze(self) -> tuple[Point, Point]:
        return self.player.eye, heading(self.player.pitch, self.player.yaw)

    def _aimed_animal(self) -> int | None:
        reach = self.game.body.melee_reach
        return self.herds.aimed(*self._gaze, min(trace(self.voxels.cells, SOLID, *self._gaze, reach)[0], reach))

    def place(self, item: str) -> None:
        self.inventory.find([item])
        if item not in IDS:
            raise RefusedError(f"{item} cannot be placed in this world")
        aimed = self.aim()
        if aimed is None:
            raise RefusedError("no block within reach to place against")
        cell = aimed[0] if NAMES[self.voxels[aimed[0]]] in REPLACEABLE else aimed[1]
        taken = POINTABLE[self.voxels[cell]] and NAMES[self.voxels[cell]] not in REPLACEABLE
        if taken or cell[1] > CEILING or (is_solid(IDS[item]) and self.player.occupies(cell)):
            raise RefusedError("that cell is not free")
        if SHAPE[IDS[item]] == PLANT and not is_solid(self.voxels[shifted(cell, dy=-1)]):
            raise RefusedError(f"{item} needs ground under it")
        self.inventory.take([item])
        self.settling.set(cell, IDS[item])
        if item in self.game.tags["stations"] + self.game.tags["chests"]:
            self.workshop.stations[cell] = Station(item)

    def _use(self, pressed: bool) -> None:
        self._use_pause = max(self._use_pause - 1, 0) if pressed else 0
        held = self.inventory.held if pressed else None
        self._chew(held)
        if held and not self._use_pause:
            self._use_pause = USE_PAUSE
            with contextlib.suppress(RefusedError):  # a click on nothing is no mistake
                self._click(held)

    def _chew(self, held: str | None) -> None:
        hunger, body = self.player.hunger, self.game.body
        self._chewed = self._chewed + 1 if held and self.game.items[held].food and hunger.food < body.food else 0
        if held and self._chewed == body.eat_ticks:
            hunger.eat(self.game.items[held])
            self.inventory.take([held])
            self._chewed = 0

    def _click(self, held: str) -> None:
        harvests = {harvest.source: harvest for harvest in self.game.harvests if harvest.tool == held}
        full = next((each for each in self.game.harvests if each.drop.item == held and each.source in IDS), None)
        if harvests:
            self._harvest(harvests)
        elif full and (aimed := self.aim(SOLID)):
            self.settling.set(aimed[1], IDS[full.source])
            self._exchange(held, full.tool)
        else:
            self.place(held)

    def _harvest(self, harvests: dict[str, Harvest]) -> None:
        if (animal := self._aimed_animal()) is not None:
            harvest = harvests.get(self.herds.species(animal))
            if harvest and harvest.action == "shear":
                self.herds.shear(animal)
                self.drops.roll(harvest.drop, self.herds.cell(animal))
                self.inventory.wear_held(1)
            elif harvest:
                self._exchange(harvest.tool, harvest.drop.item)
        elif (aimed := self.aim(SCOOPABLE)) and (harvest := harvests.get(NAMES[self.voxels[aimed[0]]])):
            self.settling.set(aimed[0], AIR)
            self._exchange(harvest.tool, harvest.drop.item)

    def _exchange(self, old: str, new: str) -> None:
        self.inventory.take([old])
        self.drops.spawn(new, self.inventory.add(new, 1), cell_at(self.player.position))

    def _strike(self, animal: int) -> None:
        weapon, cell = self.game.weapon(self.inventory.held), self.herds.cell(animal)
        self._next_blow = self.ticks + weapon.swing_ticks
        for drop in self.herds.strike(animal, weapon.damage, self.player.yaw):
            self.drops.roll(drop, cell)
        self.player.hunger.exert("strike")
        self.inventory.wear_held(BLOW_WEAR.get(weapon.name.rpartition("_")[2], 0))

    def _attack(self, pressed: bool) -> None:
        animal = self._aimed_animal() if pressed else None
        if animal is not None and self.ticks >= self._next_blow:
            self._strike(animal)
        aimed = self.aim() if pressed and animal is None and not self._dig_pause else None
        self._dig_pause = max(self._dig_pause - 1, 0)
        cell, tool = aimed[0] if aimed else None, self.inventory.held
        if (cell, tool) != (self.digging, self._dig_tool):
            self.digging, self._dig_tool, self.dig_progress = cell, tool, 0.0
        if cell is None:
            return
        name = NAMES[self.voxels[cell]]
        ticks = self.game.dig_ticks(name, tool, grounded=self.player.grounded, submerged=self.player.submerged)
        self.dig_progress += 1 / max(ticks, 1)
        if self.dig_progress > 1 - 1e-9:
            self._break(cell, name, tool)
            self.digging, self._dig_pause = None, self.game.body.dig_pause if ticks else 0

    def _break(self, cell: Cell, name: str, tool: str | None) -> None:
        block = self.game.blocks[name]
        stalk = [above for above in self.settling.plants_on(cell) if self.voxels[above] == self.voxels[cell]]
        self.settling.set(cell, AIR)
        self.workshop.remove(cell)
        self.player.hunger.exert("dig")
        for broken, drop in itertools.product([cell, *stalk], block.drops_to(tool)):
            self.drops.roll(drop, broken)
        if tool and block.hardness:
            self.inventory.wear_held(WEAR.get(tool.rpartition("_")[2], 0))
