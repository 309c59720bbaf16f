"""What each ray of the embedded world truly meets."""

import numpy as np

from optimus.core.geometry import Point, cell_at
from optimus.core.kernel import Array
from optimus.worlds.overworld.herds import Herds
from optimus.worlds.overworld.palette import KIND, NAMES, PLANT, SHAPE, WATER
from optimus.worlds.overworld.rays import trace_all, trace_boxes
from optimus.worlds.overworld.species import SPECIES
from optimus.worlds.overworld.voxels import Voxels

ORES = ("coal_ore", "iron_ore", "gold_ore", "redstone_ore", "lapis_ore", "diamond_ore")
LOGS = ("oak_log", "birch_log", "spruce_log")
BUILT = ("cobblestone", "crafting_table", "furnace", "chest")
FLOWERS = ("dandelion", "poppy", "cornflower", "oxeye_daisy", "orange_tulip", "pink_tulip", "lily_of_the_valley")
KINDS = (
    *("air", "stone", "granite", "diorite", "andesite", "bedrock", "obsidian", "dirt", "grass_block", "sand"),
    *("sandstone", "gravel", "oak_leaves", "birch_leaves", "spruce_leaves", "cactus", "water", "lava"),
    *(*ORES, *LOGS, *BUILT, "snow_block", "clay", "sugar_cane", *FLOWERS, *SPECIES),
)
# In the loss: what matters most, and what fills few rays.
WEIGHTS = {
    **dict.fromkeys((*ORES, *LOGS, "lava", "clay", "sugar_cane"), 2.0),
    **dict.fromkeys((*FLOWERS, *SPECIES), 4.0),
    "chicken": 8.0,
}
LABELLED_RANGE = 44.0

KIND_OF_BLOCK = np.array([KINDS.index(name) if name in KINDS else 0 for name in NAMES])
_KIND_OF_SPECIES = np.array([KINDS.index(name) for name in SPECIES])


def label_rays(voxels: Voxels, herds: Herds, eye: Point, rays: Array) -> tuple[Array, Array]:
    """The kind that each ray meets, and how far away. Rays pass through grass, and through water from inside it."""
    rays = rays.astype(float)
    stops = (KIND_OF_BLOCK > 0) & ((KIND != WATER) | (KIND[voxels[cell_at(eye)]] != WATER))
    blocks, distances = trace_all(voxels.cells, stops, SHAPE == PLANT, eye, rays, LABELLED_RANGE)
    kinds, (boxes, species) = KIND_OF_BLOCK[blocks], herds.parts(eye)
    hits = trace_boxes(boxes, eye, rays, distances)
    kinds[hits >= 0] = _KIND_OF_SPECIES[species[hits[hits >= 0]]]
    return kinds, distances
