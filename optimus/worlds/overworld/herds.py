"""The animals of a world. A chunk gets its herd when it first comes near, and none is ever born or replaced."""

import itertools
import math

import numpy as np

from optimus.core.game import Drop, Game
from optimus.core.geometry import Cell, Point, cell_at
from optimus.core.kernel import Array
from optimus.worlds.overworld.landscape import column
from optimus.worlds.overworld.noise import below, key_at, mix, uniform
from optimus.worlds.overworld.palette import IDS, PLANT, SHAPE, read_table
from optimus.worlds.overworld.roaming import ANIMAL, DASH_TICKS, first_hit, pose, roam
from optimus.worlds.overworld.species import BREEDS, SPECIES, TRAITS
from optimus.worlds.overworld.voxels import LEAST_VIEW, Voxels

HERD, SPREAD, PANIC_TICKS = 4, 8, 100
CHUNKS = range(-LEAST_VIEW // 16, LEAST_VIEW // 16 + 1)
HERD_ODDS = [biome.get("herds", 0) for biome in read_table("biomes").values()]
LOTS = [name for name, traits in TRAITS.items() for _ in range(traits["weight"])]
PASTURE = IDS["grass_block"], IDS["snow_block"]


class Herds:
    def __init__(self, game: Game, voxels: Voxels, breeds: bool = True) -> None:
        """Unless it `breeds`, it has only the animals that are added."""
        self._game, self._voxels, self._breeds = game, voxels, breeds
        self.animals = np.empty(0, ANIMAL)
        self._key, self._added = mix(voxels.terrain.key, 30), 0
        self._centre: tuple[int, int] | None = None
        self._stocked: set[tuple[int, int]] = set()

    def add(self, species: str, feet: Point) -> None:
        self._added += 1
        key, health = mix(self._key, self._added), self._game.animals[_grown(species)].health
        animal = key, SPECIES.index(species), 0, 0, *feet, 0, uniform(key, -1) * math.tau, health, 0
        self.animals = np.append(self.animals, np.array([animal], ANIMAL))

    def follow(self, position: Point) -> None:
        centre = math.floor(position[0]) >> 4, math.floor(position[2]) >> 4
        if self._breeds and centre != self._centre:
            self._centre = centre
            for dx, dz in itertools.product(CHUNKS, CHUNKS):
                if (chunk := (centre[0] + dx, centre[1] + dz)) not in self._stocked:
                    self._stocked.add(chunk)
                    self._stock(*chunk)

    def tick(self, player: Point, now: int) -> None:
        self.follow(player)
        roam(self.animals, BREEDS, self._voxels.cells, SHAPE, player, now)

    def parts(self, eye: Point) -> tuple[Array, Array]:
        """The boxes to draw, and the species of each."""
        return pose(self.animals, BREEDS, eye)

    def aimed(self, eye: Point, ray: Point, limit: float) -> int | None:
        index = first_hit(self.animals, BREEDS, eye, ray, limit)
        return index if index >= 0 else None

    def species(self, index: int) -> str:
        return SPECIES[int(self.animals[index]["species"])]

    def cell(self, index: int) -> Cell:
        return cell_at(self.animals[index][["x", "y", "z"]].tolist())

    def strike(self, index: int, damage: float, yaw: float) -> list[Drop]:
        """It flees the way that the blow went. Returns what it drops, if it dies."""
        animal, species = self.animals[index], self.species(index)
        animal["health"] -= damage
        animal["yaw"], animal["walking"], animal["panic"] = math.radians(yaw), DASH_TICKS // 2, PANIC_TICKS
        if animal["health"] > 0:
            return []
        self.animals, grown = np.delete(self.animals, index), _grown(species)
        lost = [each.drop.item for each in self._game.harvests if each.source == grown != species]
        return [drop for drop in self._game.animals[grown].drops if drop.item not in lost]

    def shear(self, index: int) -> None:
        self.animals[index]["species"] = SPECIES.index(TRAITS[self.species(index)]["shorn"])

    def _stock(self, chunk_x: int, chunk_z: int) -> None:
        terrain, key = self._voxels.terrain, key_at(self._key, chunk_x, chunk_z)
        if uniform(key, 0) >= HERD_ODDS[terrain.biome(chunk_x * 16 + 8, chunk_z * 16 + 8)]:
            return
        west, north = chunk_x * 16 + below(key, 1, 17 - SPREAD), chunk_z * 16 + below(key, 2, 17 - SPREAD)
        for member in range(HERD):
            x, z = west + below(key, 10 + member, SPREAD), north + below(key, 20 + member, SPREAD)
            y = column(terrain.key, x, z)[0] + 1
            if self._voxels[x, y - 1, z] in PASTURE and all(
                SHAPE[self._voxels[x, y + dy, z]] <= PLANT for dy in (0, 1)
            ):
                self.add(LOTS[below(key, 3, len(LOTS))], (x + 0.5, y, z + 0.5))


def _grown(species: str) -> str:
    return str(TRAITS[species].get("grows_into", species))
