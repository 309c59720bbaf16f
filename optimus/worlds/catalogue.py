"""The worlds by the names that users give them."""

from typing import TYPE_CHECKING, Any

import gymnasium

from optimus.core.editions import LATEST, Edition
from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.rules import EMBEDDED_WORLD, GAMES_OF_WORLDS, load_game

if TYPE_CHECKING:  # it would load numba, which a command must not wait for to refuse a task
    from optimus.worlds.stage import Stage

WORLDS = {EMBEDDED_WORLD: "optimus/Overworld-v0", "luanti": "optimus/Luanti-v0", "minedojo": "optimus/MineDojo-v0"}
FOR_THE_STAGE: dict[str, dict[str, Any]] = {"minedojo": {"lidar": (20, 32)}}  # play alone has no use for these
OWN_TASKS = {"minedojo": ("harvest_", "techtree_")}  # how the ids of a world's own tasks begin


def check_world_name(name: str) -> str:
    if name not in WORLDS:
        raise InputError(f"Unknown world {name!r}. The worlds are {', '.join(WORLDS)}.")
    return name


def game_of(world: str) -> Game:
    return load_game(GAMES_OF_WORLDS[check_world_name(world)])


def make_world(
    name: str, render_size: tuple[int, int] | None = None, edition: Edition = LATEST
) -> gymnasium.Env[Any, Any]:
    """To play in. A real game renders only what the player sees, so that is scaled to the height of `render_size`."""
    if name == EMBEDDED_WORLD:
        return gymnasium.make(WORLDS[name], render_mode="rgb_array", render_size=render_size, edition=edition)
    env = gymnasium.make(WORLDS[name], render_mode="rgb_array")
    return _Scaled(env, render_size[0]) if render_size else env


def open_world(name: str, **settings: Any) -> tuple[gymnasium.Env[Any, Any], Stage, Game]:
    """The environment, which the caller closes, its stage and its rules."""
    env = gymnasium.make(WORLDS[check_world_name(name)], **FOR_THE_STAGE.get(name, {}) | settings)
    world: Any = env.unwrapped
    if name == EMBEDDED_WORLD:
        from optimus.worlds.overworld.stage import OverworldStage

        return env, OverworldStage(world), world.game
    return env, world.stage, world.game


def own_task(world: str, text: str) -> dict[str, str]:
    """The option of `reset` that sets the world's own task, if `text` is the id of one."""
    return {"task": text.strip()} if text.strip().startswith(OWN_TASKS.get(world, ())) else {}


def check_start(world: str, options: dict[str, Any]) -> None:
    """Raises `InputError` unless the world's `reset` takes these options. No game is launched."""
    from optimus.worlds import options as real
    from optimus.worlds.minedojo.options import DojoStart
    from optimus.worlds.overworld.options import read_start

    game = game_of(world)
    if world == EMBEDDED_WORLD:
        read_start(options, game)
    elif world == "minedojo":
        real.read_start(DojoStart, options, game).arguments(game)
    elif options.get("biome"):
        raise InputError(f"In {world} the game chooses where a player starts, so it takes no biome.")
    else:
        real.read_start(real.Start, options, game)


class _Scaled(gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gymnasium.Env[Any, Any], height: int) -> None:
        super().__init__(env)
        self._height = height

    def render(self) -> Any:
        import cv2

        frame: Any = self.env.render()
        return cv2.resize(frame, None, fx=self._height / len(frame), fy=self._height / len(frame))
