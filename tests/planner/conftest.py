from functools import cache

import pytest

from optimus.memory.graph import KnowledgeGraph
from optimus.planner.planner import Planner

TOOLS = ("shovel", "pickaxe", "axe", "hoe", "sword")
ARMOUR = ("helmet", "chestplate", "leggings", "boots")
OTHERS = """
    stick crafting_table chest bowl ladder charcoal smoker furnace torch iron_bars iron_nugget bucket hopper rail shears
    smithing_table tripwire_hook chain blast_furnace stonecutter gold_ingot diamond jukebox piston redstone_torch
    activator_rail compass dropper note_block shield
"""


@pytest.fixture(scope="session")
def benchmark_items():
    """The 67 items of the Optimus-1 benchmark."""
    tools = [f"{tier}_{tool}" for tier in ("wooden", "stone", "iron", "golden", "diamond") for tool in TOOLS]
    armour = [f"{tier}_{piece}" for tier in ("iron", "golden", "diamond") for piece in ARMOUR]
    return [*tools, *armour, *OTHERS.split()]


@pytest.fixture(scope="session")
def planner_of():
    return cache(lambda game, sources=None: Planner(KnowledgeGraph.of(game), sources))


@pytest.fixture(scope="session")
def planner(planner_of, game):
    return planner_of(game)
