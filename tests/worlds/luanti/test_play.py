"""The rules that the planner reads, and the verbs, against the running engine."""

import math

import numpy as np
import pytest

from optimus.core.contract import items_in
from optimus.core.errors import InputError
from optimus.core.geometry import angles_to, centre
from optimus.core.goal import Goal
from optimus.core.luanti_facts import FACTS
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.planner import Planner
from optimus.worlds.luanti.facts import as_text, dump_facts
from optimus.worlds.luanti.translation import engine_slot
from optimus.worlds.options import Start, read_start

SPOT = (0, 0, 2)


def carry(yard, **inventory):
    """Replaces the inventory, which spares a launch."""
    stacks = read_start(Start, {"inventory": inventory}, yard.game).stacks(yard.game)
    slots = [engine_slot(stack, yard.game) for stack in stacks] + [("", 0, 0)] * (yard.game.body.slots - len(stacks))
    yard.env.unwrapped.running_play().engine.ask("give", slots=slots)
    yard.act({"ticks": 2})


def face(yard, offset):
    yard.act({"camera": np.subtract(angles_to(yard.eye, centre(yard.cell(offset))), yard.angles)})


def set_down_furnace(yard):
    yard.stand(pitch=40)
    yard.act({"place": "furnace"})
    assert yard.under_crosshair()[0] == "furnace"


def dig(yard, block, tool=None):
    """Returns the ticks that it took, which are infinite past 100."""
    yard.build(SPOT, SPOT, block)
    face(yard, SPOT)
    before, start = items_in(yard.observation), yard.info["ticks"]
    yard.act({"equip": tool, "attack": 1})
    while items_in(yard.observation) == before:
        if yard.info["ticks"] - start > 100:
            return math.inf
        yard.act({"attack": 1, "ticks": 2})
    return yard.info["ticks"] - start


def test_the_shipped_facts_are_the_engines(yard):
    live = as_text(dump_facts(yard.env.unwrapped.running_play().engine))
    assert live.splitlines() == FACTS.read_text(encoding="utf-8").splitlines()


