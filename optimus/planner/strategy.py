"""What the loop asks of whatever plans for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from optimus.core.events import Listener
from optimus.core.experience import Frame
from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.memory.graph import KnowledgeGraph


@dataclass(frozen=True)
class Brief:
    task: str
    goal: Goal
    have: Mapping[str, int] = field(default_factory=dict)
    uses_left: Mapping[str, int] = field(default_factory=dict)
    frame: Frame | None = None
    tick: int = 0
    rest: Sequence[Step] = ()  # of the last plan, if all has gone as it said
    setback: str | None = None  # otherwise, what went wrong


class Strategy(Protocol):
    def plan(self, brief: Brief, emit: Listener) -> list[Step]:
        """At least one step towards a goal that is not yet met. Called after every step. May raise `NoRouteError`."""


class Knowledge(Protocol):
    """The recipe graph as it is believed just now. Play may change it between two calls."""

    @property
    def rules(self) -> Game: ...

    @property
    def graph(self) -> KnowledgeGraph: ...

    def plan(self, brief: Brief, emit: Listener) -> list[Step]:
        """The graph's own plan."""
