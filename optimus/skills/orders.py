"""Turns what a skill asks for into steps. The graph fills in sources, tools, inputs and fuel, or says what lacks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from optimus.controller.failure import StepFailedError
from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.planner.counts import checked_count
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.model_details import Reviewer
from optimus.planner.strategy import Brief
from optimus.planner.task import parse_task
from optimus.skills.performer import Performer

# The primitive for each action of the graph.
VERBS = {"mine": "mine", "craft": "craft", "smelt": "smelt", "kill": "hunt", "shear": "shear", "fill": "fill_bucket"}


@dataclass(frozen=True)
class Orders:
    performer: Performer
    knowledge: LearnedKnowledge
    later: Sequence[Step]

    def gather(self, action: str, goal: Goal, count: int) -> None:
        total = self._held(goal) + checked(count)
        while (short := total - self._held(goal)) > 0:
            step = self._detailed(action, goal, 1)  # only one, since the controller replaces pickaxes that wear out
            others = tuple(item for item in goal.items if item != step.item)
            self.perform(replace(step, count=short, alternatives=others))

    def make(self, action: str, goal: Goal, count: int) -> None:
        total = self._held(goal) + checked(count)
        while (short := total - self._held(goal)) > 0:
            is_mixed = goal.alternatives and not self.is_possible(action, goal, short)  # as an oak log and a birch are
            self.perform(self._detailed(action, goal, 1 if is_mixed else short))

    def perform(self, step: Step) -> None:
        """The reflector's objection is no failure: after the escape, the skill goes on from where that led."""
        if isinstance(setback := self.performer.perform(step, self.later), StepFailedError):
            raise setback

    def is_possible(self, action: str, goal: Goal, count: int = 1) -> bool:
        try:
            self._detailed(action, goal, count)
        except StepFailedError:
            return False
        return True

    def _held(self, goal: Goal) -> int:
        return goal.held(self.performer.avatar.inventory)

    def _detailed(self, action: str, goal: Goal, count: int) -> Step:
        rules, graph = self.knowledge.rules, self.knowledge.planner.prices.graph
        ways = [way for item in goal.items for way in graph.sources(item)]
        if not (fitting := [way for way in ways if way.action == action]):
            others = " or ".join(dict.fromkeys(VERBS[way.action] for way in ways))
            raise StepFailedError(f"{VERBS[action]} cannot give {goal.item}" + f"; use {others}" * bool(others))
        item, faults = fitting[0].item, []
        brief = Brief("", Goal(item, 0), self.performer.holdings(None))
        for batch in dict.fromkeys(1 if way.source else int(way.count) for way in fitting):
            outline = Step(action, item, math.ceil(count / batch) * batch)
            review = Reviewer(rules, graph).review([outline], brief, any_species=bool(goal.alternatives))
            if not review.fault:
                return review.steps[0]
            faults.append(f"cannot {VERBS[action]} {outline.count} {item}: {review.fault.reason}")
        raise StepFailedError(faults[0])


def meaning(primitive: str, word: str, game: Game) -> Goal:
    """The items that `word` stands for as the argument of a primitive: to mine "stone" is to get cobblestone."""
    if primitive == "hunt" and word in game.animals and game.animals[word].drops:
        return Goal(game.animals[word].drops[0].item)
    if primitive == "fill_bucket":
        word = word.removesuffix("_bucket") + "_bucket"
    try:
        return parse_task(f"{primitive} {word}" if primitive in ("mine", "smelt") else word, game)
    except InputError as error:
        raise StepFailedError(str(error)) from None


def checked(count: int) -> int:
    """None at all is allowed, so that a skill can ask for whatever it lacks."""
    try:
        return count and checked_count(count)
    except InputError as error:
        raise StepFailedError(str(error)) from None
