import pytest

from optimus.core.errors import InputError
from optimus.core.goal import Goal
from optimus.core.rules import load_game
from optimus.planner.task import parse_item, parse_task


@pytest.mark.parametrize(
    ("text", "item", "count"),
    [
        ("Craft a iron pickaxe", "iron_pickaxe", 1),
        ("3 torches", "torch", 3),
        ("minecraft:gold_ingot", "gold_ingot", 1),
        ("Dig down and mine a diamond", "diamond", 1),
        ("Smelt and craft a gold ingot.", "gold_ingot", 1),
        ("please make me two gold pickaxes!", "golden_pickaxe", 2),
        ("wood axe, please", "wooden_axe", 1),
        ("a pair of diamond boots", "diamond_boots", 1),
        ("iron chest plate", "iron_chestplate", 1),
        ("twenty-one bookshelves", "bookshelf", 21),
        ("a dozen cookies", "cookie", 12),
        ("two hundred compasses", "compass", 200),
        ("2 stacks of ender pearls", "ender_pearl", 32),
        ("1,000 rails", "rail", 1000),
        ("torch x16", "torch", 16),
        ("16x torch", "torch", 16),
        ("3 blocks of iron", "iron_block", 3),
        ("one oak plank", "oak_planks", 1),
        ("brick", "brick", 1),
        ("bricks", "bricks", 1),
        ("cut sandstone", "cut_sandstone", 1),
        ("jack o'lantern", "jack_o_lantern", 1),
        ("mine iron ore", "iron_ore", 1),
        ("mine 8 stone", "cobblestone", 8),
        ("mine coal ore", "coal", 1),
        ("mine gravel", "gravel", 1),
        ("smelt 3 iron ore", "iron_ingot", 3),
        ("smelt stone", "stone", 1),
        ("Could you craft a \u201ciron pickaxe\u201d?", "iron_pickaxe", 1),
        ("I\u2019d like a jack o\u2019lantern", "jack_o_lantern", 1),
        ("\ufeff\uff13\u00a0torches\u200b", "torch", 3),
        ("a torch \u00d73", "torch", 3),
        ("Craft: torch x 3", "torch", 3),
        ("minecraft:torch 3", "torch", 3),
        ("torch=3", "torch", 3),
        ("music disc 13", "music_disc_13", 1),
        ("music disc 13 x2", "music_disc_13", 2),
        ("2 stacks sticks", "stick", 128),
        ("one thousand two hundred and twenty\u2013one sticks", "stick", 1221),
    ],
)
def test_tasks_are_read_as_typed(game, text, item, count):
    assert parse_task(text, game) == Goal(item, count)


def test_every_id_is_read_as_itself(any_game):
    assert [item for item in any_game.items if parse_task(item, any_game).item != item] == []


def test_every_benchmark_item_is_read_in_a_sentence(game, benchmark_items):
    for item in benchmark_items:
        spoken = item.replace("_", " ").replace("golden", "gold").replace("wooden", "wood")
        plural = spoken + ("es" if spoken.endswith(("ss", "ch")) else "" if spoken.endswith("s") else "s")
        assert parse_task(f"Craft a {spoken.title()}", game) == Goal(item)
        assert parse_task(f"get three {plural}", game) == Goal(item, 3)


@pytest.mark.parametrize(
    ("text", "tag"), [("Chop a tree", "logs"), ("4 logs", "logs"), ("get wood", "logs"), ("wood planks", "planks")]
)
def test_a_generic_word_accepts_any_species(any_game, text, tag):
    goal = parse_task(text, any_game)
    assert (goal.item, *goal.alternatives) == any_game.tags[tag]


def test_names_follow_the_version():
    assert parse_item("log", load_game("1.11.2")) == "log"
    assert parse_task("note block", load_game("1.11.2")) == Goal("noteblock")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("iron pikaxe", "Did you mean iron_pickaxe"),
        ("a pickaxe", "Did you mean .*stone_pickaxe"),
        ("do not craft a torch", "no item called"),
        ("a stick and a torch", "no item called"),
        ("3 4 torches", "no item called"),
        ("2 torches x3", "no item called"),
        ("two hundred five hundred torches", "no item called"),
        ("", "No item is named"),
        ("craft 3", "No item is named"),
        ("0 torches", "from 1 to"),
        ("-3 torches", "from 1 to"),
        ("9999999 torches", "from 1 to"),
        ("1.5 torches", "whole number"),
        ("9" * 5000 + " torches", "longer than"),
    ],
)
def test_what_is_not_understood_is_refused(game, text, message):
    with pytest.raises(InputError, match=message):
        parse_task(text, game)


def test_one_item_cannot_be_generic(game):
    with pytest.raises(InputError, match="could be oak_log, spruce_log"):
        parse_item("logs", game)
