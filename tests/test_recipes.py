import doctest
from pathlib import Path

import pytest

import optimus
from optimus.core.errors import InputError
from optimus.planner.planner import NoRouteError


@pytest.fixture(scope="module")
def recipes():
    return optimus.Recipes()


def test_the_manual_shows_what_it_answers():
    failed, attempted = doctest.testfile(str(Path(__file__).parents[1] / "docs" / "api.md"), module_relative=False)
    assert (failed, bool(attempted)) == (0, True)


def test_items_go_by_a_players_words(recipes):
    assert {way.action for way in recipes.sources("Iron Ingot")} == {"craft", "smelt"}
    assert {way.item: role for way, role in recipes.uses("iron pickaxe").items()}["diamond"] == "tool"
    assert recipes.craftable({"coal": 3, "sticks": 1, "minecraft:stick": 1}) == {"torch": 8}


def test_materials_count_tools_and_spare_what_is_held(recipes):
    assert recipes.materials("an iron pickaxe")["cobblestone"] == 11
    assert recipes.materials("a bucket", {"iron ingot": 2, "iron block": 1, "crafting table": 1}) == {}


def test_another_game_has_its_own_names():
    assert optimus.Recipes("1.11.2").materials("a stick") == {"log": 1}


def test_what_cannot_be_answered_says_why(recipes):
    with pytest.raises(InputError, match="Did you mean diamond"):
        recipes.uses("dimond")
    with pytest.raises(NoRouteError):
        recipes.plan("elytra")


@pytest.mark.parametrize("count", [-1, 1.5, "2", None])
def test_a_count_is_a_whole_number(recipes, count):
    with pytest.raises(InputError, match="count of stick"):
        recipes.craftable({"stick": count})
