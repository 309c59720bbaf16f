"""Brings the agent into the world: for the first time, after a death, or where an earlier sitting left off."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, cast

import gymnasium

from optimus.agent import Agent, Life
from optimus.core.errors import InputError
from optimus.core.geometry import cell_at
from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.records import Iteration
from optimus.worlds.overworld.env import Overworld


def enter(
    agent: Agent,
    env: gymnasium.Env[Any, Any],
    config: ExploreConfig,
    directory: ExploreDirectory,
    past: Sequence[Iteration],
) -> Life:
    """A life begins in the world as the seed makes it. One under way is restored by playing its actions again."""
    observation, _ = env.reset(seed=config.seed, options=config.options)
    lived = [each for each in past if each.life == past[-1].life] if past and past[-1].ending != "died" else []
    if not lived:
        return agent.inhabit(env, observation)
    world, last = cast(Overworld, env.unwrapped), lived[-1].after
    for iteration in lived:
        for action in directory.tape(iteration).actions:
            world.advance(action)
    life = agent.inhabit(env, world.observe(), last.tick)
    if (life.play.avatar.inventory, cell_at(life.play.avatar.position)) != (Counter(last.inventory), last.position):
        raise InputError(f"The tapes in {directory.path} do not lead to where iteration {len(past)} ended.")
    life.controller.stored.update((cell, Counter(held)) for cell, held in last.chests)
    return life
