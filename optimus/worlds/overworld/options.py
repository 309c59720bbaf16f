"""What a user may choose: the arguments of `gymnasium.make`, and the options of `reset`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from optimus.core.contract import EMPTY
from optimus.core.editions import Edition
from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.geometry import Point
from optimus.core.validation import validated
from optimus.worlds.overworld.inventory import Inventory
from optimus.worlds.overworld.landscape import Biome
from optimus.worlds.overworld.spawning import Hollow, spawn
from optimus.worlds.overworld.terrain import Terrain
from optimus.worlds.overworld.voxels import CEILING

SPAWN_BIOMES = (Biome.FOREST, Biome.PLAINS, Biome.TAIGA)  # as in the game
BIOMES = {biome.name.lower(): (biome,) for biome in Biome} | {"any": tuple(set(Biome) - {Biome.SEA, Biome.RIVER})}

Pixels = Annotated[int, Field(ge=1, le=4096)]
Across = Annotated[float, Field(ge=-30_000_000, le=30_000_000, allow_inf_nan=False)]
Height = Annotated[float, Field(ge=1, le=CEILING, allow_inf_nan=False)]


class Settings(BaseModel):
    edition: Edition
    image_size: tuple[Pixels, Pixels]
    view_distance: int = Field(ge=8, le=240)
    style: NonNegativeInt
    max_ticks: PositiveInt | None
    render_mode: Literal["rgb_array"] | None
    render_size: tuple[Pixels, Pixels] | None
    textures: Path | None


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")
    biome: str | None = None
    hollow: Hollow | None = None
    expanse: int = Field(0, ge=0, le=256)
    position: tuple[Across, Height, Across] | None = None
    inventory: dict[str, NonNegativeInt] = {}
    uses_left: dict[str, PositiveInt] = {}

    def point_in(self, terrain: Terrain) -> Point:
        if self.position:
            return self.position
        x, y, z = spawn(terrain, BIOMES[self.biome] if self.biome else SPAWN_BIOMES, self.hollow, self.expanse)
        return x + 0.5, float(y), z + 0.5


def read_start(options: Any, game: Game) -> Start:
    """Raises before anything has changed."""
    start = validated(Start, {} if options is None else options)
    if start.biome is not None and start.biome not in BIOMES:
        raise InputError(f"unknown biome {start.biome!r}: choose from {', '.join(BIOMES)}")
    if (start.biome or start.hollow or start.expanse) and start.position:
        raise InputError("give a biome or a position to start at, not both; hollow and expanse go with a biome")
    trial = Inventory(game)
    for item, count in start.inventory.items():
        if item not in game.items or item == EMPTY:
            raise InputError(f"inventory: there is no item {item!r}")
        if trial.add(item, count):
            raise InputError(f"inventory: {count} {item} do not fit into {game.body.slots} slots")
    for tool, uses in start.uses_left.items():
        if not start.inventory.get(tool):
            raise InputError(f"uses_left: the inventory has no {tool}")
        if uses > game.items[tool].durability:
            raise InputError(f"uses_left: a new {tool} has only {game.items[tool].durability}")
    return start
