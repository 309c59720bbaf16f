"""The CLIP filter: does a clip look like work on its sub-goal?"""

import numpy as np

from optimus.core.experience import Case
from optimus.memory.embedding import Embedder, Vector

OTHERS = "mine oak_log", "mine dirt", "mine cobblestone", "mine iron_ore", "smelt iron_ingot"
THRESHOLD = -0.03


def is_worth_keeping(case: Case, vector: Vector, embedder: Embedder) -> bool:
    """Failures always are: being at sea looks nothing like the sub-goal, which is the point of keeping it."""
    return case.opinion.verdict == "replan" or relevance(case.clip.sub_goal, vector, embedder) >= THRESHOLD


def relevance(sub_goal: str, vector: Vector, embedder: Embedder) -> float:
    own, *others = (embedder.encoder.text(f"Minecraft: {name.replace('_', ' ')}") for name in (sub_goal, *OTHERS))
    return float((own - np.mean(others, axis=0)) @ vector)
