"""Planning for a miner who lives off the rubble of the tunnels.

Finding an ore can take a tenth of the expected digging, or five times as much. Pickaxes made beforehand would be too
many or too few, so the controller makes them as they wear out, and furnaces too. The plan only brings the wood.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from optimus.core.game import Game
from optimus.core.goal import Step
from optimus.memory.ways import tunnelling_ticks

ROCK_PER_LOG = 350  # a log makes handles for about 500 blocks' worth of stone pickaxes
BAD_LUCK = 6  # ore comes in veins, so even the first can take the digging of several
FUEL_MARGIN = 1.5  # a plank for each item, so that the items can go into different furnaces


def for_a_miner(game: Game) -> Game:
    """The game as such a miner plans for it: tunnels cost time but no tools, and smelting takes a little more fuel."""
    ticks = sorted(tunnelling_ticks(game).values())[-2]  # the slowest pickaxe is soon replaced
    sources = {
        name: replace(s, trip=s.trip + s.descent * ticks, each=s.each + s.rock * ticks, descent=0, rock=0)
        for name, s in game.sources.items()
    }
    recipes = {
        item: tuple(replace(recipe, ticks=round(recipe.ticks * FUEL_MARGIN)) for recipe in recipes)
        for item, recipes in game.recipes.items()
    }
    return replace(game, sources=sources, recipes=recipes)


def provisioned(steps: Sequence[Step], game: Game) -> list[Step]:
    """The plan with spare logs on a trip that fetches logs anyway, and with stations left until there is rubble."""
    rock = [_rock_dug(step, game) for step in steps]
    if not any(rock):
        return list(steps)
    spare = spare_logs(steps, game)
    steps = [replace(s, count=s.count + spare) if s.source in game.tags["logs"] else s for s in steps]
    descent = next(index for index, blocks in enumerate(rock) if blocks)
    return _deferring_stations(steps[: descent + 1], game) + steps[descent + 1 :]


def spare_logs(steps: Sequence[Step], game: Game) -> int:
    """For the tunnels of a plan."""
    rock = sum(_rock_dug(step, game) for step in steps)
    return rock and logs_for(rock, max(_rock_for_each(step, game) for step in steps))


def logs_for(rock: int, rock_for_each: int) -> int:
    """For the pickaxes that dig so much rock, in search of an ore that takes `rock_for_each` to find."""
    return 1 + (rock + BAD_LUCK * rock_for_each) // ROCK_PER_LOG


def _rock_dug(step: Step, game: Game) -> int:
    source = game.sources.get(step.source or "")
    return source.descent + source.rock * step.count if source else 0


def _rock_for_each(step: Step, game: Game) -> int:
    source = game.sources.get(step.source or "")
    return source.rock if source else 0


def _deferring_stations(steps: Sequence[Step], game: Game) -> list[Step]:
    """Move to the end the stations that are made of rubble and that none of these steps needs."""
    needed = {name for step in steps for name in (step.station, *step.inputs)}
    unused = set(game.tags["stations"]) - needed
    deferred = [step for step in steps if step.item in unused and set(step.inputs) <= set(game.tags["filler"])]
    saved = sum((Counter(step.inputs) for step in deferred), Counter[str]())
    rest = [replace(s, count=s.count - saved.pop(s.item, 0)) if s.source else s for s in steps if s not in deferred]
    return [step for step in rest if step.count > 0] + deferred
