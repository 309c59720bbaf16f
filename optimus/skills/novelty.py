"""How much finding an item would add to what has been found."""

import functools
import re
from collections import Counter
from collections.abc import Collection

from optimus.core.game import Game
from optimus.planner.prices import Prices

BETTER_TOOL = 4  # a tool that digs faster than any so far is worth so many new kinds of item


@functools.lru_cache(maxsize=4096)
def family(item: str, game: Game) -> str:
    """The item with its colour or species of wood left out: "birch_fence" is a "fence"."""
    kinds = [name.rpartition("_")[0] for name in game.items if name.endswith(("_dye", "_planks"))]
    return re.sub(rf"^(?:{'|'.join(sorted(kinds, key=len, reverse=True))})_", "", item)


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
        """One for itself, and one for each new family that it leads to; less for each of its own family found."""
        graph, found = self._prices.graph, self._found
        opened = {
            family(way.item, self._game)
            for way in graph.uses(item)
            if way in self._prices.ways and way.item in self._prices
            for need in graph.needs(way)
            if item in need.items and not any(other in found for other in need.items)
        }
        worth = 1 + len(opened - self._families.keys()) + BETTER_TOOL * self._is_better_tool(item)
        return worth / (1 + self._families[family(item, self._game)])

    def _is_better_tool(self, item: str) -> bool:
        blocks = (self._game.blocks[way.source] for way in self._prices.ways if way.action == "mine" and way.source)
        return bool(self._game.items[item].durability) and any(
            block.speeds.get(item, 0) > max(1, *(block.speeds.get(tool, 0) for tool in ("", *self._found)))
            for block in blocks
            if item in block.speeds
        )
