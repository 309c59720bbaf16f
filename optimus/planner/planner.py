"""From a goal and an inventory to ordered steps with exact counts."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from optimus.core.errors import InputError
from optimus.core.goal import Goal, Step
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way
from optimus.planner.counts import checked_count
from optimus.planner.draft import ShortageError
from optimus.planner.prices import GIVEN, Prices, given
from optimus.planner.search import search
from optimus.planner.steps import steps_of
from optimus.planner.stock import Inventory


class NoRouteError(Exception):
    """The goal is out of reach for want of the items, blocks or animals in `missing`."""

    def __init__(self, item: str, missing: Iterable[str]) -> None:
        self.item = item
        self.missing = tuple(missing)
        super().__init__(item, self.missing)

    def __str__(self) -> str:
        if self.missing == (self.item,):
            return f"No route to {self.item}: nothing that can be mined, hunted, crafted or smelted here yields it."
        return f"No route to {self.item}: it takes {' and '.join(self.missing)}, which cannot be had here."


class Planner:
    """Build one and keep it: pricing the graph takes as long as twenty plans.

    `sources` limits the natural blocks and animals to those that a world has.
    """

    def __init__(self, graph: KnowledgeGraph, sources: Collection[str] | None = None) -> None:
        self._graph = graph
        ways = [way for way in graph.ways if not self._melts_gear(way)]
        self._absent = [way for way in ways if way.source and sources is not None and way.source not in sources]
        self.prices = Prices(graph, (way for way in ways if way not in self._absent))
        self._prices_given = lru_cache(maxsize=32)(lambda items: self.prices.extended(map(given, items)))
        unsourced = [given(name) for name in graph.items if not graph.sources(name)]
        self._with_absent = lru_cache(maxsize=4)(lambda prices: prices.extended(self._absent))
        self._with_unsourced = lru_cache(maxsize=4)(lambda prices: prices.extended(unsourced))

    def plan(self, goal: Goal, have: Mapping[str, int], uses_left: Mapping[str, int] | None = None) -> list[Step]:
        """The cheapest steps found to `goal`. `uses_left` is the total for each kind of tool (default: new)."""
        self._validate(goal, have)
        if goal.is_met(have):
            return []
        start = self._inventory(have, uses_left or {})
        irreplaceable = tuple(sorted(item for item in start.counts if item not in self.prices))
        prices = self._prices_given(irreplaceable) if irreplaceable else self.prices
        for items in goal.pieces:
            if prices.cheapest(items) is None:
                raise NoRouteError(items[0], self._missing(items[0], prices))
        try:
            return steps_of(search(goal, start, prices), prices)
        except ShortageError as shortage:
            raise NoRouteError(goal.item, [f"more {shortage.item}"]) from None

    def route(self, item: str) -> list[Way]:
        """The ways that lead from nothing to `item`, or from the missing items if it is out of reach."""
        return [way for way in self._supposing_all(self.prices, item)[item].route if way.action != GIVEN]

    def _missing(self, item: str, prices: Prices) -> list[str]:
        route = self._supposing_all(prices, item)[item].route
        return [way.source or way.item for way in route if way not in prices.ways]

    def _supposing_all(self, prices: Prices, item: str) -> Prices:
        """Prices with as little supposed as reaches `item`: absent sources, then items that nothing yields."""
        for suppose in (self._with_absent, self._with_unsourced, lambda known: known.extended([given(item)])):
            if item not in prices:
                prices = suppose(prices)
        return prices

    def _melts_gear(self, way: Way) -> bool:
        return bool(way.heat) and any(self._graph.items[item].durability for item in way.ingredients[0].items)

    def _inventory(self, have: Mapping[str, int], uses_left: Mapping[str, int]) -> Inventory:
        counts = {item: count for item, count in have.items() if count and item in self._graph.items}
        new = {item: count * self._graph.items[item].durability for item, count in counts.items()}
        return Inventory(counts, {item: max(0, min(uses_left.get(item, uses), uses)) for item, uses in new.items()})

    def _validate(self, goal: Goal, have: Mapping[str, int]) -> None:
        for item in (*goal.items, *goal.besides):
            if item not in self._graph.items:
                raise InputError(f"Unknown item {item!r}.")
        checked_count(goal.count)
        for item, count in have.items():
            if count < 0:
                raise InputError(f"Cannot hold {count} {item}.")
