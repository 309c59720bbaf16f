"""Which tool to dig with."""

import functools
import math

import numpy as np

from optimus.controller.avatar import Avatar
from optimus.controller.fusion import UNKNOWN
from optimus.core.game import Game
from optimus.core.kernel import Array

NEARLY_SPENT = 16  # uses


class Toolkit:
    def __init__(self, avatar: Avatar, kinds: tuple[str, ...]) -> None:
        self._avatar, self._kinds, self._game = avatar, kinds, avatar.game
        self.rock = self._game.tags["rock"][0]
        self._tables: dict[frozenset[str], Array] = {}
        self.chosen: dict[str, str] = {}  # by block: a tool that changes what it drops, as shears do for leaves

    def best(self, block: str) -> str | None:
        """The fastest tool that earns the drop. One made from ore is saved for blocks that yield to nothing cheaper."""
        rule = self._game.blocks[block]
        if (chosen := self.chosen.get(block)) and self._avatar.count(chosen):
            return chosen

        def rank(tool: str | None) -> tuple[bool, bool, float, bool]:
            precious = tool is not None and not is_cheap(self._avatar.game, tool)
            return not rule.yields_to(tool), precious, self._game.dig_ticks(block, tool), tool != self._avatar.held

        return min([None, *(tool for tool in self._tools() if tool not in rule.tool_drops)], key=rank)

    @property
    def digger(self) -> str:
        """The pickaxe for tunnels: the fastest of the cheap ones."""
        return _digger(self._avatar.game)

    def reserved(self, item: str) -> int:
        """How many to keep back for the next pickaxe, once this one is nearly spent."""
        recipes = self._avatar.game.recipes.get(self.digger, ())
        needed = sum(need.count for recipe in recipes[:1] for need in recipe.ingredients if item in need.items)
        return needed if needed and 0 < self._avatar.uses_left()[self.digger] <= NEARLY_SPENT else 0

    def can_harvest(self, block: str) -> bool:
        tool = self.best(block)
        return self._game.blocks[block].yields_to(tool) and tool == self.chosen.get(block, tool)

    def weapon(self) -> str | None:
        """What strikes hardest. Prey flees after each blow, so their pace matters little."""
        return max(self._tools(), key=lambda tool: self._game.items[tool].damage, default=None)

    def dig_ticks(self) -> Array:
        """By belief: the ticks from starting on a block to being ready for the next."""
        tools = frozenset(self._tools())
        if tools not in self._tables:
            table = np.full(UNKNOWN + 1, math.inf)
            for belief, block in [*enumerate(self._kinds), (UNKNOWN, self.rock)][1:]:
                if block in self._game.blocks:
                    table[belief] = self._game.dig_ticks(block, self.best(block)) + self._game.body.dig_pause
            # Bare-handed, taking the unknown for rock would make every unseen corner of a forest a wall.
            table[UNKNOWN] = min(table[UNKNOWN], 40)
            self._tables[tools] = table
        return self._tables[tools]

    def _tools(self) -> list[str]:
        return [
            item for item in self._avatar.inventory if item in self._game.items and self._game.items[item].durability
        ]


@functools.lru_cache(maxsize=4)
def _digger(game: Game) -> str:
    rock = game.tags["rock"][0]
    return min(sorted(game.blocks[rock].tools), key=lambda tool: (not is_cheap(game, tool), game.dig_ticks(rock, tool)))


@functools.lru_cache(maxsize=64)
def is_cheap(game: Game, tool: str) -> bool:
    """Whether it is made of wood and rubble alone."""

    def is_at_hand(item: str, depth: int) -> bool:
        if item in game.tags["filler"] or item in game.tags["planks"]:
            return True
        return depth > 0 and any(
            all(any(is_at_hand(option, depth - 1) for option in need.items) for need in recipe.ingredients)
            for recipe in game.recipes.get(item, ())
        )

    return is_at_hand(tool, 2)
