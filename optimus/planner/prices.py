"""What each item costs from nothing, by the way that reaches it soonest."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way

GIVEN = "given"  # the action of a way that stands for an item in hand, of which no more can be had
LAST_RESORT_TICKS = 1e6
MAX_WEAR_TICKS = 6  # using up a tool that is already made should not outweigh making another
TYPICAL_TUNNEL = 200  # blocks


def given(item: str) -> Way:
    return Way(GIVEN, item, trip=LAST_RESORT_TICKS, ticks={None: LAST_RESORT_TICKS})


@dataclass(frozen=True, slots=True)
class Price:
    way: Way
    first: float  # ticks until the first one, taking each way of `route` once
    each: float  # ticks for every further one
    route: dict[Way, float]  # `way` and all that leads to it, with the share of each in `first`
    depth: int

    @property
    def ticks(self) -> tuple[float, float]:
        """Equal for items that differ only in species or colour."""
        return round(self.first, 3), round(self.each, 3)


class Prices:
    """Settles items cheapest first, as Dijkstra's algorithm does, with a way opening once all its needs are settled
    (Knuth's generalisation). An item's route holds only items settled before it, so no route has a cycle."""

    def __init__(self, graph: KnowledgeGraph, ways: Iterable[Way], settled: dict[str, Price] | None = None) -> None:
        self.graph = graph
        self.ways = dict.fromkeys(ways)
        self._settled = dict(settled or {})
        self._rank = {item: rank for rank, item in enumerate(self._settled)}
        self._settle()
        self.quotes = cache(self._quotes)
        self.conversions = cache(self._conversions)
        self.counterparts = cache(self._counterparts)
        self.siblings = cache(self._siblings)

    def __contains__(self, item: str) -> bool:
        return item in self._settled

    def __getitem__(self, item: str) -> Price:
        return self._settled[item]

    def extended(self, ways: Iterable[Way]) -> Prices:
        """These prices, and those of the items that only `ways` open up."""
        return Prices(self.graph, [*self.ways, *ways], self._settled)

    def cheapest(self, items: Iterable[str]) -> Price | None:
        """The price of whichever was settled first. An extension thus never displaces what could be had before it."""
        item = min(filter(self._rank.__contains__, items), key=self._rank.__getitem__, default=None)
        return None if item is None else self[item]

    def takes_no_tunnel(self, item: str) -> bool:
        return item in self and not any(way.rock for way in self[item].route)

    def tool_for(self, way: Way) -> str | None:
        """The hand if it will do, and otherwise the tool that is made soonest."""
        price = None if None in way.ticks else self.cheapest(filter(None, way.ticks))
        return price.way.item if price else None

    def wear(self, tool: str | None) -> float:
        """Ticks charged for one use of `tool`, towards replacing it."""
        if tool is None or tool not in self or self[tool].first >= LAST_RESORT_TICKS:
            return 0
        return min(self[tool].each / self.graph.items[tool].durability, MAX_WEAR_TICKS)

    @cached_property
    def tunnellers(self) -> list[str]:
        """The tools that dig rock and take no tunnel to make, best value first."""
        ticks = {
            tool: self[tool].first + TYPICAL_TUNNEL * (per_block + self.wear(tool))
            for tool, per_block in self.graph.tunnelling.items()
            if self.takes_no_tunnel(tool)
        }
        return sorted(ticks, key=ticks.__getitem__)

    @property
    def tunneller(self) -> str | None:
        return next(iter(self.tunnellers), None)

    @cached_property
    def fuels(self) -> list[tuple[str, ...]]:
        """Fuels in groups that burn equally long. The last group is the cheapest to fetch."""
        groups = defaultdict(list)
        for fuel in self.graph.fuels:
            groups[self.graph.items[fuel].burn_ticks].append(fuel)
        cheapest = self._cheapest_fuel()
        return sorted(map(tuple, groups.values()), key=lambda group: cheapest in group)

    def _quotes(self, items: tuple[str, ...]) -> list[Price]:
        """Every open way to any of `items` that does not itself start from one of them, cheapest first."""
        prices = [price for item in items for way in self._ways_to(item) if (price := self._price(way))]
        direct = [price for price in prices if not self._starts_from(price.way, items)]
        return sorted(direct, key=lambda price: price.ticks)

    def _conversions(self, item: str) -> list[Way]:
        """The recipes that craft `item` from a single ingredient."""
        return [way for way in self._ways_to(item) if len(way.ingredients) == 1 and not way.heat]

    def _siblings(self, way: Way) -> list[str]:
        """The other items that are gathered just as `way` gathers its own."""
        others = [other for other in self.ways if other.source and way.source and other.item != way.item]
        return list({other.item: None for other in others if other.effort == way.effort})

    def _counterparts(self, way: Way, item: str) -> list[Way]:
        """The recipes that do to one `item` what `way` does to its one ingredient: birch planks for oak planks."""
        alike = [other for other in self.graph.uses(item) if (other.action, other.count) == (way.action, way.count)]
        return [other for other in alike if _takes_one_item(other) and _takes_one_item(way)]

    def _ways_to(self, item: str) -> Iterator[Way]:
        return (way for way in self.graph.sources(item) if way in self.ways)

    def _starts_from(self, way: Way, items: tuple[str, ...]) -> bool:
        materials = [price.way for each in way.ingredients if (price := self.cheapest(each.items))]
        return any(material.item in items or self._starts_from(material, items) for material in materials)

    def _settle(self) -> None:
        queue: list[tuple[float, int, Price]] = []
        arrival = itertools.count()

        def offer(ways: Iterable[Way]) -> None:
            for way in ways:
                if way in self.ways and way.item not in self and (price := self._price(way)):
                    heapq.heappush(queue, (price.first, next(arrival), price))

        offer(self.ways)
        while queue:
            *_, price = heapq.heappop(queue)
            if price.way.item not in self:
                self._settled[price.way.item] = price
                self._rank[price.way.item] = len(self._rank)
                offer(self.graph.uses(price.way.item))

    def _price(self, way: Way) -> Price | None:
        """The price of `way` on what is settled so far, or None while one of its needs is not."""
        parts: list[Price] = []
        tool, materials = None, 0.0
        for need in self.graph.needs(way):
            if (part := self.cheapest(need.items)) is None:
                return None
            parts.append(part)
            if need.role == "tool":
                tool = part.way.item
            elif need.role == "ingredient":
                materials += need.count * part.each
            elif need.role == "fuel":
                materials += way.heat / self.graph.items[part.way.item].burn_ticks * part.each
        per_rock = self.graph.tunnelling.get(tool or "", 0) + self.wear(tool)
        work = way.ticks[tool] + self.wear(tool) + way.rock * per_rock
        route = {step: share for part in parts for step, share in part.route.items()}
        route[way] = way.trip + way.descent * per_rock + work / min(way.count, 1)
        depth = max((part.depth + 1 for part in parts), default=0)
        return Price(way, sum(route.values()), (work + materials) / way.count, route, depth)

    def _cheapest_fuel(self) -> str | None:
        priced = [fuel for fuel in self.graph.fuels if fuel in self and not self[fuel].way.heat]
        return min(priced, key=lambda fuel: self[fuel].each / self.graph.items[fuel].burn_ticks, default=None)


def _takes_one_item(way: Way) -> bool:
    return [each.count for each in way.ingredients] == [1]
