"""The worlds by the names that users give them."""

from typing import Any

import gymnasium

from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.worlds.stage import Stage

WORLDS = {"overworld": "optimus/Overworld-v0", "luanti": "optimus/Luanti-v0", "minedojo": "optimus/MineDojo-v0"}
FOR_THE_STAGE: dict[str, dict[str, Any]] = {"minedojo": {"lidar": (20, 32)}}  # play alone has no use for these


def check_world_name(name: str) -> None:
    if name not in WORLDS:
        raise InputError(f"Unknown world {name!r}. The worlds are {', '.join(WORLDS)}.")


def open_world(name: str, **settings: Any) -> tuple[gymnasium.Env[Any, Any], Stage, Game]:
    """The environment, which the caller closes, its stage and its rules."""
    check_world_name(name)
    env = gymnasium.make(WORLDS[name], **FOR_THE_STAGE.get(name, {}) | settings)
    world: Any = env.unwrapped
    if name == "overworld":
        from optimus.worlds.overworld.stage import OverworldStage

        return env, OverworldStage(world), world.game
    return env, world.stage, world.game
