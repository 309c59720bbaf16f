from dataclasses import replace

import gymnasium
import pytest

from optimus.agent import Agent
from optimus.controller.perception import LearnedPerception
from optimus.memory.memory import Memory
from optimus.planner.knowledge import LearnedKnowledge
from optimus.skills.tasks import Situation
from optimus.training.labels import KINDS


@pytest.fixture(scope="session")
def knowledge(game):
    return LearnedKnowledge(game, sources=KINDS)


@pytest.fixture(scope="session")
def situation():
    meadow = Situation(
        {}, {}, "air", (), 0, (0, 70, 0), 20, 20, "outdoors", True, ("grass_block", "oak_log"), (), (), 0
    )
    return lambda **facts: replace(meadow, **{"slots_used": len(facts.get("inventory", ()))} | facts)


@pytest.fixture(scope="session")
def env():
    return gymnasium.make("optimus/Overworld-v0")


@pytest.fixture(scope="session")
def _perception():
    return LearnedPerception.load()


@pytest.fixture
def agent(tmp_path, _perception):
    """With an empty memory that learns."""
    with Memory.open(tmp_path / "memory") as memory:
        yield Agent(memory=memory, without=["experience"], perception=_perception)
