import pytest

from optimus.controller.failure import StepFailedError
from optimus.core.goal import Step


def test_it_follows_a_vein_and_picks_up_every_drop(make_scene):
    scene = make_scene(stone_pickaxe=1)
    scene.fill("air", (0, 0, 0), (0, 1, 3))
    scene.fill("iron_ore", (0, 0, 4), (0, 1, 5))
    scene.controller.mine(["iron_ore"], 4)
    assert scene.avatar.count("iron_ore") == 4
    assert scene.avatar.tick < 400


def test_the_iron_pickaxe_is_saved_for_what_needs_it(make_scene):
    scene = make_scene(iron_pickaxe=1, stone_pickaxe=1)
    scene.fill("air", (0, 1, 0), (0, 1, 2))
    scene.fill("diamond_ore", (0, 1, 3))
    scene.controller.mine(["diamond"], 1)
    assert scene.avatar.uses_left()["iron_pickaxe"] == 249
    assert scene.avatar.uses_left()["stone_pickaxe"] < 131


def test_it_makes_a_pickaxe_underground_and_takes_the_table_along(make_scene):
    scene = make_scene(stone_pickaxe=1, crafting_table=1, birch_log=1, cobblestone=3)
    scene.world.inventory.slots[0].uses_left = 3
    scene.fill("air", (0, 0, 0), (1, 1, 3))
    scene.fill("iron_ore", (0, 1, 4))
    scene.controller.mine(["iron_ore"], 1)
    assert scene.avatar.uses_left()["stone_pickaxe"] > 100
    assert scene.avatar.count("crafting_table") == 1


def test_it_may_spend_on_a_pickaxe_the_very_stone_that_it_is_after(make_scene):
    scene = make_scene(stone_pickaxe=1, crafting_table=1, stick=4, cobblestone=6)
    scene.world.inventory.slots[0].uses_left = 3
    scene.fill("air", (0, 0, 0), (1, 1, 1))
    scene.controller.mine(["cobblestone"], 2)
    assert scene.avatar.count("cobblestone") >= 8


def test_without_the_tool_the_step_goes_back_to_the_planner(make_scene):
    scene = make_scene(wooden_pickaxe=1)
    with pytest.raises(StepFailedError, match="no tool left for diamond_ore"):
        scene.controller.mine(["diamond"], 1)


def test_a_full_inventory_loses_rubble_and_nothing_else(make_scene):
    scene = make_scene(stone_pickaxe=1, stick=64, cobblestone=64 * 34)
    scene.fill("iron_ore", (0, 1, 1))
    scene.controller.mine(["iron_ore"], 1)
    assert (scene.avatar.count("iron_ore"), scene.avatar.count("stick")) == (1, 64)


def test_with_no_rubble_and_no_room_it_gives_up_a_little_of_its_largest_hoard(make_scene):
    scene = make_scene(stone_pickaxe=1, diamond=64 * 3, snowball=16 * 32)
    scene.fill("iron_ore", (0, 1, 1))
    scene.controller.mine(["iron_ore"], 1)
    assert (scene.avatar.count("iron_ore"), scene.avatar.count("diamond")) == (1, 64 * 3)
    assert scene.avatar.count("snowball") >= 16 * 30  # a stack to make room, and one more once the ore has taken it


def test_it_crosses_lava_unhurt(make_scene):
    scene = make_scene(stone_pickaxe=1, cobblestone=16)
    scene.fill("air", (-3, 0, 0), (3, 2, 6))
    scene.fill("lava", (-3, -1, 2), (3, -1, 4))
    scene.fill("iron_ore", (0, 0, 7), (0, 1, 7))
    scene.controller.mine(["iron_ore"], 2)
    assert scene.avatar.health == 20


