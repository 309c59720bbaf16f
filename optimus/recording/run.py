"""One episode, played and recorded."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import gymnasium

from optimus.agent import Agent
from optimus.backbones.clip_files import fetch
from optimus.core.events import Episode, Listener
from optimus.memory.memory import Memory
from optimus.recording import video
from optimus.recording.config import RunConfig
from optimus.recording.directory import RunDirectory
from optimus.worlds.catalogue import game_of


class Ready(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Resets at once, so that a game that does not start fails before anything is written, and is launched once."""

    def __init__(self, env: gymnasium.Env[Any, Any], seed: int, options: dict[str, Any]) -> None:
        super().__init__(env)
        self._first = env.reset(seed=seed, options=options)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        return self._first


def record_run(config: RunConfig, directory: RunDirectory, listeners: Sequence[Listener] = ()) -> Episode:
    """Bad input raises `InputError` before anything is written. Ctrl-C leaves every file whole, and is raised again."""
    config.check_task()
    directory.check_unused()
    with ExitStack() as stack:
        env: gymnasium.Env[Any, Any] = stack.enter_context(config.make_env(video.SIZE))
        env = Ready(env, config.seed, config.options)
        parts = config.parts(config.token_cap)
        memory = stack.enter_context(Memory.open(config.memory, learns=config.learn))
        if config.learn and "experience" not in config.without:
            fetch(memory.clip_model)  # or the episode would be played, and then not remembered
        agent = Agent(game_of(config.world), memory=memory, **parts)
        config = config.model_copy(update={"memory": config.memory.resolve(), "memory_name": memory.name})
        recorders = [stack.enter_context(directory.log(config))]
        if config.video:
            film = stack.enter_context(video.filming(env, directory.video))
            env, recorders = film.env, [*recorders, film]
        return agent.run(
            config.task,
            env,
            config.seed,
            max_ticks=config.max_ticks,
            options=config.options,
            listeners=[*recorders, *listeners],
        )
