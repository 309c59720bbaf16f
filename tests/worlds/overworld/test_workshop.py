import itertools
from collections import Counter

import pytest

SPOT = (0, 0, 2)


@pytest.fixture
def at_furnace(make_stage):
    def build(**inventory):
        stage = make_stage(furnace=1, **inventory)
        stage.place("furnace", SPOT)
        return stage

    return build


def test_small_recipes_need_no_table_and_mix_their_materials(make_stage):
    stage = make_stage(oak_planks=1, birch_planks=3)
    stage.act(craft="crafting_table")
    assert stage.items == {"crafting_table": 1}


def test_every_recipe_of_the_game_can_be_made(make_stage, game):
    stage = make_stage(crafting_table=1, furnace=1)
    spots = {None: SPOT, "crafting_table": SPOT, "furnace": (2, 0, 0)}
    stage.place("crafting_table", SPOT)
    stage.place("furnace", spots["furnace"])
    inventory = stage.simulation.inventory
    for recipe in itertools.chain(*game.recipes.values()):
        inventory.slots[:] = [None] * game.body.slots
        if recipe.ticks:
            inventory.add("bamboo", 4)  # burns for exactly one item
        for need in recipe.ingredients:
            inventory.add(need.items[-1], need.count)
        stage.face(spots[recipe.station])
        assert "refused" not in stage.act(**{recipe.action: recipe.item}), recipe
        stage.act(recipe.ticks)
        assert stage.items == Counter({recipe.item: recipe.count}) + Counter(dict(recipe.returns)), recipe


def test_no_item_can_count_for_two_ingredients_of_a_recipe(game):
    for recipe in itertools.chain(*game.recipes.values()):
        items = [item for need in recipe.ingredients for item in need.items]
        assert len(items) == len(set(items)), recipe


@pytest.mark.parametrize(
    ("z", "turn", "works"),
    [
        (0.5, [0, 0], True),
        (0.5, [-21, 34], True),
        (0.5, [0, 36], False),
        (0.5, [23, 0], False),
        (0.5, [0, 180], False),
        (-2.3, [0, 0], True),
        (-2.4, [0, 0], False),
    ],
)
def test_a_table_must_be_near_and_faced(make_stage, z, turn, works):
    stage = make_stage(crafting_table=1, cobblestone=8)
    stage.place("crafting_table", SPOT)
    stage.move_to(0.5, 0, z)
    stage.face(SPOT)
    info = stage.act(camera=turn, craft="furnace")
    assert stage.items == ({"furnace": 1} if works else {"cobblestone": 8})
    assert info.get("refused") == (None if works else "craft: no placed crafting_table is near and faced")


def test_a_table_serves_only_while_it_is_placed(make_stage):
    stage = make_stage(crafting_table=1, cobblestone=8)
    assert "no placed" in stage.act(craft="furnace")["refused"]
    stage.place("crafting_table", SPOT)
    stage.dig(SPOT)
    assert "no placed" in stage.act(craft="furnace")["refused"]


@pytest.mark.parametrize(("item", "reason"), [("stick", "needs 2 oak_planks"), ("dirt", "no way to craft dirt")])
def test_a_refused_craft_says_why(make_stage, item, reason):
    stage = make_stage(oak_planks=1)
    assert reason in stage.act(craft=item)["refused"]
    assert stage.items == {"oak_planks": 1}


def test_a_product_that_does_not_fit_is_dropped(make_stage):
    stage = make_stage(oak_log=36 * 64)
    stage.act(craft="oak_planks")
    assert stage.dropped == {"oak_planks": 4}


def test_smelting_takes_200_ticks_an_item(at_furnace):
    stage = at_furnace(iron_ore=2, coal=1)
    stage.act(smelt="iron_ingot")
    stage.act(smelt="iron_ingot")
    assert not stage.items
    assert 2 + stage.ticks_until(lambda: stage.items) == 200
    assert stage.ticks_until(lambda: stage.items["iron_ingot"] == 2) == 200


@pytest.mark.parametrize(
    ("fuel", "burn"), [("coal", 1600), ("charcoal", 1600), ("oak_log", 300), ("oak_planks", 300), ("stick", 100)]
)
def test_fuel_burns_for_its_time(at_furnace, fuel, burn):
    stage = at_furnace(iron_ore=64, **{fuel: 2})
    while "refused" not in stage.act(smelt="iron_ingot"):
        pass
    assert stage.info["refused"] == "smelt: no fuel in the inventory"
    stage.act(2 * burn + 200)
    assert stage.items == {"iron_ingot": 2 * burn // 200, "iron_ore": 64 - 2 * burn // 200}


def test_a_lit_fire_burns_down_while_the_furnace_is_idle(at_furnace):
    stage = at_furnace(iron_ore=2, coal=1)
    stage.act(smelt="iron_ingot")
    stage.act(1400)
    assert "no fuel" in stage.act(smelt="iron_ingot")["refused"]


def test_fuel_is_taken_from_the_hand_first(at_furnace):
    stage = at_furnace(iron_ore=1, wooden_pickaxe=1, coal=1)
    stage.act(equip="coal", smelt="iron_ingot")
    assert stage.items == {"wooden_pickaxe": 1}


@pytest.mark.parametrize(("logs", "after"), [(1, {"oak_log": 1}), (2, {"charcoal": 1})])
def test_a_log_cannot_be_its_own_fuel(at_furnace, logs, after):
    stage = at_furnace(oak_log=logs)
    stage.act(smelt="charcoal")
    stage.act(200)
    assert stage.items == after


def test_a_furnace_works_unattended_and_keeps_its_output_until_faced(at_furnace):
    stage = at_furnace(iron_ore=1, coal=1)
    stage.act(smelt="iron_ingot")
    stage.act(camera=[0, 180])
    stage.act(300)
    assert not stage.items
    stage.act(camera=[0, 180])
    assert stage.items == {"iron_ingot": 1}


def test_a_broken_furnace_drops_its_load_but_mends_no_tools(at_furnace):
    stage = at_furnace(iron_ore=1, iron_axe=1, coal=1, stone_pickaxe=1)
    stage.act(smelt="iron_ingot")
    stage.act(smelt="iron_nugget", equip="stone_pickaxe")
    stage.dig(SPOT)
    assert stage.dropped == {"furnace": 1, "iron_ore": 1}
