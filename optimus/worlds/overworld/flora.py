"""Trees and small plants."""

from typing import NamedTuple

import numpy as np

from optimus.core.kernel import Array, hot_kernel
from optimus.worlds.overworld.noise import below, key_at, mix, uniform
from optimus.worlds.overworld.palette import AIR, CUBE, IDS, NAMES, SHAPE, read_table

PLOT = 4  # at most one tree grows in a square of this side


class Flora(NamedTuple):
    soil: Array  # by biome: the block that things grow on
    tree_odds: Array  # by biome and species, a plot
    plant_odds: Array  # by biome and block, a column
    trees: Array  # by species: log, leaves, least and most height
    crowns: Array  # by species and layer: radius, or -1
    shapes: Array


def load_flora() -> Flora:
    biomes, trees = read_table("biomes").values(), read_table("trees")
    layers = max(len(tree["crown"]) for tree in trees.values())
    return Flora(
        soil=np.array([IDS[biome["ground"][0]] for biome in biomes]),
        tree_odds=np.array([[biome.get("trees", {}).get(t, 0) * PLOT**2 / 256 for t in trees] for biome in biomes]),
        plant_odds=np.array([[biome.get("plants", {}).get(name, 0) / 256 for name in NAMES] for biome in biomes]),
        trees=np.array([[IDS[f"{name}_log"], IDS[f"{name}_leaves"], *tree["trunk"]] for name, tree in trees.items()]),
        crowns=np.array([tree["crown"] + [-1] * (layers - len(tree["crown"])) for tree in trees.values()]),
        shapes=SHAPE,
    )


@hot_kernel
def grow(cells: Array, heights: Array, biomes: Array, key: int, x0: int, z0: int, flora: Flora) -> None:
    for i in range(len(cells)):
        for k in range(len(cells)):
            biome, y = biomes[i, k], heights[i, k] + 1
            if cells[i, k, y - 1] != flora.soil[biome]:
                continue
            plot = key_at(mix(key, 0), (x0 + i) // PLOT, (z0 + k) // PLOT)
            if (x0 + i) % PLOT == below(plot, 0, PLOT) and (z0 + k) % PLOT == below(plot, 1, PLOT):
                species = _pick(flora.tree_odds[biome], uniform(plot, 2))
                if species >= 0:
                    _tree(cells, plot, i, y, k, species, flora)
            spot = key_at(mix(key, 1), x0 + i, z0 + k)
            plant = _pick(flora.plant_odds[biome], uniform(spot, 0))
            if plant >= 0 and cells[i, k, y] == AIR:
                cells[i, k, y : y + (1 + below(spot, 1, 3) if flora.shapes[plant] == CUBE else 1)] = plant


@hot_kernel
def _pick(odds: Array, draw: float) -> int:
    for index in range(len(odds)):
        draw -= odds[index]
        if draw < 0:
            return index
    return -1


@hot_kernel
def _tree(cells: Array, key: int, x: int, y: int, z: int, species: int, flora: Flora) -> None:
    log, leaves, shortest, tallest = flora.trees[species]
    top = y + shortest + below(key, 3, tallest + 1 - shortest)
    for layer, radius in enumerate(flora.crowns[species]):
        for i in range(max(x - radius, 0), min(x + radius + 1, len(cells))):
            for k in range(max(z - radius, 0), min(z + radius + 1, len(cells))):
                is_corner = radius > 0 and abs(i - x) == abs(k - z) == radius
                if is_corner and (layer == 0 or uniform(key_at(key, i - x, k - z), layer) < 0.5):
                    continue
                if cells[i, k, top - layer] == AIR:
                    cells[i, k, top - layer] = leaves
    cells[x, z, y:top] = log
