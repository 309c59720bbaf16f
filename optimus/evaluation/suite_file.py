"""Reads a suite from TOML. Whatever is wrong is refused here, by the name of its field, before anything is played."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from optimus.core.errors import InputError
from optimus.core.files import explaining
from optimus.core.rules import EMBEDDED_WORLD
from optimus.core.validation import Frozen, validated
from optimus.evaluation.suite import Suite, Task
from optimus.evaluation.translation import translated
from optimus.planner.task import parse_goal
from optimus.worlds.catalogue import check_start, game_of, own_task
from optimus.worlds.overworld.options import Start

BUILT_IN = Path(__file__).parents[1] / "data" / "suites"
MOST_BYTES = 1_000_000

Name = Annotated[str, StringConstraints(pattern=r"^[^\p{Cc}]+$", max_length=200)]


class _Terms(Frozen):
    """What a group sets for all its tasks, and a task may set for itself."""

    max_ticks: int | None = Field(None, gt=0, strict=True)
    biome: str | None = None
    hollow: str | None = None
    expanse: int | None = Field(None, strict=True)
    position: tuple[float, float, float] | None = None
    inventory: dict[str, Annotated[int, Field(strict=True)]] | None = None
    uses_left: dict[str, Annotated[int, Field(strict=True)]] | None = None

    def start(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(Start.model_fields), exclude_none=True)


class _Entry(_Terms):
    goal: Name
    name: Name | None = None


class _Group(_Terms):
    tasks: list[Annotated[_Entry, BeforeValidator(lambda entry: {"goal": entry} if isinstance(entry, str) else entry)]]


class _File(Frozen):
    written_for: Literal["overworld"] | None = None  # None is for whichever world it is played in
    overall: tuple[str, ...] = ()
    groups: dict[Name, _Group] = Field(min_length=1)


def load_suite(source: str | Path, world: str = EMBEDDED_WORLD) -> Suite:
    """A built-in suite by its name, or the file at a path."""
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = built_in.get(str(source), Path(source))
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        hint = f"Give a TOML file or one of: {', '.join(built_in)}"
        raise InputError(f"Cannot read the suite {source}: {error.strerror}. {hint}.") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"The suite {source} has more than {MOST_BYTES:,} bytes.")
    with explaining(f"The suite {source} is not TOML in UTF-8"):
        table = tomllib.loads(content.decode("utf-8-sig"))
    with _within(source):
        file = validated(_File, table)
        for group in file.overall:
            if group not in file.groups:
                raise InputError(f"overall: there is no group {group!r}")
        home = file.written_for or world
        suite = Suite(name=path.stem, tasks=_tasks(file, home), overall=tuple(dict.fromkeys(file.overall)))
    return suite if home == world else translated(suite, world)


def _tasks(file: _File, world: str) -> tuple[Task, ...]:
    tasks: dict[str, Task] = {}
    for group_name, group in file.groups.items():
        with _within(f"groups.{group_name}"):
            check_start(world, group.start())
            if not group.tasks:
                raise InputError("tasks: the list is empty")
        for index, entry in enumerate(group.tasks):
            with _within(f"groups.{group_name}.tasks.{index}"):
                task = _task(entry, group_name, group, world)
                if tasks.setdefault(task.name, task) is not task:
                    raise InputError(f"name: an earlier task is called {task.name!r} too; give this one another")
    return tuple(tasks.values())


def _task(entry: _Entry, group_name: str, group: _Group, world: str) -> Task:
    if (max_ticks := entry.max_ticks or group.max_ticks) is None:
        raise InputError("max_ticks: give a budget here or for the group")
    start = group.start()
    if entry.biome or entry.position:  # two ways to say where, so either replaces both
        start = {key: value for key, value in start.items() if key in ("inventory", "uses_left")}
    start |= entry.start() | own_task(world, entry.goal)
    check_start(world, start)
    if "task" not in start:
        with _within("goal"):
            parse_goal(entry.goal, game_of(world))
    return Task(name=entry.name or entry.goal, group=group_name, goal=entry.goal, max_ticks=max_ticks, start=start)


@contextmanager
def _within(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
