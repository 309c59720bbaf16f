"""Digging and placing."""

import pytest

from optimus.worlds.overworld.palette import IDS, LIQUID, SHAPE

AHEAD = (0, 1, 1)


@pytest.mark.parametrize(
    ("block", "tool", "ticks", "drop"),
    [
        ("oak_log", None, 60, "oak_log"),
        ("oak_log", "wooden_axe", 30, "oak_log"),
        ("oak_log", "stone_axe", 15, "oak_log"),
        ("dirt", None, 15, "dirt"),
        ("dirt", "wooden_shovel", 8, "dirt"),
        ("stone", None, 150, None),
        ("stone", "wooden_pickaxe", 23, "cobblestone"),
        ("stone", "stone_pickaxe", 12, "cobblestone"),
        ("stone", "iron_pickaxe", 8, "cobblestone"),
        ("stone", "diamond_pickaxe", 6, "cobblestone"),
        ("iron_ore", "wooden_pickaxe", 150, None),
        ("iron_ore", "stone_pickaxe", 23, "iron_ore"),
        ("iron_ore", "iron_pickaxe", 15, "iron_ore"),
        ("diamond_ore", "stone_pickaxe", 75, None),
        ("diamond_ore", "iron_pickaxe", 15, "diamond"),
        ("obsidian", "diamond_pickaxe", 188, "obsidian"),
        ("crafting_table", None, 75, "crafting_table"),
        ("furnace", "stone_pickaxe", 27, "furnace"),
    ],
)
def test_dig_time_and_drop(make_stage, block, tool, ticks, drop):
    stage = make_stage(**{tool: 1} if tool else {})
    stage.fill(block, AHEAD)
    assert stage.dig(AHEAD) == ticks
    assert stage.dropped == ({drop: 1} if drop else {})


@pytest.mark.parametrize(("block", "ticks"), [("oak_leaves", 6), ("grass", 1)])
def test_soft_blocks_by_hand(stage, block, ticks):
    stage.fill(block, AHEAD)
    assert stage.dig(AHEAD) == ticks


def test_every_block_but_bedrock_can_be_dug_and_drops_real_items(make_stage, game):
    stage = make_stage(diamond_pickaxe=1)
    for name, block in IDS.items():
        if block and SHAPE[block] != LIQUID and name != "bedrock":
            stage.fill(name, (0, 1, 3))
            stage.dig((0, 1, 3))
            assert set(stage.dropped) <= set(game.items)
    stage.fill("bedrock", (0, 1, 3))
    stage.act(1000, attack=1)
    assert stage[0, 1, 3] == "bedrock"


def test_five_ticks_pass_between_blocks(make_stage):
    stage = make_stage(stick=1)  # or the first drop would land in the hand, and that restarts a dig
    stage.fill("dirt", AHEAD, (0, 1, 2))
    assert [stage.dig(AHEAD), stage.dig((0, 1, 2))] == [15, 5 + 15]


@pytest.mark.parametrize(("afloat", "submerged", "ticks"), [(True, False, 75), (False, True, 75), (True, True, 375)])
def test_digging_is_five_times_slower_off_the_ground_and_again_under_water(stage, afloat, submerged, ticks):
    stage.fill("dirt", AHEAD)
    if submerged:
        stage.fill("water", (0, 0, 0), (0, 3, 0))
    stage.face(AHEAD)
    for _ in range(ticks):
        assert stage[AHEAD] == "dirt"
        stage.move_to(0.5, 0.1 * afloat, 0.5)
        stage.player.velocity = 0.0, 0.0, 0.0
        stage.act(attack=1)
    assert stage[AHEAD] == "air"


@pytest.mark.parametrize("interruption", [{}, {"attack": 1, "camera": [0, 90]}])
def test_progress_is_lost_on_letting_go_or_looking_away(stage, interruption):
    stage.fill("dirt", AHEAD)
    stage.act(14, attack=1)
    stage.act(**interruption)
    assert stage.dig(AHEAD) == 15


