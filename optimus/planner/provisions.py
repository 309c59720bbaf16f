"""Spare wood for a trip underground, where finding an ore can take several times the digging that was planned."""

import dataclasses
import math
from collections.abc import Sequence

from optimus.core.game import Game
from optimus.core.goal import Step

ROCK_PER_LOG = 300  # a log makes handles for about 500 blocks' worth of stone pickaxes


def provisioned(steps: Sequence[Step], game: Game) -> list[Step]:
    """The plan, with more logs on a trip that fetches logs anyway. No trip is added for them."""
    buried = [(game.sources[step.source], step.count) for step in steps if step.source in game.sources]
    rock = sum(source.descent + source.rock * count for source, count in buried)
    spare = 1 + math.ceil(rock / ROCK_PER_LOG) if rock else 0
    return [
        dataclasses.replace(step, count=step.count + spare) if step.source in game.tags["logs"] else step
        for step in steps
    ]
