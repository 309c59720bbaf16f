"""Tasks in groups, each with its budget and its start."""

import difflib
from collections.abc import Collection
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from optimus.core.errors import InputError


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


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
        if lacking := next((name for name in tasks if name in self.not_applicable), None):
            raise InputError(f"The task {lacking} is not applicable. {self.not_applicable[lacking]}")
        self._check_known("group", groups, self.groups)
        self._check_known("task", tasks, [task.name for task in self.tasks])
        chosen = tuple(task for task in self.tasks if task.group in groups or task.name in tasks)
        whole = all(task in chosen for task in self.tasks if task.group in self.overall)
        return self.model_copy(update={"tasks": chosen, "overall": self.overall if whole else (), "not_applicable": {}})

    def _check_known(self, kind: str, names: Collection[str], known: Collection[str]) -> None:
        for name in names:
            if name not in known:
                choices = difflib.get_close_matches(name, known) or known
                raise InputError(f"The suite {self.name} has no {kind} {name!r}. Try {', '.join(choices)}.")