def test_progress_is_lost_on_changing_tools(make_stage):
    stage = make_stage(wooden_pickaxe=1, iron_pickaxe=1)
    stage.fill("iron_ore", AHEAD)
    stage.act(140, attack=1)
    stage.act(attack=1, equip="iron_pickaxe")
    assert stage.dig(AHEAD) == 14


@pytest.mark.parametrize(("z", "left"), [(0.51, "air"), (0.49, "dirt")])
def test_reach_is_four_and_a_half(stage, z, left):
    stage.fill("dirt", (0, 1, 5))
    stage.move_to(0.5, 0, z)
    stage.act(20, attack=1)
    assert stage[0, 1, 5] == left


@pytest.mark.parametrize(
    ("tier", "uses"), [("wooden", 59), ("stone", 131), ("iron", 250), ("golden", 32), ("diamond", 1561)]
)
def test_a_tool_breaks_after_its_uses(make_stage, tier, uses):
    stage = make_stage(**{f"{tier}_pickaxe": 1})
    for left in range(uses, 0, -1):
        assert stage.observation["equipment"]["durability"][0] == left
        stage.fill("oak_leaves", AHEAD)
        stage.act(11, attack=1)
        stage.simulation.drops.lying.clear()
    assert not stage.items


@pytest.mark.parametrize(("tool", "block", "wear"), [("iron_sword", "dirt", 2), ("iron_pickaxe", "grass", 0)])
def test_wear_depends_on_tool_and_block(make_stage, tool, block, wear):
    stage = make_stage(**{tool: 1})
    stage.fill(block, AHEAD)
    stage.dig(AHEAD)
    assert stage.observation["equipment"]["durability"][0] == 250 - wear


def test_a_block_is_placed_against_the_face_under_the_crosshair(make_stage):
    stage = make_stage(stick=1, dirt=2)
    stage.fill("stone", (0, 1, 3))
    assert "refused" not in stage.act(place="dirt")
    assert (stage[0, 1, 2], stage.items["dirt"]) == ("dirt", 1)


def test_use_places_what_is_in_hand_every_four_ticks(make_stage):
    stage = make_stage(dirt=9)
    stage.fill("stone", (0, 1, 4))
    stage.act(8, use=1)
    assert [stage[0, 1, z] for z in (1, 2, 3)] == ["air", "dirt", "dirt"]


@pytest.mark.parametrize(("plant", "after"), [("grass", "dirt"), ("torch", "torch"), ("oak_sapling", "oak_sapling")])
def test_only_wild_plants_give_way_to_a_block(make_stage, plant, after):
    stage = make_stage(dirt=1)
    stage.fill(plant, (0, 0, 2))
    stage.place("dirt", (0, 0, 2))
    assert stage[0, 0, 2] == after


def test_pillaring(make_stage):
    stage = make_stage(dirt=3)
    stage.act(camera=[90, 0])
    for _ in range(3):
        stage.act(3, jump=1)
        stage.act(8, place="dirt")
    assert (stage.position[1], stage.items) == (3, {})


@pytest.mark.parametrize(
    ("item", "pitch", "reason"),
    [
        ("dirt", 90, "not free"),
        ("dirt", -90, "no block within reach"),
        ("stick", 45, "cannot be placed"),
        ("sand", 45, "no sand in the inventory"),
        ("torch", 0, "needs ground"),
    ],
)
def test_a_refused_placing_says_why_and_costs_nothing(make_stage, item, pitch, reason):
    stage = make_stage(dirt=1, stick=1, torch=1)
    stage.fill("stone", (0, 1, 3))
    assert reason in stage.act(camera=[pitch, 0], place=item)["refused"]
    assert stage.items == {"dirt": 1, "stick": 1, "torch": 1}


def test_every_refusal_of_a_step_is_reported(stage):
    refused = stage.act(equip="dirt", craft="stick")["refused"]
    assert refused == "equip: no dirt in the inventory; craft: stick needs 2 oak_planks"
