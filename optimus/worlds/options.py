"""Checks of what a caller asks of a real game: its settings, the options of `reset`, and requests to its stage."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, NonNegativeInt, PositiveInt

from optimus.core.contract import EMPTY
from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.geometry import Cell
from optimus.core.kernel import Array
from optimus.core.validation import validated
from optimus.worlds.overworld.inventory import Inventory, Stack
from optimus.worlds.overworld.options import read_start as read_embedded_start

EDGE = 30_000  # Luanti's map ends a little further out
MOST_CELLS = 128**3

Pixels = Annotated[int, Field(ge=32, le=1600)]
Coordinate = Annotated[float, Field(ge=-EDGE, le=EDGE, allow_inf_nan=False)]
Index = Annotated[int, Field(ge=-EDGE, le=EDGE)]


class GameSettings(BaseModel):
    image_size: tuple[Pixels, Pixels]
    max_ticks: PositiveInt | None
    render_mode: Literal["rgb_array"] | None


class Pose(BaseModel):
    position: tuple[Coordinate, Coordinate, Coordinate]
    pitch: float = Field(ge=-90, le=90)
    yaw: FiniteFloat


class Box(BaseModel):
    low: tuple[Index, Index, Index]
    high: tuple[Index, Index, Index]


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")
    position: tuple[Coordinate, Coordinate, Coordinate] | None = None
    inventory: dict[str, NonNegativeInt] = {}
    uses_left: dict[str, PositiveInt] = {}

    def stacks(self, game: Game) -> list[Stack]:
        inventory = Inventory(game)
        for item, count in self.inventory.items():
            inventory.add(item, count, self.uses_left.get(item))
        return [stack for stack in inventory.slots if stack]


def read_start[AnyStart: Start](model: type[AnyStart], options: Any, game: Game) -> AnyStart:
    """Raises before anything has changed."""
    start = validated(model, {} if options is None else options)
    read_embedded_start(start.model_dump(include={"inventory", "uses_left"}), game)  # checked alike in any game
    return start


def read_box(low: Cell, high: Cell) -> Box:
    box = validated(Box, {"low": low, "high": high})
    sides = np.subtract(box.high, box.low) + 1
    if sides.min() < 1 or sides.prod() > MOST_CELLS:
        raise InputError(f"a box runs from its low corner to its high one, and holds at most {MOST_CELLS:,} cells")
    return box


def read_pixels(pixels: Array, grid: tuple[int, int]) -> Array:
    pixels = np.asarray(pixels)
    if pixels.ndim != 1 or pixels.dtype.kind not in "iu" or ((pixels < 0) | (pixels >= math.prod(grid))).any():
        raise InputError(f"pixels are flat indices into the {grid[0]}x{grid[1]} grid")
    return pixels


def check_block(block: str, game: Game) -> None:
    if block != EMPTY and block not in game.blocks:
        raise InputError(f"there is no block {block!r}")