@pytest.mark.parametrize("liquid", ["water", "lava"])
def test_a_liquid_behind_a_block_is_sealed_off(make_scene, liquid):
    scene = make_scene(stone_pickaxe=1, cobblestone=4)
    scene.fill("iron_ore", (0, 1, 1))
    scene.fill(liquid, (0, 1, 2))
    scene.fill("air", (0, 0, -2), (0, 1, -1))
    scene.fill("iron_ore", (0, 1, -3))  # in case the first drop drifts into the liquid
    scene.controller.mine(["iron_ore"], 1)
    scene.avatar.act({"ticks": 20})
    assert scene[0, 1, 1] == "cobblestone"
    assert scene.avatar.health == 20


def test_it_digs_through_a_fall_of_gravel(make_scene):
    scene = make_scene(stone_pickaxe=1)
    scene.fill("air", (0, 1, 0), (0, 1, 3))
    scene.fill("gravel", (-2, 0, 2), (2, 0, 2))
    scene.fill("gravel", (0, 2, 4), (0, 5, 4))
    scene.fill("iron_ore", (0, 0, 4), (0, 1, 4))
    scene.controller.mine(["iron_ore"], 2)
    assert scene.avatar.count("iron_ore") == 2
    assert scene.avatar.health > 15


def test_it_climbs_out_of_a_pit_to_a_log(make_scene):
    scene = make_scene(dirt=12)
    scene.fill("air", (-14, 4, -14), (14, 6, 14))
    scene.fill("grass_block", (-14, 3, -14), (14, 3, 14))
    scene.fill("air", (-1, 0, -1), (1, 3, 1))
    scene.plant("oak", (0, 4, 5))
    scene.controller.mine(["oak_log"], 1)
    assert scene.avatar.position[1] > scene.HEIGHT
    assert scene.avatar.count("oak_log") == 1


def test_it_swims_to_the_far_shore(make_scene):
    scene = make_scene()
    scene.fill("air", (-14, 0, -14), (14, 6, 14))
    scene.fill("grass_block", (-14, -1, -14), (14, -1, 14))
    scene.fill("water", (-13, -4, 2), (13, -1, 6))
    scene.plant("birch", (0, 0, 9))
    scene.controller.mine(["oak_log", "birch_log"], 2)
    assert scene.avatar.count("birch_log") >= 2
    assert scene.avatar.health == 20


def test_it_digs_a_niche_for_a_station_and_burns_only_the_planned_fuel(make_scene):
    scene = make_scene(wooden_pickaxe=1, stick=4, crafting_table=1, furnace=1, iron_ore=3, oak_planks=5)
    step = Step("smelt", "iron_ingot", 3, inputs={"iron_ore": 3}, fuel={"oak_planks": 2}, station="furnace")
    scene.controller.carry_out(step, later=[])
    holdings = scene.controller.holdings()
    expected = {"iron_ingot": 3, "oak_planks": 3, "stick": 4, "crafting_table": 1, "furnace": 1, "wooden_pickaxe": 1}
    assert {item: holdings[item] for item in expected} == expected


def test_it_smelts_in_several_furnaces_if_rubble_and_fuel_allow(make_scene):
    scene = make_scene(stone_pickaxe=1, crafting_table=1, furnace=1, iron_ore=6, oak_planks=6, cobblestone=16)
    scene.fill("air", (-1, 0, -1), (1, 1, 1))
    step = Step("smelt", "iron_ingot", 6, inputs={"iron_ore": 6}, fuel={"oak_planks": 6}, station="furnace")
    scene.controller.carry_out(step, later=[])
    assert scene.avatar.count("iron_ingot") == 6
    assert scene.avatar.tick < 3 * 200


def test_place_and_equip(make_scene):
    scene = make_scene(stick=1, dirt=1, iron_helmet=1)
    scene.fill("air", (0, 0, 0), (0, 1, 2))
    scene.controller.senses.look_around(pitch=50)
    scene.controller.place("dirt", (0, scene.HEIGHT, 1))
    scene.controller.equip("iron_helmet")
    assert scene[0, 0, 1] == "dirt"
    assert "iron_helmet" in scene.avatar.observation["equipment"]["name"][1:]
    with pytest.raises(StepFailedError, match="no dirt"):
        scene.controller.equip("dirt")
