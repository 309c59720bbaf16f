"""Tasks that are set from outside: a teacher's among the agent's own, or a given few and nothing else."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from optimus.core.events import Listener
from optimus.core.goal import Goal
from optimus.memory.library import Library
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError
from optimus.skills.chronicle import Chronicle
from optimus.skills.curriculum import Curriculum, Prospects
from optimus.skills.novelty import Novelty
from optimus.skills.practice import fitting
from optimus.skills.tasks import Situation, Task

TEACHER = "teacher"
LESSON_EVERY = 16  # tasks: Optimus-1 sets ten for every 150 of free exploration


@dataclass(frozen=True)
class Teacher:
    """Sets tasks that lie beyond the pupil's frontier. They are played by plans from the teacher's own `knowledge`."""

    pupil: Curriculum
    tasks: Sequence[Task]
    knowledge: LearnedKnowledge

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        lessons = sum(task.by == TEACHER for task in past.tasks)
        is_due = len(past.tasks) > lessons * LESSON_EVERY
        return (is_due and self._lesson(now, past)) or self.pupil.propose(now, past, emit) or self._lesson(now, past)

    def _lesson(self, now: Situation, past: Chronicle) -> Task | None:
        near = Novelty(self.knowledge.rules, self.knowledge.planner.prices, past.found).frontier()
        done, prospects = {task.goals for task in past.completed}, Prospects(self.knowledge, now, past)
        new = [task for task in self.tasks if task.goals[0].item not in past.found and task.goals not in done]
        new.sort(key=lambda task: task.goals[0].item in near)
        return next((task for task in new if prospects.ticks(task) is not None), None)


@dataclass(frozen=True)
class Assignment:
    """Each task until it is done. If `split`, one that no skill fits is set a step of its plan at a time."""

    tasks: Sequence[Task]
    knowledge: LearnedKnowledge
    split: bool
    library: Library | None

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        task = next((task for task in self.tasks if task not in past.completed), None)
        if task and task.gain and self.split and not self._has_skill(task.gain, past):
            with suppress(NoRouteError):  # a backbone may know a way that the agent's graph lacks
                step, *later = Prospects(self.knowledge, now, past).steps(task.gain)
                if later:
                    return Task.to_get(Goal(step.item, step.count, step.alternatives), "plan")
        return task

    def _has_skill(self, goal: Goal, past: Chronicle) -> bool:
        return bool(self.library and not past.failures and fitting(self.library, goal, self.knowledge.rules))
