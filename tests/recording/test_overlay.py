import numpy as np
import pytest

from optimus.core.goal import Step
from optimus.recording.overlay import annotate
from optimus.recording.progress import Progress

BLANK = np.full((360, 640, 3), 128, np.uint8)


@pytest.fixture
def draw(config):
    env = config.make_env()

    def run(task="a task", item="dirt", tick=0, life=20, inventory=None):
        observation, _ = env.reset(seed=0, options={"inventory": inventory or {}})
        observation["life_stats"]["life"][0] = life
        return annotate(BLANK, Progress(task, ahead=(Step("mine", item, 1),)), observation, tick, 3)

    return run


@pytest.mark.parametrize(
    ("change", "corner"),
    [
        ({"task": "日本語\n" + "long " * 100}, np.s_[:70, :440]),
        ({"item": "sand"}, np.s_[:70, :320]),
        ({"tick": 20}, np.s_[:40, 420:]),
        ({"life": 19}, np.s_[:40, 420:]),
        ({"inventory": {"stick": 2}}, np.s_[320:, :320]),
    ],
)
def test_each_fact_is_drawn_in_its_own_corner(draw, change, corner):
    changed = (draw(**change) != draw()).any(-1)
    assert changed.sum() == changed[corner].sum() > 0


def test_a_full_inventory_leaves_the_middle_to_the_crosshair(draw, game):
    middle = draw(inventory=dict.fromkeys(list(game.items)[1:37], 1))[80:195] != 128
    rows, columns = middle.any(-1).nonzero()
    assert (rows.mean() + 80, columns.mean()) == (179.5, 319.5)
