"""One world and its player, advanced a tick at a time."""

import contextlib
from collections.abc import Callable

import numpy as np

from optimus.core.contract import EMPTY, ITEM_VERBS, Action
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point, heading, shifted
from optimus.worlds.overworld.drops import Drops
from optimus.worlds.overworld.inventory import Inventory, RefusedError
from optimus.worlds.overworld.palette import AIR, IDS, LIQUID, NAMES, PLANT, SHAPE, VOID, is_solid
from optimus.worlds.overworld.player import Player
from optimus.worlds.overworld.rays import trace
from optimus.worlds.overworld.settling import Settling
from optimus.worlds.overworld.voxels import CEILING, Voxels
from optimus.worlds.overworld.workshop import Station, Workshop

POINTABLE = (SHAPE != VOID) & (SHAPE != LIQUID)
REPLACEABLE = ("grass", "fern", "dead_bush")  # a block placed against one takes its cell
USE_PAUSE = 4
WEAR = {"pickaxe": 1, "axe": 1, "shovel": 1, "hoe": 1, "shears": 1, "sword": 2}  # by the last word of a tool's name


class Simulation:
    def __init__(self, game: Game, voxels: Voxels, position: Point, rng: np.random.Generator) -> None:
        voxels.follow(position)
        self.game, self.voxels, self.ticks = game, voxels, 0
        self.player = Player(game.body, voxels, position, yaw=float(rng.uniform(-180, 180)))
        self.inventory = Inventory(game)
        self.drops = Drops(voxels, rng)
        self.settling = Settling(game, voxels)
        self.workshop = Workshop(game, self.player, self.inventory, self.drops)
        self.digging: Cell | None = None
        self.dig_progress = 0.0
        self._dig_tool: str | None = None
        self._dig_pause = self._use_pause = 0

    @property
    def _verbs(self) -> dict[str, Callable[[str], None]]:
        """Not stored: the cycle through `place` would keep a finished world's blocks in memory."""
        return {
            "discard": self.inventory.discard,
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
        self.settling.tick(self.player.position)
        self.drops.tick(self.player, self.inventory)
        self.workshop.tick()

    def aim(self) -> tuple[Cell, Cell] | None:
        """The block under the crosshair and the cell in front of it, if within reach."""
        player, reach = self.player, self.game.body.reach
        distance, cell, before = trace(
            self.voxels.cells, POINTABLE, player.eye, heading(player.pitch, player.yaw), reach
        )
        return (cell, before) if distance <= reach else None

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
        if item in self.game.tags["stations"]:
            self.workshop.stations[cell] = Station(item)

    def _use(self, pressed: bool) -> None:
        self._use_pause = max(self._use_pause - 1, 0) if pressed else 0
        if pressed and not self._use_pause and self.inventory.held:
            self._use_pause = USE_PAUSE
            with contextlib.suppress(RefusedError):  # a click on nothing is no mistake
                self.place(self.inventory.held)

    def _attack(self, pressed: bool) -> None:
        aimed = self.aim() if pressed and not self._dig_pause else None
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
        self.settling.set(cell, AIR)
        self.workshop.remove(cell)
        for drop in block.drops_to(tool):
            self.drops.roll(drop, cell)
        if tool and block.hardness:
            self.inventory.wear_held(WEAR.get(tool.rpartition("_")[2], 0))
