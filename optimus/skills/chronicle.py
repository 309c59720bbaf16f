"""What an exploration has done so far: all that a curriculum goes by, besides the situation."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from optimus.core.geometry import Cell
from optimus.skills.tasks import Situation, Task

FAR = 200  # blocks: in country so far off, a search may well go differently


@dataclass(frozen=True)
class Failure:
    task: Task
    lacking: str | None  # the block or animal that was being sought
    position: Cell
    at_hand: frozenset[str]  # what was held or in sight


@dataclass
class Chronicle:
    completed: list[Task] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)  # a later success strikes a task off
    found: dict[str, int] = field(default_factory=dict)  # item -> the iteration that first held it
    seen: dict[str, None] = field(default_factory=dict)  # blocks, plants and animals
    tasks: list[Task] = field(default_factory=list)  # all that are over, however they ended

    @property
    def progress(self) -> int:
        return len({task.text for task in self.completed})

    def complete(self, task: Task) -> None:
        self.tasks.append(task)
        self.completed.append(task)
        self.failures = [failure for failure in self.failures if not _is_same(failure.task, task)]

    def fail(self, failure: Failure) -> None:
        self.tasks.append(failure.task)
        self.failures.append(failure)

    def bars(self, task: Task, sources: Collection[str], means: Collection[str], now: Situation) -> bool:
        """Whether the task, or the search for one of its `sources`, has failed, with nothing changed since.

        A change is to be far from there, or to have at hand one of the `means` to it that was missing at every try.
        """
        own = [failure for failure in self.failures if _is_same(failure.task, task)]
        searches = (([f for f in self.failures if f.lacking == source], [source]) for source in sources)
        return any(_still_stands(*each, now) for each in ((own, means), *searches))


def _is_same(one: Task, other: Task) -> bool:
    if one.kind == other.kind == "gain":
        return one.goals[0].item == other.goals[0].item
    return one.text == other.text


def _still_stands(failures: list[Failure], means: Iterable[str], now: Situation) -> bool:
    if not failures:
        return False
    new = {*now.inventory, *now.nearby}.difference(*(failure.at_hand for failure in failures))
    is_elsewhere = all(math.dist(failure.position, now.position) > FAR * len(failures) for failure in failures)
    return new.isdisjoint(means) and not is_elsewhere
