"""What is kept of each iteration. The state of an exploration is whatever its iterations add up to."""

from collections.abc import Sequence
from typing import Literal

from optimus.core.events import Ending
from optimus.core.validation import Frozen
from optimus.skills.chronicle import Chronicle, Failure
from optimus.skills.tasks import Situation, Task

TIERS = "wooden", "stone", "iron", "diamond"
TOOLS = "pickaxe", "axe", "shovel", "hoe", "sword"

type MethodName = Literal["plan", "skill", "code"]  # the agent's own loop, a skill of the library, or new code


class Iteration(Frozen):
    """One try at a task."""

    number: int  # from 1
    task: Task
    round: int  # of this task, from 1
    method: MethodName
    code: str
    ending: Ending
    error: str
    feedback: tuple[str, ...]
    success: bool  # in the critic's eyes
    critique: str
    judge: str
    is_last: bool  # of this task
    lacking: str | None  # the block or animal that was being sought when it ended
    skills: dict[str, str]  # those offered to the library, and what it did with each
    found: tuple[str, ...]  # held for the first time
    answers: dict[str, str]  # new in the notebook
    life: int  # deaths so far
    ticks: int
    distance: float  # walked, in blocks
    seconds: float
    before: Situation  # the first round
    after: Situation

    @property
    def skills_added(self) -> list[str]:
        return [name for name, fate in self.skills.items() if fate in ("new", "replaced")]

    def enter_in(self, chronicle: Chronicle) -> None:
        chronicle.found |= dict.fromkeys(self.found, self.number)
        chronicle.seen |= dict.fromkeys(self.after.nearby)
        if self.success:
            chronicle.complete(self.task)
        elif self.is_last:
            at_hand = frozenset([*self.after.inventory, *self.after.nearby])
            chronicle.fail(Failure(self.task, self.lacking, self.after.position, at_hand))


class Summary(Frozen):
    iterations: int
    items: list[str]  # in the order found
    milestones: dict[str, int]  # item -> the iteration that first held it
    tiers: dict[str, int]  # the same, for the first tool of each material
    completed: list[str]  # tasks
    failed: list[str]
    skills: list[str]  # added to the library
    ticks: int
    distance: float
    deaths: int
    seconds: float

    @classmethod
    def of(cls, iterations: Sequence[Iteration]) -> Summary:
        found = {item: each.number for each in iterations for item in each.found}
        firsts = {tier: [found[item] for tool in TOOLS if (item := f"{tier}_{tool}") in found] for tier in TIERS}
        return cls(
            iterations=len(iterations),
            items=list(found),
            milestones=found,
            tiers={tier: min(numbers) for tier, numbers in firsts.items() if numbers},
            completed=[each.task.text for each in iterations if each.success],
            failed=[each.task.text for each in iterations if each.is_last and not each.success],
            skills=[name for each in iterations for name in each.skills_added],
            ticks=sum(each.ticks for each in iterations),
            distance=round(sum(each.distance for each in iterations), 1),
            deaths=sum(each.ending == "died" for each in iterations),
            seconds=round(sum(each.seconds for each in iterations), 1),
        )
