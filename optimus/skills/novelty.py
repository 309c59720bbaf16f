"""How much finding an item would add to what has been found."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Collection

from optimus.core.game import Game
from optimus.planner.prices import Prices

BETTER_TOOL = 4  # a tool that digs faster than any so far is worth so many new kinds of item


def family(item: str, game: Game) -> str:
    """The item with its colour or species of wood left out: "birch_fence" is a "fence"."""
    return _varieties(game).sub("", item)


@functools.lru_cache(maxsize=2)
def _varieties(game: Game) -> re.Pattern[str]:
    names = [name.rpartition("_")[0] for name in game.items if name.endswith(("_dye", "_planks"))]
    return re.compile(rf"^(?:{'|'.join(names)})_")


class Novelty:
    def __init__(self, game: Game, prices: Prices, found: Collection[str]) -> None:
        self._game, self._prices, self._found = game, prices, found
        self._families = Counter(family(item, game) for item in found)

    def frontier(self) -> list[str]:
        """The items not yet found that take nothing but what has been."""
        graph, found = self._prices.graph, self._found
        ways = (way for way in self._prices.ways if way.item not in found and way.item in self._prices)
        is_open = (way for way in ways if all(any(item in found for item in need.items) for need in graph.needs(way)))
        return list(dict.fromkeys(way.item for way in is_open))

    def of(self, item: str) -> float:
        """The first of a family counts for itself and for the new families that it leads to. The others count less."""
        if kin := self._families[family(item, self._game)]:
            return 1 / (1 + kin)
        return 1 + self.leads_to[item] + BETTER_TOOL * self._is_better_tool(item)

    @functools.cached_property
    def leads_to(self) -> dict[str, float]:
        """By item, the new families that it is on the way to. One of many colours is shared out among the dyes."""
        members, leads_to = defaultdict(list), defaultdict[str, float](float)
        for item in filter(self._prices.__contains__, self._game.items):
            members[family(item, self._game)].append(item)
        for items in (items for kind, items in members.items() if kind not in self._families):
            for earlier in (way.item for item in items for way in self._prices[item].route if way.item != item):
                leads_to[earlier] += 1 / len(items)
        return leads_to

    def _is_better_tool(self, item: str) -> bool:
        blocks = (self._game.blocks[way.source] for way in self._prices.ways if way.action == "mine" and way.source)
        return bool(self._game.items[item].durability) and any(
            block.speeds.get(item, 0) > max(1, *(block.speeds.get(tool, 0) for tool in ("", *self._found)))
            for block in blocks
            if item in block.speeds
        )
