import pytest

import optimus
from optimus.core.goal import Goal
from optimus.planner.checker import check_plan
from optimus.planner.task import parse_goal, parse_task
from optimus.recording.config import RunConfig
from optimus.worlds.catalogue import make_world

PIECES = "chestplate", "leggings", "helmet", "boots"


@pytest.mark.parametrize(
    ("text", "material", "count"),
    [
        ("diamond armor", "diamond", 1),
        ("Craft a full set of Diamond Armour!", "diamond", 1),
        ("two suits of gold armor", "golden", 2),
    ],
)
def test_armour_is_one_of_each_piece(any_game, text, material, count):
    first, *rest = (f"{material}_{piece}" for piece in PIECES)
    assert parse_goal(text, any_game) == Goal(first, count, besides=tuple(rest))


def test_one_item_reads_as_before(game):
    for text in "diamond horse armor", "a block of iron", "3 torches":
        assert parse_goal(text, game) == parse_task(text, game)


@pytest.mark.parametrize(("have", "diamonds"), [({}, 24), ({"diamond_boots": 1, "diamond": 3}, 17)])
def test_a_suit_takes_one_trip_for_what_it_lacks(game, have, diamonds):
    steps = optimus.Recipes().plan("diamond armor", have)
    assert [step.count for step in steps if step.item == "diamond"] == [diamonds]
    assert check_plan(steps, goal := parse_goal("diamond armor", game), game, have) is None
    assert check_plan(steps[:-1], goal, game, have) is not None


def test_the_agent_goes_on_until_it_has_every_piece():
    start = {"inventory": {"iron_ingot": 24, "crafting_table": 1}}
    episode = optimus.Agent(without=["experience"]).run("iron armor", make_world("overworld"), 1, options=start)
    assert (episode.success, episode.inventory) == (True, {f"iron_{piece}": 1 for piece in PIECES})
    assert RunConfig(task="iron armor").max_ticks == 4 * RunConfig(task="iron boots").max_ticks
