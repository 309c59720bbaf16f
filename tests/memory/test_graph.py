import json
from xml.etree import ElementTree

import networkx as nx
import pytest

from optimus.memory.drawing import subgraph, to_svg
from optimus.memory.export import to_graphml, to_json
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way


@pytest.fixture(scope="module")
def graph(game):
    return KnowledgeGraph.of(game)


def test_sources_cover_mining_hunting_crafting_and_smelting(graph):
    assert [str(way) for way in graph.sources("diamond")] == ["mine diamond_ore", "craft diamond", "smelt diamond"]
    assert [str(way) for way in graph.sources("porkchop")] == ["kill pig"]


def test_mining_knows_tools_depth_and_mean_yield(graph, game):
    height = game.veins["redstone_ore"].best_height
    redstone = graph.sources("redstone")[0]
    assert set(redstone.ticks) == {"iron_pickaxe", "diamond_pickaxe", "netherite_pickaxe"}
    assert (redstone.height, redstone.descent, redstone.count) == (height, 2 * (64 - height), 4.5)
    assert set(graph.sources("oak_leaves")[0].ticks) == {"shears"}


def test_only_what_occurs_in_the_overworld_is_mined(graph):
    assert {way.source for way in graph.ways}.isdisjoint({"iron_block", "netherrack", "crafting_table"})


@pytest.mark.parametrize(
    ("item", "product", "role"),
    [
        ("stick", "torch", "ingredient"),
        ("stone_pickaxe", "iron_ore", "tool"),
        ("furnace", "glass", "station"),
        ("coal", "glass", "fuel"),
    ],
)
def test_uses_name_the_role(graph, item, product, role):
    assert (product, role) in {(way.item, role) for way, role in graph.uses(item).items()}


def test_tiers_rise_along_the_tech_tree(graph):
    chain = ["oak_log", "oak_planks", "crafting_table", "wooden_pickaxe", "cobblestone", "stone_pickaxe", "iron_ore"]
    assert [graph.tiers[item] for item in chain] == list(range(7))
    assert "nether_star" not in graph.tiers


def test_craftable_needs_the_station_and_the_fuel(graph):
    planks = {"oak_planks": 5, "birch_planks": 3}
    assert graph.craftable(planks)["crafting_table"] == 2
    assert "chest" not in graph.craftable(planks)
    assert graph.craftable({**planks, "crafting_table": 1})["chest"] == 1
    assert graph.craftable({"iron_ore": 20, "furnace": 1}) == {}
    assert graph.craftable({"iron_ore": 20, "furnace": 1, "coal": 1}) == {"iron_ingot": 8}


def test_both_exports_read_back_as_the_same_graph(graph):
    from_json = nx.node_link_graph(json.loads(to_json(graph)), edges="edges")
    from_graphml = nx.parse_graphml(to_graphml(graph))
    assert dict(from_json.nodes) == dict(from_graphml.nodes)
    assert dict(from_json.edges) == dict(from_graphml.edges)
    assert (len(from_json), from_json.size()) == (len(graph.network), graph.network.size())
    assert from_json.nodes["iron_ore"]["tier"] == 6


def test_names_stay_text_in_a_drawing(graph):
    svg = ElementTree.fromstring(to_svg(subgraph(graph, [Way("mine", "<b>&", source='"ore"')])))
    assert {"<b>&", 'mine "ore"'} <= {element.text for element in svg}
