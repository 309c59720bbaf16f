import subprocess
import sys

import pytest


def test_json_holds_the_fields_that_apply(optimus):
    report = optimus("plan", "2 iron ingots", "--have", "stone_pickaxe=1", "--have", "furnace", "--json").json
    ore, ingots = report["steps"][-2:]
    assert (report["item"], report["count"]) == ("iron_ingot", 2)
    assert (ore["action"], ore["source"], ore["tool"]) == ("mine", "iron_ore", "stone_pickaxe")
    assert (ingots["inputs"], ingots["fuel"], ingots["station"]) == ({"iron_ore": 2}, {"oak_planks": 2}, "furnace")
    assert "source" not in ingots


def test_the_table_lists_the_steps(optimus):
    outcome = optimus("plan", "craft", "a", "table", "--game", "1.11.2")
    assert outcome.code == 0
    assert "craft 4 planks" in outcome.out


def test_repeated_holdings_add_up(optimus):
    assert "already held" in optimus("plan", "3 sticks", "--have", "stick=2", "--have", "Sticks=1").out


def test_no_route_exits_with_1_and_says_what_is_missing(optimus):
    outcome = optimus("plan", "beacon", "--json")
    assert (outcome.code, outcome.json["missing"], outcome.json["steps"]) == (1, ["nether_star"], [])
    assert "nether_star" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["iron pikaxe"], "iron_pickaxe"),
        (["[/red] :smile:"], "[/red] :smile:"),
        (["stick", "--game", "1.8"], "1.16.5"),
        (["stick", "--have", "dirt=-1"], "ITEM=N"),
        (["stick", "--have", "dirt=many"], "ITEM=N"),
        (["stick", "--have", "drit=1"], "dirt"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(optimus, arguments, message):
    outcome = optimus("plan", *arguments, "--json")
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_planning_loads_neither_torch_nor_numba():
    command = [sys.executable, "-X", "importtime", "-c", "from optimus.cli import main; main(['plan', 'torch'])"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "networkx" in imported
    assert imported.isdisjoint({"torch", "numba"})


def test_luanti_is_planned_in_its_own_items_and_without_a_table(optimus):
    steps = optimus("plan", "steel pickaxe", "--game", "luanti", "--json").json["steps"]
    assert [step["item"] for step in steps[-3:]] == ["iron_lump", "steel_ingot", "pick_steel"]
    assert {step.get("station") for step in steps} == {None, "furnace"}
