"""Planning with no graph and no model: do again what reached the same goal before."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from optimus.core.events import Listener
from optimus.core.experience import PastPlan
from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.core.rules import load_game
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.model_details import Reviewer
from optimus.planner.planner import NoRouteError
from optimus.planner.strategy import Brief


class Plans(Protocol):
    """As much of a memory as planning reads."""

    def similar_plan(self, task: str, goal: Goal) -> PastPlan | None: ...


class NothingRecalledError(NoRouteError):
    def __str__(self) -> str:
        return f"No route to {self.item}: the memory holds no plan that leads there from here."


class RecalledPlanner:
    """It cannot scale a plan or find another way. `game` serves only to take the next step with the wood at hand."""

    def __init__(self, memory: Plans, game: Game | None = None) -> None:
        game = game or load_game()
        self._memory, self._reviewer = memory, Reviewer(game, KnowledgeGraph.of(game))
        self._kinds = {item: family[0] for family in game.words.values() for item in family}

    def plan(self, brief: Brief, emit: Listener) -> list[Step]:
        past, goal = self._memory.similar_plan(brief.task, brief.goal), brief.goal
        if past and past.success and past.goal.item == goal.item:
            kinds = self._kinds if any(step.alternatives for step in past.steps) else {}
            if (left := _undone(past.steps, goal, brief.have, kinds)) and (step := self._adapted(left[0], brief)):
                return [step, *left[1:]]
        raise NothingRecalledError(goal.item, ())

    def _adapted(self, step: Step, brief: Brief) -> Step | None:
        """As much of a craft as can be done: logs of two species make their planks in two steps."""
        if step.source:
            return step
        parts = ([replace(step, count=count)] for count in range(step.count, 0, -1))
        return next((s for part in parts for s in self._reviewer.review(part, brief, any_species=True).sound), None)


def _undone(steps: Sequence[Step], goal: Goal, have: Mapping[str, int], kinds: Mapping[str, str]) -> list[Step]:
    """Backwards from the goal, the steps whose product is still lacking. Items of one kind count together."""

    def by_kind(amounts: Mapping[str, int]) -> Counter[str]:
        return sum((Counter({kinds.get(item, item): count}) for item, count in amounts.items()), Counter[str]())

    held, wanted, left = by_kind(have), by_kind({goal.item: goal.count}), []
    for step in reversed(steps):
        kind = kinds.get(step.item, step.item)
        if (lacking := wanted[kind] - held[kind]) > 0:
            count = max(min(lacking, step.count), step.count - held[kind]) if step.source else step.count
            left.append(replace(step, count=count))
            wanted[kind] -= count
            wanted += by_kind(step.inputs) + by_kind(step.fuel)
            wanted |= Counter(filter(None, [step.tool, step.station]))
    return left[::-1]
