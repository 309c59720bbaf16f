import math

import pytest

import optimus
from optimus.core.game import Drop
from optimus.core.goal import Goal
from optimus.core.luanti_facts import read_facts, short_names
from optimus.core.rules import load_game
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.checker import check_plan
from optimus.planner.planner import Planner
from optimus.planner.task import parse_task


@pytest.fixture(scope="module")
def luanti():
    return load_game("luanti")


def test_names_lose_their_mod_unless_two_would_clash():
    names = short_names()
    assert len(set(names.values())) == len(names)
    full = ("default:cobble", "walls:cobble", "farming:bread", "wool:red")
    assert [names[each] for each in full] == ["cobble", "walls_cobble", "bread", "wool_red"]


def test_dig_ticks_are_the_engines_seconds_for_every_block_and_tool(luanti):
    names = short_names()
    tools = [full for full, item in read_facts()["items"].items() if "uses" in item]
    for block, node in read_facts()["nodes"].items():
        for tool in (None, *tools):
            ticks = 20 * node.get("tools", {}).get(tool, node.get("hand", math.inf))
            ours = luanti.dig_ticks(names[block], names.get(tool), grounded=False, submerged=True)
            assert ours == ticks or abs(ours - ticks) <= 1, (block, tool)


def test_drops_keep_their_odds(luanti):
    assert luanti.blocks["gravel"].drops == (Drop("flint", chance=1 / 16, otherwise="gravel"),)
    assert [drop.chance for drop in luanti.blocks["wheat_8"].drops if drop.item == "wheat"] == [1, 0.5]
    assert luanti.blocks["stone_with_iron"].drops_to("pick_wood") == ()


def test_ores_are_sought_just_inside_their_highest_band(luanti):
    tops = {ore: luanti.veins[f"stone_with_{ore}"].high for ore in ("coal", "iron", "diamond")}
    assert tops == {"coal": 64, "iron": -128, "diamond": -1024}
    assert all(vein.low < luanti.sources[ore].height < min(vein.high, 0) for ore, vein in luanti.veins.items())


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("craft a wooden pickaxe", "pick_wood"),
        ("stone pickaxe", "pick_stone"),
        ("steel pickaxe", "pick_steel"),
        ("an iron pickaxe", "pick_steel"),
        ("mine stone", "cobble"),
        ("smelt iron ore", "steel_ingot"),
        ("chop 3 logs", "tree"),
    ],
)
def test_tasks_are_read_in_a_players_words(luanti, text, item):
    assert parse_task(text, luanti).item == item


def test_every_obtainable_item_has_a_valid_plan(luanti):
    graph = KnowledgeGraph.of(luanti)
    planner = Planner(graph)
    faults = {item: check_plan(planner.plan(Goal(item), {}), Goal(item), luanti) for item in graph.tiers}
    assert {item: str(fault) for item, fault in faults.items() if fault} == {}
    assert len(faults) > 200
    assert [item for item in luanti.items if parse_task(item, luanti).item != item] == []


def test_any_tree_will_do_though_pine_and_aspen_are_softer():
    first = optimus.Recipes("luanti").plan("wooden pickaxe")[0]
    assert {first.item, *first.alternatives} == set(load_game("luanti").tags["logs"])
