"""What the loop reports as it goes. The terminal, the log and the video all listen to these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from optimus.core.contract import Action, Observation
from optimus.core.experience import Match, Opinion
from optimus.core.geometry import Point
from optimus.core.goal import Goal, Step

type Ending = Literal["achieved", "died", "out_of_time", "no_plan", "unmet", "interrupted"]
type Standing = Literal["valid", "valid_after_feedback", "repaired", "invalid", "unchecked"]


@dataclass(frozen=True, slots=True)
class Started:
    tick: int
    task: str
    goal: Goal | None  # None for a task that is not about gaining items
    max_ticks: int  # the tick at which time runs out


@dataclass(frozen=True, slots=True)
class Planned:
    """A plan that differs from what was left of the last one."""

    tick: int
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Consulted:
    """One exchange with a backbone."""

    tick: int
    purpose: str
    prompt: str
    images: int
    reply: str
    prompt_tokens: int
    reply_tokens: int
    cached: bool


@dataclass(frozen=True, slots=True)
class PlanChecked:
    """How a backbone's plan fared against the graph."""

    tick: int
    standing: Standing
    faults: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reflected:
    tick: int
    sub_goal: str
    opinion: Opinion
    judge: str  # "cases" or a backbone's name
    matches: tuple[Match, ...]


@dataclass(frozen=True, slots=True)
class StepStarted:
    tick: int
    step: Step
    position: Point


@dataclass(frozen=True, slots=True)
class StepEnded:
    tick: int
    step: Step
    failure: str | None  # why it was given up
    inventory: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class SkillStarted:
    tick: int
    name: str
    author: str


@dataclass(frozen=True, slots=True)
class Said:
    """A line that a skill printed."""

    tick: int
    text: str


@dataclass(frozen=True, slots=True)
class SkillEnded:
    tick: int
    name: str
    failure: str | None


@dataclass(frozen=True, slots=True)
class FellBack:
    """Something did not go as predicted, and a second choice was taken."""

    tick: int
    reason: str


@dataclass(frozen=True, slots=True)
class Acted:
    tick: int  # after the action
    action: Action
    observation: Observation


@dataclass(frozen=True, slots=True)
class Episode:
    """The last event, and the result of a run."""

    ticks: int
    item: str
    success: bool
    ending: Ending
    detail: str | None  # the cause of death, what was missing, a skill's error, or the step under way
    seconds: float
    inventory: Mapping[str, int]


type Logged = (
    Started
    | Planned
    | Consulted
    | PlanChecked
    | Reflected
    | StepStarted
    | StepEnded
    | SkillStarted
    | Said
    | SkillEnded
    | FellBack
    | Episode
)
type Event = Logged | Acted
type Listener = Callable[[Event], None]
