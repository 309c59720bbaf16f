"""What is kept of each attempt at an episode."""

import lzma
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from optimus.core.events import Acted, Ending, Event, Logged
from optimus.core.geometry import Point
from optimus.core.plain import to_json
from optimus.core.validation import Frozen
from optimus.evaluation.config import Conditions


class Attempt(Frozen):
    task: str
    seed: int

    @property
    def key(self) -> tuple[str, int]:
        return self.task, self.seed


class Result(Attempt):
    """An episode played to its end, won or lost."""

    success: bool
    ticks: int
    group: str
    ending: Ending
    cause: str | None  # of death, the step under way when time ran out, or why there is no plan
    conditions: Conditions
    world_seed: int
    position: Point  # at the end
    inventory: dict[str, int]
    ticks_by_step: dict[str, int]
    fallbacks: dict[str, int]
    failed_steps: dict[str, int]
    plans: dict[str, int]  # a backbone's, by how they fared against the graph
    tokens: dict[str, int]  # prompt and reply, and how many of both were cached
    verdicts: dict[str, int]
    seconds: float
    peak_memory_mb: float  # of the worker, since it started
    elapsed: float = 0  # seconds for which the evaluation had run by then, over all its sittings


class Fault(Attempt):
    """An attempt that broke down. It says nothing about the task, and is never scored."""

    error: str
    traceback: str | None = None


@dataclass
class Tape:
    """A listener that keeps enough of an episode to play it again and check that it went the same way."""

    actions: list[dict[str, Any]] = field(default_factory=list)
    events: list[Logged] = field(default_factory=list)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Acted):
            self.actions.append(dict(event.action))
        else:
            self.events.append(event)

    def packed(self) -> bytes:
        return lzma.compress(to_json(self).encode(), preset=3)

    @staticmethod
    def unpack(packed: bytes) -> Tape:
        return _tape_reader().validate_json(lzma.decompress(packed))


@cache
def _tape_reader() -> TypeAdapter[Tape]:
    """Building one takes longer than reading a tape."""
    return TypeAdapter(Tape)


@dataclass(frozen=True)
class Played:
    result: Result
    tape: bytes
    lesson: bytes | None = None  # a memory file that holds only what this episode taught
