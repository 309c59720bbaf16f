"""Where perception's weights for each game lie: those that the user has calibrated, or else those that are shipped."""

import os
from pathlib import Path

import platformdirs

from optimus.core.errors import InputError
from optimus.core.rules import EMBEDDED_WORLD, GAMES_OF_WORLDS

SHIPPED = Path(__file__).parents[1] / "data" / "perception"
EMBEDDED = SHIPPED / f"{EMBEDDED_WORLD}.safetensors"


def calibrated_weights(world: str) -> Path:
    folder = os.environ.get("OPTIMUS_WEIGHTS") or platformdirs.user_data_path("optimus") / "perception"
    return Path(folder) / f"{world}.safetensors"


def find_weights(world: str) -> Path | None:
    own = calibrated_weights(world)
    return next(filter(Path.exists, (own, SHIPPED / own.name)), None)


def weights_for(game: str) -> Path:
    """Rules that no world has, such as a user's own variant, are played in the embedded one."""
    world = next((world for world, played in GAMES_OF_WORLDS.items() if played == game), EMBEDDED_WORLD)
    if path := find_weights(world):
        return path
    raise InputError(f"Perception has not seen {world} yet. Teach it with: optimus calibrate --world {world}")
