import pytest


def test_a_craft_shows_in_its_own_step_and_mixes_species(dojo):
    run = dojo()
    run.give("birch_log", 1)
    assert (run.act(craft="planks"), run.took, run.items) == (None, 3, {"planks": 4})
    assert run.simulation.inventory.count(["birch_planks"]) == 4
    run.simulation.inventory.take(["birch_planks"], 2)
    run.give("spruce_planks", 2)
    assert (run.act(craft="crafting_table", ticks=10), run.took, run.items) == (None, 10, {"crafting_table": 1})


def test_a_table_must_be_placed_and_faced_and_the_loophole_is_never_used(dojo):
    run = dojo({"planks": 9, "stick": 2, "crafting_table": 1, "log": 1, "iron_ore": 1})
    run.put("crafting_table", 0, 2, -2)
    assert run.act(camera=[0, 180], craft="wooden_pickaxe") == "craft: no placed crafting_table is near and faced"
    assert run.act(craft="coal") == "craft: coal needs 1 coal_block"  # the game would smelt the log
    assert run.act(smelt="iron_ingot") == "smelt: no placed furnace is near and faced"
    run.set_down("crafting_table")
    assert "faced" in run.act(camera=[0, 90], craft="wooden_pickaxe")
    assert run.act(camera=[0, -90], craft="wooden_pickaxe") is None
    assert run.items["wooden_pickaxe"] == 1
    assert run.game.server.made_without_station == []


def test_another_variant_is_no_ingredient(dojo):
    run = dojo({"dye": 1})
    assert run.simulation.inventory.held == "lapis_lazuli"
    run.give("granite", 1)
    assert run.items["stone"] == 1
    assert run.act(craft="stone_button") == "craft: stone_button needs 1 stone, and not a variant of it"


def test_smelting_is_instant_spares_tools_and_keeps_unused_heat(dojo):
    run = dojo({"wooden_pickaxe": 1, "crafting_table": 1, "coal": 1, "iron_ore": 9, "furnace": 1})
    run.set_down("furnace")
    assert [run.act(smelt="iron_ingot") for _ in range(8)] == [None] * 8
    assert run.items == {"wooden_pickaxe": 1, "crafting_table": 1, "iron_ingot": 8, "iron_ore": 1}
    assert run.act(smelt="iron_ingot").startswith("smelt: it would burn the ")
    assert run.act(equip="wooden_pickaxe", smelt="iron_ingot") is None
    assert run.items == {"crafting_table": 1, "iron_ingot": 9}


def test_a_log_is_not_its_own_fuel_and_smelts_to_coal(dojo):
    run = dojo({"furnace": 1, "log": 1})
    run.set_down("furnace")
    assert run.act(smelt="coal") == "smelt: no fuel in the inventory"
    run.give("coal", 1)
    assert (run.act(smelt="coal"), run.items) == (None, {"coal": 1})


def test_a_product_with_no_room_is_not_made(dojo):
    run = dojo({"log": 2, "dirt": 35 * 64})
    assert (run.act(craft="planks"), run.items["log"]) == ("craft: no room in the inventory", 2)
    assert run.act(discard="dirt", craft="planks") is None
    assert run.items == {"log": 1, "planks": 4, "dirt": 34 * 64}


def test_equipping(dojo):
    run = dojo({"dirt": 1, "stone_pickaxe": 1, "iron_helmet": 1, "shield": 1}, uses_left={"stone_pickaxe": 7})
    for item in ("iron_helmet", "shield", "stone_pickaxe"):
        assert run.act(equip=item) is None
    equipment = run.observation["equipment"]
    assert equipment["name"] == ("stone_pickaxe", "air", "air", "air", "iron_helmet", "shield")
    assert equipment["durability"][0] == 7
    run.put("stone", 0, 2, 1)
    for _ in range(25):  # naming the tool again does not restart the dig
        run.act(equip="stone_pickaxe", attack=1)
    assert run.observation["equipment"]["durability"][0] == 6


def test_what_cannot_be_done_is_refused_with_a_reason(dojo):
    run = dojo({"dirt": 1, "stick": 1})
    for action, reason in [
        ({"place": "dirt"}, "place: no free cell within reach"),
        ({"place": "dirt", "camera": [90, 0]}, "place: no free cell within reach"),
        ({"place": "stick"}, "place: stick cannot be placed"),
        ({"equip": "bow"}, "equip: no bow in the inventory"),
        ({"discard": "bow"}, "discard: no bow in the inventory"),
        ({"craft": "bedrock"}, "craft: no way to craft bedrock"),
        ({"store": "dirt", "take": "dirt"}, "store: MineDojo cannot reach into a chest; take: "),
    ]:
        assert run.act(**action).startswith(reason)
    assert run.items == {"dirt": 1, "stick": 1}


def test_a_block_can_be_placed_under_a_jump(dojo):
    run = dojo({"dirt": 1})
    height = run.observation["location_stats"]["pos"][1]
    run.act(camera=[90, 0], jump=1, ticks=4)
    assert run.act(place="dirt", ticks=10) is None
    assert run.observation["location_stats"]["pos"][1] == pytest.approx(height + 1)


@pytest.mark.parametrize("block", ["crafting_table", "furnace", "chest"])
def test_use_never_opens_a_screen(dojo, block):
    run = dojo()
    run.put(block, 2, 2, 0)
    assert "screen" in run.act(camera=[0, -90], use=1)
    run.stage.move_to((-5.5, run.simulation.player.position[1], 0.5), 0, -90)
    assert "screen" in run.act(forward=1, use=1, ticks=20)
    run.stage.move_to((0.5, run.simulation.player.position[1], 0.5), 0, -90)
    run.give("stick", 1)
    assert run.act(use=1, ticks=3) is None
    assert not run.game.is_screen_open


def test_a_bucket_is_filled_in_its_own_step_even_in_front_of_a_chest(dojo):
    run = dojo({"bucket": 1})
    run.put("water", 0, 2, 1)
    run.put("chest", 0, 2, 2)
    run.act()
    assert (run.act(use=1), run.items) == (None, {"water_bucket": 1})
    assert not run.game.is_screen_open


def test_a_meal_takes_as_long_as_the_rules_say_and_is_one_item(dojo):
    run = dojo({"apple": 5})
    run.simulation.player.hunger.food = 4
    run.act(use=1, ticks=20)
    assert run.items["apple"] == 5
    run.act(use=1, ticks=12)
    assert (run.items["apple"], run.observation["life_stats"]["food"][0]) == (4, 8)
