"""What the agent does in Luanti and nowhere else."""

import pytest

from optimus import Agent
from optimus.core.events import Started
from optimus.core.goal import Goal

GROUND = 100


@pytest.fixture
def field(launch):
    """Plays for a goal on a lawn in the sky, with blocks set on it by their offsets from the start."""

    def play(goal, boxes, max_ticks, **inventory):
        env, agent = launch(), Agent("luanti", without=["reflection"])
        env.reset(seed=1, options={"inventory": inventory})
        stage = env.unwrapped.stage
        stage.move_to((0.5, GROUND + 1, 0.5), 0, 0)
        stage.fill((-12, GROUND - 2, -12), (12, GROUND, 12), "dirt_with_grass")
        for (x, y, z), (i, j, k), block in boxes:
            stage.fill((x, GROUND + y, z), (i, GROUND + j, k), block)
        life = agent.inhabit(env, stage.move_to((0.5, GROUND + 1, 0.5), 0, 0))
        return agent.attempt(life, Started(0, goal, Goal(goal), max_ticks))

    return play


def test_with_no_tree_a_bush_gives_wood(field, monkeypatch):
    monkeypatch.setattr("optimus.controller.bushes.PATIENCE", 0)
    bush = ((-1, 1, 3), (1, 2, 5), "bush_leaves"), ((0, 1, 4), (0, 1, 4), "bush_stem")
    assert field("stick", bush, 1500).success


def test_it_walks_on_snow_to_a_pine(field):
    scene = (
        ((-8, 1, 2), (8, 1, 9), "snow"),
        ((-2, 5, 4), (2, 6, 8), "pine_needles"),
        ((0, 1, 6), (0, 5, 6), "pine_tree"),
    )
    assert field("stick", scene, 1000).success


def test_it_smelts_steel_in_the_games_own_furnace(field):
    assert field("pick_steel", (), 600, iron_lump=3, cobble=8, coal_lump=1, stick=2).inventory["pick_steel"] == 1
