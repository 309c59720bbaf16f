"""What an episode leaves behind: clips with their verdicts, the plan, and what the world confirmed or refuted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from optimus.core.goal import Goal, Step
from optimus.core.skill import SkillRun

if TYPE_CHECKING:  # or `optimus --help` would wait for it
    import numpy as np
    from numpy.typing import NDArray

type Frame = NDArray[np.uint8]  # (height, width, 3), RGB
type Verdict = Literal["complete", "continue", "replan"]
type Predicament = Literal["in_water", "trapped", "wrong_place", "wrong_depth", "missing_tool"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict.__value__)
PREDICAMENTS: tuple[Predicament, ...] = get_args(Predicament.__value__)


class Signs(NamedTuple):
    """How a sub-goal is going, by the inventory and the body alone. Each runs from 0 to 1."""

    done: float = 0  # 1 once the whole count is gained, and at most 0.5 before
    overdue: float = 0  # the wait since the last gain, against what is usual for the sub-goal
    wet: float = 0  # the share of the clip spent swimming
    still: float = 0  # 1 for a clip that ends where it began
    astray: float = 0  # how far above or below the level of what is sought
    unequipped: float = 0  # 1 without the tool that the sub-goal needs


@dataclass(frozen=True, eq=False)
class Clip:
    """Up to 16 frames of work on one sub-goal, oldest first, with the state of things at the last."""

    frames: tuple[Frame, ...]
    sub_goal: str  # action and item, as in "mine oak_log"
    signs: Signs = field(default_factory=Signs)
    task: str = ""
    surroundings: str = ""  # in words, as in "underground at height 12, among stone and lava"
    inventory: Mapping[str, int] = field(default_factory=dict)
    plan: tuple[str, ...] = ()  # the steps left, this one first


@dataclass(frozen=True, slots=True)
class Opinion:
    verdict: Verdict
    predicament: Predicament | None = None  # only with "replan"


@dataclass(frozen=True, slots=True)
class Case:
    """A clip, and what hindsight says of it. Those with the verdict "replan" are the failures."""

    clip: Clip
    opinion: Opinion
    achieved: bool  # whether the sub-goal was, in the end


@dataclass(frozen=True, slots=True)
class Match:
    """A stored case that resembles a clip."""

    id: int
    opinion: Opinion
    distance: float  # squared, over frames and signs together


@dataclass(frozen=True, slots=True)
class PastPlan:
    task: str
    goal: Goal
    steps: tuple[Step, ...]
    success: bool
    ticks: int
    surroundings: str = ""
    inventory: Mapping[str, int] = field(default_factory=dict)  # at the start


@dataclass(frozen=True, slots=True)
class Evidence:
    """One try at gaining an item, as the inventory showed it."""

    action: str
    item: str
    count: int  # gained; 0 when the world refused
    inputs: Mapping[str, int] = field(default_factory=dict)  # used up; after a refusal, all that was on offer
    station: str | None = None
    source: str | None = None
    tool: str | None = None
    ticks: int = 0
    height: int | None = None


@dataclass(frozen=True, slots=True)
class Lesson:
    """All that one episode adds to a memory."""

    game: str
    cases: tuple[Case, ...] = ()
    plans: tuple[PastPlan, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    skill_runs: tuple[SkillRun, ...] = ()
