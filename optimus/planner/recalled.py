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
        """A set that was never made whole is made piece by piece."""
        pieces = (Goal(item, brief.goal.count, tuple(others)) for item, *others in brief.goal.pieces)
        lacking = next((piece for piece in pieces if not piece.is_met(brief.have)), brief.goal)
        for goal in dict.fromkeys([brief.goal, lacking]):
            if (left := self._recalled(goal, brief)) and (step := self._adapted(left[0], brief)):
                return [step, *left[1:]]
        raise NothingRecalledError(lacking.item, ())

    def _recalled(self, goal: Goal, brief: Brief) -> list[Step]:
        past = self._memory.similar_plan(brief.task, goal)
        if not (past and past.success and past.goal.item == goal.item and set(goal.besides) <= set(past.goal.besides)):
            return []
        kinds = self._kinds if any(step.alternatives for step in past.steps) else {}
        return _undone(past.steps, goal, brief.have, kinds)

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

    held, wanted, left = by_kind(have), by_kind(dict.fromkeys([goal.item, *goal.besides], goal.count)), []
    for step in reversed(steps):
        kind = kinds.get(step.item, step.item)
        if (lacking := wanted[kind] - held[kind]) > 0:
            count = max(min(lacking, step.count), step.count - held[kind]) if step.source else step.count
            left.append(replace(step, count=count))
            wanted[kind] -= count
            wanted += by_kind(step.inputs) + by_kind(step.fuel)
            wanted |= Counter(filter(None, [step.tool, step.station]))
    return left[::-1]
