"""How much finding an item would add to what has been found."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Collection

from optimus.core.game import Block, Game
from optimus.planner.prices import Prices

FASTER, HARDER = 3, 12  # what a better tool is worth, in new families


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
        return 1 + self.leads_to[item] + self._as_a_tool(item)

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

    def _as_a_tool(self, item: str) -> float:
        """Nothing, unless it digs something faster, or lasts longer, than any tool found."""
        items = self._game.items
        blocks = [block for block in self._quarried if item in block.speeds]
        is_faster = any(
            block.speeds[item] > max(block.speeds.get(tool, 1) for tool in ("", *self._found)) for block in blocks
        )
        tools = (tool for tool in self._found if any(tool in block.speeds for block in self._quarried))
        is_harder = bool(blocks) and all(items[item].durability > items[tool].durability for tool in tools)
        return FASTER * is_faster + HARDER * is_harder

    @functools.cached_property
    def _quarried(self) -> list[Block]:
        sources = {way.source for way in self._prices.ways if way.action == "mine" and way.source}
        return [self._game.blocks[source] for source in sources]
