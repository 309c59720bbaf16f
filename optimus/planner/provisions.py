"""Planning for a miner who makes pickaxes on the way.

Finding an ore can take a tenth of the expected digging, or five times as much. Pickaxes made beforehand would be too
many or too few, so the controller makes them from its own rubble as they wear out, and the plan brings the wood.
"""

import dataclasses
import math
from collections.abc import Sequence

from optimus.core.game import Game
from optimus.core.goal import Step
from optimus.memory.ways import tunnelling_ticks

ROCK_PER_LOG = 350  # a log makes handles for about 500 blocks' worth of stone pickaxes


def without_tunnel_wear(game: Game) -> Game:
    """The game as such a miner plans for it: tunnels cost time, and no tools."""
    speeds = sorted(tunnelling_ticks(game).values())
    ticks = speeds[-2]  # the slowest pickaxe is soon replaced
    sources = {
        name: dataclasses.replace(s, trip=s.trip + s.descent * ticks, each=s.each + s.rock * ticks, descent=0, rock=0)
        for name, s in game.sources.items()
    }
    return dataclasses.replace(game, sources=sources)


def provisioned(steps: Sequence[Step], game: Game) -> list[Step]:
    """The plan, with more logs on a trip that fetches logs anyway. No trip is added for them."""
    dug = [(source, step.count) for step in steps if (source := game.sources.get(step.source or ""))]
    rock = sum(source.descent + source.rock * count for source, count in dug)
    spare = 1 + math.ceil(rock / ROCK_PER_LOG) if rock else 0
    return [
        dataclasses.replace(step, count=step.count + spare) if step.source in game.tags["logs"] else step
        for step in steps
    ]
