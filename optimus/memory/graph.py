"""The knowledge graph: Optimus-1's hierarchical directed graph of what leads to what."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx

from optimus.core.game import Game, Item
from optimus.memory.ways import Way, tunnelling_ticks, ways_of


@dataclass(frozen=True, slots=True)
class Need:
    """A way needs one of `items`, in the role of ingredient, station, tool or fuel."""

    role: str
    items: tuple[str, ...]
    count: int = 1


class KnowledgeGraph:
    """Items and ways, in one directed graph: an edge runs from an item to each way that needs it, and from a way to
    the item that it yields. Ways are nodes because an item can have several, and each needs several items at once."""

    def __init__(
        self, items: Mapping[str, Item], ways: Iterable[Way], fuels: Iterable[str], tunnelling: Mapping[str, float]
    ) -> None:
        self.items = items
        self.ways = tuple(ways)
        self.fuels = tuple(fuels)  # those worth burning: a pickaxe burns too
        self.tunnelling = tunnelling  # tool -> ticks for each block of rock
        self.stations = {way.station for way in self.ways if way.station}
        self.network: nx.DiGraph[str | Way] = nx.DiGraph()
        self.network.add_nodes_from(items)
        for way in self.ways:
            self.network.add_edge(way, way.item, role="product", count=way.count)
            for need in self.needs(way):
                self.network.add_edges_from(((item, way) for item in need.items), role=need.role, count=need.count)

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.items, ways_of(game), game.tags["fuels"], tunnelling_ticks(game))

    def needs(self, way: Way) -> Iterator[Need]:
        if way.heat:
            yield Need("fuel", self.fuels)
        if way.station:
            yield Need("station", (way.station,))
        if None not in way.ticks:
            yield Need("tool", tuple(tool for tool in way.ticks if tool))
        yield from (Need("ingredient", each.items, each.count) for each in way.ingredients)

    def sources(self, item: str) -> list[Way]:
        """The ways that yield `item`."""
        return [way for way in self.network.predecessors(item) if isinstance(way, Way)]

    def uses(self, item: str) -> dict[Way, str]:
        """The ways that need `item`, and the role that it has in each."""
        return {way: edge["role"] for way, edge in self.network[item].items() if isinstance(way, Way)}

    def craftable(self, have: Mapping[str, int]) -> dict[str, int]:
        """How many of each item one craft or smelt step could make from `have`."""
        most: dict[str, int] = {}
        for way in self.ways:
            if not way.source and (runs := self._affordable_runs(way, have)):
                most[way.item] = max(most.get(way.item, 0), runs * int(way.count))
        return most

    @cached_property
    def tiers(self) -> dict[str, int]:
        """For each obtainable item, the length of the shortest chain of items before it. The hand gathers tier 0."""
        tiers: dict[str, int] = {}
        tier, candidates = 0, list(self.ways)
        while reached := [way.item for way in candidates if way.item not in tiers and self._is_open(way, tiers)]:
            tiers |= dict.fromkeys(reached, tier)
            tier, candidates = tier + 1, list({way: None for item in reached for way in self.uses(item)})
        return tiers

    def _is_open(self, way: Way, reached: Mapping[str, int]) -> bool:
        return all(any(item in reached for item in need.items) for need in self.needs(way))

    def _affordable_runs(self, way: Way, have: Mapping[str, int]) -> int:
        if way.station and not have.get(way.station):
            return 0
        runs = min(sum(have.get(item, 0) for item in each.items) // each.count for each in way.ingredients)
        if not way.heat:
            return runs
        return min(runs, sum(have.get(fuel, 0) * self.items[fuel].burn_ticks for fuel in self.fuels) // way.heat)
