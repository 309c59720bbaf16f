"""The parts that the ablations of Optimus-1 and Voyager leave out."""

from collections.abc import Collection
from typing import Literal, get_args

from optimus.core.errors import InputError
from optimus.core.experience import Verdict

# Without "successes" the pool gives failures only, and the other way about.
type Ablation = Literal["knowledge", "experience", "reflection", "successes", "failures", "skills"]
ABLATIONS: tuple[Ablation, ...] = get_args(Ablation.__value__)


def checked(names: Collection[str]) -> frozenset[Ablation]:
    if isinstance(names, str) or not set(names) <= set(ABLATIONS):
        raise InputError(f"without takes a list from {', '.join(ABLATIONS)}, not {names!r}.")
    return frozenset(name for name in ABLATIONS if name in names)


def retrievable(without: Collection[Ablation]) -> tuple[Verdict, ...]:
    """The verdicts whose cases the pool may give."""
    kinds: dict[Verdict, Ablation] = {"complete": "successes", "continue": "successes", "replan": "failures"}
    return () if "experience" in without else tuple(verdict for verdict, kind in kinds.items() if kind not in without)
