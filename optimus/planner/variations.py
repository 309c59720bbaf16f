"""The changes to a draft that stand a chance of making it cheaper. Each costs a new draft, so few are proposed."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

from optimus.planner.draft import Choices, Draft
from optimus.planner.prices import Price, Prices
from optimus.planner.stock import Inventory

MIN_UPGRADE_GAIN = 400  # ticks; less cannot pay for the detour
OPTIMISM = 2  # a price assumes the slowest tool, and the plan may have one twice as fast


def variations(draft: Draft, prices: Prices, held: Collection[str]) -> Iterator[Choices]:
    choices = draft.choices
    made = {job.way.item for job in draft.jobs}
    unused = {tool: None for job in draft.jobs for tool in job.way.ticks if tool in held and tool != job.tool}
    for tool in filter(None, unused):
        yield replace(choices, tools=(tool, *choices.tools))
    if prices.tunneller in made and (rock := sum(job.tunnel.total() for job in draft.jobs)):
        lasting = [tool for tool in prices.tunnellers if tool in made and prices.graph.items[tool].durability >= rock]
        yield from other_tunnellers(choices, prices, [*held, *lasting])
    yield from _other_ways(draft, prices, held)
    for item in draft.converted:
        if item in held and item in made:
            yield replace(choices, kept=choices.kept | {item})


def other_tunnellers(choices: Choices, prices: Prices, candidates: Collection[str]) -> Iterator[Choices]:
    for tool in prices.graph.tunnelling:
        if tool in candidates and tool != (choices.tunneller or prices.tunneller):
            yield replace(choices, tunneller=tool)
            yield replace(choices, tunneller=tool, tools=(tool, *choices.tools))


def best_upgrade(draft: Draft, prices: Prices, start: Inventory) -> tuple[str, int] | None:
    """The tool that looks most worth making before anything else, and how many. No ore is dug for one."""
    made = {job.way.item for job in draft.jobs}
    profits = {}
    for job in draft.jobs:
        for tool in (tool for tool in job.way.ticks if tool and tool != job.tool and prices.takes_no_tunnel(tool)):
            price = prices[tool]
            count = math.ceil((job.runs - start.uses.get(tool, 0)) / prices.graph.items[tool].durability)
            gain = job.runs * (job.way.ticks[job.tool] - job.way.ticks[tool]) - count * price.each
            if job.tool and job.tool in made and _has_head_start(price, prices[job.tool], start.counts):
                gain += MIN_UPGRADE_GAIN + prices[job.tool].first  # no detour: it is made in place of the usual tool
            if count > 0 and gain > MIN_UPGRADE_GAIN:
                profits[tool, count] = gain - _detour(price, {*made, *start.counts})
    return max((upgrade for upgrade in profits if profits[upgrade] > 0), key=profits.__getitem__, default=None)


def _other_ways(draft: Draft, prices: Prices, held: Collection[str]) -> Iterator[Choices]:
    for items, fetched in draft.fetched.items():
        current = next((quote for quote in prices.quotes(items) if quote.way in fetched), None)
        if current is None:
            continue
        amount, seen = fetched.total(), {current.ticks}
        at_stake = OPTIMISM * (current.first + (amount - 1) * current.each)
        at_hand = {*held, *(job.way.item for job in draft.jobs)} - set(items)
        for rival in (quote for quote in prices.quotes(items) if quote.way not in fetched):
            may_win = rival.ticks not in seen and _detour(rival, at_hand) + (amount - 1) * rival.each < at_stake
            if may_win or _has_head_start(rival, current, held):
                yield replace(draft.choices, ways={**draft.choices.ways, items: rival.way})
            seen.add(rival.ticks)


def _detour(price: Price, at_hand: Collection[str]) -> float:
    """The ticks of a route's parts that the plan does not have already."""
    return sum(ticks for way, ticks in price.route.items() if way.item not in at_hand)


def _has_head_start(rival: Price, current: Price, held: Collection[str]) -> bool:
    """Whether something is held that lies on the rival's route only."""
    on_route = {way.item for way in rival.route if way.item in held}
    return bool(on_route) and not on_route <= {way.item for way in current.route}
