"""Runs every check in one episode."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import gymnasium

from optimus.core.game import Game
from optimus.core.kernel import Array
from optimus.worlds.conformance import conduct, sight
from optimus.worlds.conformance.yard import Yard
from optimus.worlds.stage import Stage

Check = Callable[[Yard], tuple[bool, str]]

SEED = 1
CHECKS: tuple[Check, ...] = (
    *(conduct.observation, conduct.turning, conduct.walking),
    *(sight.field_of_view, sight.eye_height, sight.rays_against_picture),
    *(conduct.placing, conduct.digging, conduct.crafting),
)


@dataclass(frozen=True, slots=True)
class Result:
    check: str
    passed: bool
    measured: str
    picture: Array  # the last that the check saw


def check_world(
    env: gymnasium.Env[Any, Any], stage: Stage, game: Game, checks: Iterable[Check] = CHECKS
) -> Iterator[Result]:
    yard = Yard(env, stage, game, SEED)
    for check in checks:
        yard.clear()
        passed, measured = check(yard)
        yield Result(check.__name__.replace("_", " "), bool(passed), measured, yard.observation["rgb"])
