"""The blocks of this world as small integers, with lookup tables for the kernels."""

import tomllib
from importlib.resources import files
from typing import Any

import numpy as np

AIR = 0
VOID, PLANT, LIQUID, CUTOUT, CUBE = range(5)  # shapes; the last two block movement
SOURCE, FALLING, STATES = 0, 8, 9  # a liquid takes nine ids; those between count the cells from its source


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("optimus") / "data" / "overworld" / f"{name}.toml").read_text("utf-8"))


_TABLE = read_table("blocks")
LOOKS: dict[str, dict[str, Any]] = _TABLE["blocks"]
SKINS: dict[str, dict[str, Any]] = _TABLE["skins"]
DROPPED_LOOKS: dict[str, str] = _TABLE["dropped"]

NAMES = ("air", *(name for name, look in LOOKS.items() for _ in range(STATES if "flow_ticks" in look else 1)))
IDS = {name: NAMES.index(name) for name in NAMES}
SKIN_IDS = {name: len(NAMES) + index for index, name in enumerate(SKINS)}  # their textures follow the blocks'
WATER, LAVA = IDS["water"], IDS["lava"]

_SHAPES = {"plant": PLANT, "liquid": LIQUID, "cutout": CUTOUT, "cube": CUBE}
SHAPE = np.array([VOID, *(_SHAPES[LOOKS[name].get("shape", "cube")] for name in NAMES[1:])], np.uint8)
KIND = np.array([IDS[name] for name in NAMES], np.uint8)  # any state of a liquid -> its source


def _fill_height(block: int) -> float:
    state = block - IDS[NAMES[block]]
    if SHAPE[block] != LIQUID or state == FALLING:
        return 1.0
    return 8 / 9 * max(1 - state / (int(LOOKS[NAMES[block]]["reach"]) + 1), 0)


FILL_HEIGHT = np.array([_fill_height(block) for block in range(len(NAMES))], np.float32)


def is_solid(block: int) -> bool:
    return bool(SHAPE[block] >= CUTOUT)
