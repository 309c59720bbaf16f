"""The loop: retrieve, plan, act, reflect."""

from dataclasses import dataclass, replace

from optimus.core.events import Planned
from optimus.core.goal import Goal, Step
from optimus.planner.strategy import Brief, Knowledge, Strategy
from optimus.skills.performer import Performer
from optimus.skills.practice import Practice

USES = 6  # tries


@dataclass(frozen=True)
class Pursuit:
    """An agent's parts at work on one task."""

    task: str
    knowledge: Knowledge
    planner: Strategy
    performer: Performer
    practice: Practice

    def achieve(self, goal: Goal) -> None:
        """By a skill where one fits, and otherwise by a plan, made anew after each step. May raise `NoRouteError`."""
        avatar, emit, rest, setback = self.performer.avatar, self.performer.emit, list[Step](), None
        self.practice.use_skill_for(goal)
        while not goal.is_met(avatar.inventory):
            have, frame = self.performer.holdings(goal), avatar.observation["rgb"]
            brief = Brief(
                self.task, goal, have, avatar.uses_left(), frame, avatar.tick, () if setback else rest, setback
            )
            steps, avatar.game = self.planner.plan(brief, emit), self.knowledge.rules
            if steps != rest:
                emit(Planned(avatar.tick, tuple(steps)))
            step, *rest = steps
            if step.action == "kill" and step.item in goal.items:  # any prey will do, though the plan prices only one
                step = replace(step, alternatives=tuple(item for item in goal.items if item != step.item))
            if self.practice.use_skill_in_place_of(step, rest):
                rest, setback = [], None  # a skill may have done more than the step, or less
            else:
                setback = str(self.performer.perform(step, rest) or "") or None

    def put_to_use(self, goal: Goal) -> None:
        """For a world that is not content with the goal in hand, as in MineDojo's tech-tree tasks."""
        for _ in range(USES):
            self.performer.perform(Step("use", goal.item, 1), ())
