from xml.etree import ElementTree

import networkx as nx
import pytest


def test_queries_answer_in_json(optimus):
    assert "arrow" in {use["item"] for use in optimus("graph", "uses", "flint", "--json").json["uses"]}
    assert optimus("graph", "sources", "diamonds", "--json").json["sources"][0]["source"] == "diamond_ore"
    assert optimus("graph", "craftable", "--have", "oak_log=2", "--json").json == {"craftable": {"oak_planks": 8}}
    assert optimus("graph", "draw", "stick", "--json").json["tiers"] == [["oak_log"], ["oak_planks"], ["stick"]]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["uses", "flint"], "craft 4 arrow"),
        (["sources", "diamond"], "diamond_ore at height"),
        (["sources", "bedrock"], "out of reach"),
        (["craftable"], "nothing"),
        (["draw", "beacon"], "out of reach"),
        (["draw", "bedrock"], "out of reach"),
    ],
)
def test_queries_answer_in_words(optimus, arguments, expected):
    assert expected in optimus("graph", *arguments).out


def test_a_drawing_shows_the_route(optimus, tmp_path):
    optimus("graph", "draw", "iron pickaxe", "--out", tmp_path / "pickaxe.svg")
    labels = {element.text for element in ElementTree.parse(tmp_path / "pickaxe.svg").getroot()}
    assert {"oak_log", "furnace", "iron_ingot", "iron_pickaxe"} <= labels


def test_a_file_is_replaced_only_when_asked(optimus, tmp_path):
    path = tmp_path / "graph.graphml"
    path.write_text("mine")
    refused = optimus("graph", "export", path)
    assert (refused.code, path.read_text()) == (2, "mine")
    assert "--force" in refused.err
    optimus("graph", "export", path, "--force", "--game", "1.11.2")
    assert "noteblock" in nx.read_graphml(path)


@pytest.mark.parametrize(("name", "message"), [("graph.csv", ".graphml or .json"), ("no/graph.json", "Cannot write")])
def test_an_unusable_path_is_refused(optimus, tmp_path, name, message):
    outcome = optimus("graph", "export", tmp_path / name)
    assert outcome.code == 2
    assert message in outcome.err
