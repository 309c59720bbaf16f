"""What a user may choose: the arguments of `gymnasium.make`, and the options of `reset`."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, NonNegativeInt, PositiveInt

from optimus.core.game import Game
from optimus.core.validation import validated
from optimus.worlds.overworld.inventory import Inventory, Stack
from optimus.worlds.overworld.options import read_start as read_embedded_start

EDGE = 30_000  # the map ends a little further out

Pixels = Annotated[int, Field(ge=32, le=1600)]
Coordinate = Annotated[float, Field(ge=-EDGE, le=EDGE, allow_inf_nan=False)]
Index = Annotated[int, Field(ge=-EDGE, le=EDGE)]


class Settings(BaseModel):
    image_size: tuple[Pixels, Pixels]
    view_distance: int = Field(ge=20, le=128)
    night_vision: bool
    lockstep: bool | None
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


def read_start(options: Any, game: Game) -> Start:
    """Raises before anything has changed."""
    start = validated(Start, {} if options is None else options)
    read_embedded_start(start.model_dump(exclude={"position"}), game)  # an inventory is checked alike in any game
    return start
