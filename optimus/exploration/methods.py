"""The ways to try a task: by the agent's own loop, by a skill of the library, or by code that a backbone writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

from optimus.controller.failure import StepFailedError
from optimus.core.goal import Goal, Step
from optimus.core.skill import Skill, SkillError
from optimus.exploration.records import MethodName
from optimus.planner.knowledge import LearnedKnowledge
from optimus.pursuit import Pursuit
from optimus.skills.practice import word_for
from optimus.skills.source import read_skill
from optimus.skills.tasks import Situation, Task
from optimus.skills.writer import Draft, Writer


class Method(Protocol):
    name: ClassVar[MethodName]

    def __call__(self, pursuit: Pursuit) -> None: ...


@dataclass(frozen=True)
class ByPlan:
    name: ClassVar[MethodName] = "plan"
    task: Task
    goal: Goal | None  # to hold in the end
    kit: Sequence[Goal]  # to get first
    teacher: LearnedKnowledge | None  # whose plans to follow

    def __call__(self, pursuit: Pursuit) -> None:
        if self.teacher:
            pursuit = replace(pursuit, knowledge=self.teacher, planner=self.teacher)
        if self.goal:
            for goal in (*self.kit, self.goal):
                pursuit.achieve(goal)
        elif self.task.kind == "free":
            raise SkillError("Only a backbone can write the code for a task that names no item.")
        else:
            self._do_chore(pursuit)

    def _do_chore(self, pursuit: Pursuit) -> None:
        avatar, is_storing = pursuit.performer.avatar, self.task.kind == "store"
        for goal in [Goal(avatar.game.tags["chests"][0])] if is_storing else self.task.goals:
            pursuit.achieve(goal)
        for goal in self.task.goals:
            for count in [goal.count] if is_storing else [1] * goal.count:
                step = Step(self.task.kind, max(goal.items, key=avatar.count), count)
                if setback := pursuit.performer.perform(step, ()):
                    raise StepFailedError(str(setback))


@dataclass(frozen=True)
class BySkill:
    name: ClassVar[MethodName] = "skill"
    skill: Skill
    goal: Goal

    def __call__(self, pursuit: Pursuit) -> None:
        pursuit.practice.follow(self.skill, self.goal)


@dataclass
class ByCode:
    name: ClassVar[MethodName] = "code"
    writer: Writer
    task: Task
    goal: Goal | None
    now: Situation
    advice: list[Step]
    last: Draft | None
    code: str = ""
    skill: Skill | None = None

    def __call__(self, pursuit: Pursuit) -> None:
        practice, performer, gain = pursuit.practice, pursuit.performer, self.task.gain
        self.code = self.writer.write(self.task, self.now, self.advice, self.last, performer.emit)
        word = word_for(gain, performer.avatar.game) if gain else ""
        # The critic will have verified the task's item, and not whatever the model claims.
        self.skill = read_skill(self.code, self.writer.backbone.name, word, f"{self.task.text.capitalize()}.")
        self.code = self.skill.source
        practice.follow(self.skill, self.goal, insists=False)