def test_the_plan_for_a_steel_pickaxe_works_in_the_game(yard):
    have = {"tree": 2, "cobble": 8, "pick_stone": 6}
    carry(yard, **have)
    steps = Planner(KnowledgeGraph.of(yard.game)).plan(Goal("pick_steel"), have)
    assert {step.action for step in steps} == {"mine", "craft", "smelt"}
    for step in steps:
        wanted = yard.count(step.item) + step.count
        if step.action == "smelt":
            set_down_furnace(yard)
        for _ in range(step.count):
            if step.action == "mine":
                dig(yard, step.source, step.tool)
            elif step.action == "smelt" or yard.count(step.item) < wanted:
                yard.act(
                    {"equip": next((fuel for fuel in step.fuel if yard.count(fuel)), None), step.action: step.item}
                )
                assert "refused" not in yard.info
        for _ in range(step.ticks // 20 if step.action == "smelt" else 0):
            yard.act({"ticks": 20})
        assert yard.count(step.item) == wanted, step


@pytest.mark.parametrize(
    ("block", "tool", "drop"),
    [
        ("pine_tree", None, "pine_tree"),
        ("stone", None, None),
        ("stone", "pick_wood", "cobble"),
        ("stone_with_iron", "pick_wood", None),
        ("stone_with_diamond", "pick_steel", "diamond"),
    ],
)
def test_digging_takes_the_ticks_of_the_rules_and_one_use(yard, block, tool, drop):
    carry(yard, stick=1, **{tool: 1} if tool else {})
    expected = yard.game.dig_ticks(block, tool)
    assert expected <= dig(yard, block, tool) <= expected + 3
    assert math.isfinite(expected) == bool(drop)
    if drop:
        assert yard.count(drop) == 1
        assert yard.observation["inventory"]["durability"][0] == (yard.game.items[tool].durability - 1 if tool else 0)


def test_the_picture_loses_a_block_in_the_step_that_the_inventory_gains_it(yard):
    carry(yard, axe_steel=1)
    face(yard, SPOT)
    without = yard.observation["rgb"]
    dig(yard, "wood")
    assert np.abs(yard.observation["rgb"].astype(int) - without).mean() < 0.5


def test_a_furnace_takes_its_time_and_hands_over_only_when_faced(yard):
    carry(yard, furnace=1, iron_lump=2, coal_lump=2, sand=1)
    set_down_furnace(yard)
    for _ in range(2):
        yard.act({"smelt": "steel_ingot"})
    yard.act({"smelt": "glass"})
    assert yard.info["refused"] == "smelt: the furnace is busy with iron_lump"
    assert items_in(yard.observation) == {"coal_lump": 1, "sand": 1}
    for ticks, ingots in ((50, 0), (50, 1)):  # each takes 60, and the furnace looks up about every 20
        for _ in range(ticks // 10):
            yard.act({"ticks": 10})
        assert yard.count("steel_ingot") == ingots
    yard.act({"camera": [0, 90]})
    for _ in range(4):
        yard.act({"ticks": 20})
    assert yard.count("steel_ingot") == 1
    yard.act({"camera": [0, -90]})
    assert yard.count("steel_ingot") == 2


def test_smelting_without_fuel_takes_nothing(yard):
    carry(yard, furnace=1, iron_lump=1, stick=2)
    set_down_furnace(yard)
    yard.act({"smelt": "steel_ingot"})
    assert yard.info["refused"] == "smelt: no fuel in the inventory"
    assert items_in(yard.observation) == {"iron_lump": 1, "stick": 2}


@pytest.mark.parametrize("station", ["furnace", "chest"])
def test_using_a_station_opens_no_dialog(yard, station):
    carry(yard, **{station: 1})
    yard.act({"camera": [40, 0], "use": 1})
    yard.act({"ticks": 5})
    assert yard.under_crosshair()[0] == station
    yard.act({"use": 1, "ticks": 2})
    yard.act({"camera": [0, 30], "ticks": 2})  # a dialog would keep the mouse
    assert yard.angles == pytest.approx((40, 30), abs=0.05)


def test_verbs_move_items_and_refuse_with_a_reason(yard):
    carry(yard, dirt=99, wood=2, pine_wood=1, stick=2, iron_lump=1)
    assert yard.observation in yard.env.observation_space
    for action, reason in [
        ({"equip": "torch"}, "equip: no torch in the inventory"),
        ({"craft": "furnace"}, "craft: furnace needs 8 stone"),
        ({"craft": "dirt"}, "craft: no way to craft dirt"),
        ({"smelt": "glass"}, "smelt: nothing in the inventory smelts into glass"),
        ({"smelt": "steel_ingot"}, "smelt: no placed furnace is near and faced"),
        ({"place": "stick"}, "place: stick cannot be placed in this world"),
        ({"place": "dirt"}, "place: no block within reach to place against"),
        ({"place": "dirt", "camera": [90, 0]}, "place: that cell is not free"),
    ]:
        before = items_in(yard.observation)
        yard.act(action)
        assert (yard.info["refused"], items_in(yard.observation)) == (reason, before)
    yard.act({"discard": "dirt", "equip": "iron_lump", "craft": "pick_wood"})  # of mixed planks
    assert items_in(yard.observation) == {"iron_lump": 1, "pick_wood": 1}
    assert yard.observation["equipment"]["name"][0] == "iron_lump"


def test_a_jump_leaves_room_to_pillar(yard):
    carry(yard, cobble=1)
    floor = yard.feet[1]
    yard.act({"camera": [90, 0], "jump": 1, "ticks": 6})
    yard.act({"place": "cobble", "ticks": 10})
    assert yard.feet[1] == floor + 1


def test_a_hold_is_as_many_single_ticks(yard):
    ends = []
    for holds in ([12], [1] * 12):
        yard.stand(yaw=20)
        for ticks in holds:
            yard.act({"forward": 1, "jump": 1, "ticks": ticks})
        ends.append(yard.feet)
    assert ends[0] == pytest.approx(ends[1], abs=0.01)


def test_the_picture_of_a_moving_player_is_taken_at_the_pose_beside_it(yard):
    yard.act({"forward": 1, "camera": [10, 35], "ticks": 7})
    earlier = yard.observation["rgb"]
    yard.act({"forward": 1})
    again = yard.env.unwrapped.stage.move_to(yard.feet, *yard.angles)["rgb"].astype(int)
    assert np.abs(again - yard.observation["rgb"]).mean() < np.abs(again - earlier).mean() / 4


def test_the_stage_stops_a_fall_reads_the_map_and_counts_no_ticks(yard):
    stage, (x, y, z) = yard.env.unwrapped.stage, yard.feet
    stage.move_to((x, y + 5, z), 0, 0)
    yard.act({"ticks": 6})
    ticks = yard.info["ticks"]
    location = stage.move_to((x + 1.25, y + 0.5, z - 2), -20, 135)["location_stats"]
    assert [*location["pos"], *location["pitch"], *location["yaw"]] == pytest.approx(
        [x + 1.25, y + 0.5, z - 2, -20, 135], abs=0.02
    )
    yard.build((2, 0, 3), (2, 0, 3), "glass")
    assert np.argwhere(stage.blocks(yard.cell((0, 0, 0)), yard.cell((5, 1, 4))) == "glass").tolist() == [[2, 0, 3]]
    yard.act({})
    assert yard.info["ticks"] == ticks + 1


def test_rays_pass_through_plants_and_stop_at_water(yard):
    yard.build((0, 0, 1), (0, 0, 1), "junglegrass")
    yard.build((0, -1, 2), (0, -1, 2), "water_source")
    yard.stand(pitch=36)
    assert yard.under_crosshair() == ("water_source", pytest.approx(1.47 / math.sin(math.radians(36)), abs=0.01))


def test_breath_runs_out_under_water(yard):
    yard.build((-1, 0, -1), (1, 2, 1), "water_source")
    for _ in range(3):
        yard.act({"ticks": 20})
    assert 0 < yard.observation["life_stats"]["oxygen"][0] < yard.game.body.air


def test_bad_input_changes_nothing(yard):
    env, stage, ticks = yard.env, yard.env.unwrapped.stage, yard.info["ticks"]
    for attempt in (
        lambda: env.step({"craft": "oak_planks"}),
        lambda: env.step({"ticks": 21}),
        lambda: env.reset(options={"inventory": {"dirt": 99 * 33}}),
        lambda: env.reset(options={"biome": "forest"}),
        lambda: stage.move_to((0, math.nan, 0), 0, 0),
        lambda: stage.fill((0, 0, 0), (1, 1, 1), "stick"),
        lambda: stage.blocks((0, 0, 0), (999, 999, 999)),
        lambda: stage.labels(np.array([4]), (2, 2)),
    ):
        with pytest.raises(InputError):
            attempt()
    yard.act({})
    assert yard.info["ticks"] == ticks + 1
