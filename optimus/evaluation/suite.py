"""Tasks in groups, each with its budget and its start."""

import difflib
from collections.abc import Collection
from typing import Any, Self

from pydantic import Field

from optimus.core.errors import InputError
from optimus.core.validation import Frozen


class Task(Frozen):
    name: str
    group: str
    goal: str  # in words, as the agent is given it
    max_ticks: int
    start: dict[str, Any]  # the options of the world's `reset`


class Suite(Frozen):
    name: str
    tasks: tuple[Task, ...]
    overall: tuple[str, ...] = ()  # the groups whose mean is the headline figure
    not_applicable: dict[str, str] = Field(default_factory=dict)  # the tasks that the world cannot set, and why

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(task.group for task in self.tasks))

    def select(self, groups: Collection[str] = (), tasks: Collection[str] = ()) -> Self:
        """These groups and these tasks, or everything if none is named. A part of the overall groups has no overall."""
        if not groups and not tasks:
            return self
        groups = [self._meant("group", name, self.groups) for name in groups]
        tasks = [self.task_name(name) for name in tasks]
        chosen = tuple(task for task in self.tasks if task.group in groups or task.name in tasks)
        whole = all(task in chosen for task in self.tasks if task.group in self.overall)
        return self.model_copy(update={"tasks": chosen, "overall": self.overall if whole else (), "not_applicable": {}})

    def task_name(self, typed: str) -> str:
        """As the suite spells it: "Iron pickaxe" is iron_pickaxe."""
        name = self._meant("task", typed, [*(task.name for task in self.tasks), *self.not_applicable])
        if name in self.not_applicable:
            raise InputError(f"The task {name} is not applicable. {self.not_applicable[name]}")
        return name

    def _meant(self, kind: str, typed: str, known: Collection[str]) -> str:
        alike = [typed] if typed in known else [name for name in known if _words(name) == _words(typed)]
        if len(alike) != 1:
            choices = alike or difflib.get_close_matches(typed, known) or known
            raise InputError(f"The suite {self.name} has no {kind} {typed!r}. Try {', '.join(choices)}.")
        return alike[0]


def _words(name: str) -> list[str]:
    return name.casefold().replace("_", " ").replace("-", " ").split()
