"""Looks for the cheapest plan: a local search over choices, and over tools to make first."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from optimus.core.goal import Goal
from optimus.planner.draft import Choices, Draft, ShortageError
from optimus.planner.prices import Prices
from optimus.planner.stock import Inventory
from optimus.planner.variations import best_upgrade, other_tunnellers, variations

SECOND_TRIP_TICKS = 600  # what going back for more of a material must save, on top of the trip itself


def search(goal: Goal, start: Inventory, prices: Prices) -> list[Draft]:
    """Drafts to carry out one after another. Any before the last make tools that pay for themselves."""
    direct = _best_draft(goal, start, prices)
    plans = [[direct]]
    if upgrade := best_upgrade(direct, prices, start):
        tool, count = upgrade
        with suppress(ShortageError):
            outfit = _best_draft(Goal(tool, start.counts.get(tool, 0) + count), start, prices)
            plans.append([outfit, *search(goal, outfit.inventory, prices)])
    return min(plans, key=_cost)


def _best_draft(goal: Goal, start: Inventory, prices: Prices) -> Draft:
    """Starts from the usual choices, and takes the best variation for as long as that is cheaper."""

    def feasible(candidates: Iterable[Choices]) -> list[Draft]:
        drafts = []
        for choices in candidates:
            with suppress(ShortageError):
                drafts.append(Draft(goal, start, prices, choices))
        return drafts

    try:
        best = Draft(goal, start, prices, Choices())
    except ShortageError:
        # The usual tools cannot be made here, but those in hand may do.
        in_hand = Choices(tools=tuple(sorted(tool for tool, uses in start.uses.items() if uses)))
        if not (drafts := feasible([in_hand, *other_tunnellers(in_hand, prices, start.counts)])):
            raise
        best = _cheapest(drafts)
    while (rival := _cheapest([best, *feasible(variations(best, prices, start.counts))])) is not best:
        best = rival
    return best


def _cheapest(drafts: Sequence[Draft]) -> Draft:
    """The first among equals."""
    return min(drafts, key=lambda draft: _cost([draft])) if drafts[1:] else drafts[0]


def _cost(drafts: Sequence[Draft]) -> float:
    gathered = [job.way.item for draft in drafts for job in draft.jobs if job.way.source]
    second_trips = len(gathered) - len(set(gathered))
    return round(sum(draft.cost for draft in drafts) + second_trips * SECOND_TRIP_TICKS, 3)
