"""Recipe questions in a player's words, answered from the graph. It needs no world and no model."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from numbers import Integral

from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.goal import Step
from optimus.core.rules import DEFAULT_GAME, load_game
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way
from optimus.planner.planner import Planner
from optimus.planner.task import parse_goal, parse_item


class Recipes:
    """An item is its id or its name, as in "iron ingot". An unknown one raises `InputError`, with suggestions."""

    def __init__(self, game: str | Game = DEFAULT_GAME) -> None:
        self.game = load_game(game) if isinstance(game, str) else game
        self.graph = KnowledgeGraph.of(self.game)

    def sources(self, item: str) -> list[Way]:
        return self.graph.sources(parse_item(item, self.game))

    def uses(self, item: str) -> dict[Way, str]:
        """The ways that need `item`, and whether as ingredient, tool, station or fuel."""
        return self.graph.uses(parse_item(item, self.game))

    def craftable(self, have: Mapping[str, int]) -> dict[str, int]:
        """How many of each item one craft or smelt step could make from `have`."""
        return self.graph.craftable(self._inventory(have))

    def plan(self, task: str, have: Mapping[str, int] | None = None) -> list[Step]:
        """The steps to a task such as "3 torches". May raise `NoRouteError`."""
        return self._planner.plan(parse_goal(task, self.game), self._inventory(have or {}))

    def materials(self, task: str, have: Mapping[str, int] | None = None) -> dict[str, int]:
        """What that plan gathers, for its tools and fuel too."""
        gathered = Counter[str]()
        for step in self.plan(task, have):
            if step.source:
                gathered[step.item] += step.count
        return dict(gathered)

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self.graph)

    def _inventory(self, have: Mapping[str, int]) -> Counter[str]:
        inventory = Counter[str]()
        for name, count in have.items():
            if not isinstance(count, Integral) or count < 0:
                raise InputError(f"The count of {name} must be a whole number from 0 up, not {count!r}.")
            inventory[parse_item(name, self.game)] += int(count)
        return inventory
