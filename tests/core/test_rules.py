import math

import pytest

from optimus.core.errors import InputError
from optimus.core.game import Drop, Ingredient
from optimus.core.rules import load_game
from optimus.core.tables import Names


@pytest.mark.parametrize(
    ("block", "tool", "ticks", "drops"),
    [
        ("oak_log", None, 60, True),
        ("oak_log", "wooden_axe", 30, True),
        ("oak_log", "stone_axe", 15, True),
        ("dirt", None, 15, True),
        ("dirt", "wooden_shovel", 8, True),
        ("oak_leaves", None, 6, True),
        ("stone", None, 150, False),
        ("stone", "wooden_pickaxe", 23, True),
        ("stone", "stone_pickaxe", 12, True),
        ("stone", "iron_pickaxe", 8, True),
        ("stone", "diamond_pickaxe", 6, True),
        ("iron_ore", "wooden_pickaxe", 150, False),
        ("iron_ore", "stone_pickaxe", 23, True),
        ("iron_ore", "iron_pickaxe", 15, True),
        ("diamond_ore", "stone_pickaxe", 75, False),
        ("diamond_ore", "iron_pickaxe", 15, True),
        ("obsidian", "diamond_pickaxe", 188, True),
        ("crafting_table", None, 75, True),
        ("furnace", "stone_pickaxe", 27, True),
        ("bedrock", "diamond_pickaxe", math.inf, False),
        ("water", None, math.inf, False),
        ("lava", None, math.inf, False),
    ],
)
def test_dig_times(game, block, tool, ticks, drops):
    assert game.dig_ticks(block, tool) == ticks
    assert bool(game.blocks[block].drops_to(tool)) == drops


@pytest.mark.parametrize(
    ("block", "tool", "drops"),
    [
        ("stone", "wooden_pickaxe", [Drop("cobblestone")]),
        ("coal_ore", "wooden_pickaxe", [Drop("coal")]),
        ("redstone_ore", "iron_pickaxe", [Drop("redstone", 4, 5)]),
        ("lapis_ore", "stone_pickaxe", [Drop("lapis_lazuli", 4, 9)]),
        ("gravel", None, [Drop("flint", chance=0.1, otherwise="gravel")]),
        ("grass", None, [Drop("wheat_seeds", chance=0.125)]),
        ("birch_leaves", None, [Drop("birch_sapling", chance=0.05), Drop("stick", 1, 2, 0.02)]),
        ("birch_leaves", "shears", [Drop("birch_leaves")]),
        ("clay", None, [Drop("clay_ball", 4, 4)]),
        ("oak_slab", None, [Drop("oak_slab")]),
        ("glass", None, []),
    ],
)
def test_drops(game, block, tool, drops):
    assert list(game.blocks[block].drops_to(tool)) == drops


def test_durability_and_fuel(any_game):
    uses = [any_game.items[f"{tier}_pickaxe"].durability for tier in ("wooden", "stone", "iron", "golden", "diamond")]
    assert uses == [59, 131, 250, 32, 1561]
    fuels = ["coal", any_game.tags["logs"][0], any_game.tags["planks"][0], "stick", "cobblestone"]
    assert [any_game.items[fuel].burn_ticks for fuel in fuels] == [1600, 300, 300, 100, 0]


def test_species_merge_into_one_recipe(game):
    (recipe,) = game.recipes["wooden_pickaxe"]
    assert recipe.ingredients == (Ingredient(game.tags["planks"], 3), Ingredient(("stick",), 2))
    assert game.recipes["birch_door"][0].ingredients == (Ingredient(("birch_planks",), 6),)


def test_only_recipes_larger_than_the_hand_grid_need_a_table(any_game):
    by_hand = ["stick", "crafting_table", "torch", "redstone_torch", "shears", "iron_nugget", "book"]
    at_table = ["wooden_shovel", "furnace", "bread", "bowl", "tripwire_hook"]
    assert {any_game.recipes[item][0].station for item in by_hand} == {None}
    assert {any_game.recipes[item][0].station for item in at_table} == {"crafting_table"}


def test_a_cake_hands_back_its_buckets(any_game):
    assert any_game.recipes["cake"][0].returns == (("bucket", 3),)


@pytest.mark.parametrize(
    ("item", "takes"),
    [
        ("boat", [{"planks": 5}]),
        ("wooden_button", [{"planks": 1}]),
        ("iron_pickaxe", [{"iron_ingot": 3, "stick": 2}]),
        ("activator_rail", [{"iron_ingot": 6, "stick": 2, "redstone_torch": 1}]),
        ("dye", [{"lapis_block": 1}, {"lapis_ore": 1}]),
        ("cookie", []),
        ("dark_oak_fence", []),
    ],
)
def test_corrected_recipes_of_the_old_game(item, takes):
    recipes = load_game("1.11.2").recipes.get(item, ())
    assert [{each.items[0]: each.count for each in recipe.ingredients} for recipe in recipes] == takes


def test_every_name_refers_to_something(any_game):
    recipes = [recipe for recipes in any_game.recipes.values() for recipe in recipes]
    drops = [drop for block in any_game.blocks.values() for tool in (None, "shears") for drop in block.drops_to(tool)]
    drops += [drop for owner in (*any_game.blocks.values(), *any_game.animals.values()) for drop in owner.drops]
    named = {*any_game.recipes, *(drop.item for drop in drops), *(drop.otherwise for drop in drops if drop.otherwise)}
    named |= {item for recipe in recipes for ingredient in recipe.ingredients for item in ingredient.items}
    assert named - any_game.items.keys() == set()
    assert {*any_game.veins, *any_game.sources} - {*any_game.blocks, *any_game.animals} == set()
    assert all(0 <= drop.low <= drop.high and 0 < drop.chance <= 1 for drop in drops)


def test_veins_keep_their_order_of_generation(game):
    assert list(game.veins)[:6] == ["dirt", "gravel", "granite", "diorite", "andesite", "coal_ore"]
    assert "granite" not in load_game("1.11.2").veins


def test_a_game_is_loaded_once():
    assert load_game() is load_game("1.16.5")


@pytest.mark.parametrize("name", ["1.20", "common", "../games/1.16.5"])
def test_an_unknown_game_names_the_known_ones(name):
    with pytest.raises(InputError, match=r"1\.11\.2, 1\.16\.5"):
        load_game(name)


def test_a_misspelt_name_in_a_table_is_refused():
    with pytest.raises(LookupError, match="stoen"):
        Names(["stone"], {})("stone|stoen")
