"""The CLIP filter: does a clip look like work on its sub-goal, rather than on another?"""

import tomllib
from fnmatch import fnmatchcase
from functools import cache
from importlib import resources
from typing import NamedTuple

from optimus.core.experience import Case
from optimus.memory.embedding import Embedder, Vector

THRESHOLD = 0.62  # keeps 98% of true pairs: benchmarks/clip_filter.py --seeds 0-7 --calibrate


class Kind(NamedTuple):
    scene: str
    like: str
    sub_goals: list[str]  # patterns


@cache
def kinds() -> dict[str, Kind]:
    tables = tomllib.loads((resources.files("optimus") / "data/memory/scenes.toml").read_text())
    return {name: Kind(**table) for name, table in tables.items()}


def kind_of(sub_goal: str) -> str | None:
    matching = (name for name, kind in kinds().items() for like in kind.sub_goals if fnmatchcase(sub_goal, like))
    return next(matching, None)


def is_worth_keeping(case: Case, vector: Vector, embedder: Embedder) -> bool:
    """Failures always are: being at sea looks nothing like the sub-goal, which is the point of keeping it."""
    return case.opinion.verdict == "replan" or relevance(case.clip.sub_goal, vector, embedder) >= THRESHOLD


def relevance(sub_goal: str, vector: Vector, embedder: Embedder) -> float:
    """From 0, if every other kind of work matches the clip better, to 1, if none does. Raw cosines hardly differ."""
    if (own := kind_of(sub_goal)) is None:
        return 1
    cosines = {}
    for name, kind in kinds().items():
        words = (sub_goal if name == own else kind.like).replace("_", " ")
        cosines[name] = float(embedder.encoder().text(f"Minecraft, {words}: {kind.scene}") @ vector)
    worst, best = min(cosines.values()), max(cosines.values())
    return (cosines[own] - worst) / (best - worst) if best > worst else 1
