import pytest

from optimus.core.goal import Goal, Step
from optimus.planner.checker import Replay, check_plan

TABLE, PICKAXE = {"crafting_table": 1}, {"stone_pickaxe": 1}
CHEST = {"inputs": {"oak_planks": 8}, "station": "crafting_table"}
INGOTS = {"inputs": {"iron_ore": 2}, "station": "furnace"}
FORGE = {"iron_ore": 2, "furnace": 1, "oak_planks": 1}


def test_a_written_plan_passes(game):
    steps = [
        Step("mine", "birch_log", 1, source="birch_log"),
        Step("craft", "birch_planks", 4, inputs={"birch_log": 1}),
        Step("craft", "stick", 4, inputs={"birch_planks": 1, "oak_planks": 1}),
        Step("mine", "iron_ore", 1, source="iron_ore", tool="stone_pickaxe"),
        Step("kill", "beef", 2, source="cow"),
    ]
    assert check_plan(steps, Goal("stick", 4), game, {"oak_planks": 1, **PICKAXE}) is None


@pytest.mark.parametrize(
    ("step", "have", "reason"),
    [
        (Step("craft", "wand", 1), {}, "no item called wand"),
        (Step("craft", "stick", 0), {}, "at least 1"),
        (Step("craft", "stick", 4, inputs={"oak_planks": 3, "birch_planks": -1}), {}, "at least 1"),
        (Step("conjure", "stick", 4), {}, "no way to conjure stick"),
        (Step("craft", "stick", 3, inputs={"oak_planks": 2}), {"oak_planks": 2}, "each batch of 4 takes 2 oak_planks"),
        (Step("craft", "stick", 8, inputs={"oak_planks": 2}), {"oak_planks": 9}, "fit no recipe"),
        (Step("craft", "stick", 4, inputs={"oak_planks": 2, "dirt": 1}), {"oak_planks": 2}, "fit no recipe"),
        (Step("craft", "chest", 1, **CHEST), {"oak_planks": 8}, "needs a crafting_table"),
        (Step("craft", "chest", 1, **CHEST), {"oak_planks": 7, **TABLE}, "uses 8 oak_planks, with 7 held"),
        (Step("smelt", "iron_ingot", 2, fuel={"oak_planks": 1}, **INGOTS), FORGE, "400 ticks of fuel"),
        (Step("smelt", "iron_ingot", 2, fuel={"coal": 1}, **INGOTS), FORGE, "uses 1 coal, with 0 held"),
        (Step("mine", "dirt", 1), {}, "does not say what to mine"),
        (Step("mine", "iron_block", 1, "iron_block", tool="stone_pickaxe"), PICKAXE, "no iron_block to mine in nature"),
        (Step("mine", "cobblestone", 1, "stone"), {}, "does not drop cobblestone to the bare hand"),
        (Step("mine", "diamond", 1, "diamond_ore", tool="stone_pickaxe"), PICKAXE, "does not drop diamond"),
        (Step("mine", "cobblestone", 1, "stone", tool="iron_pickaxe"), PICKAXE, "none is held"),
        (Step("mine", "cobblestone", 132, "stone", tool="stone_pickaxe"), PICKAXE, "132 uses of stone_pickaxe"),
        (Step("mine", "iron_ore", 4, "iron_ore", tool="stone_pickaxe"), PICKAXE, "138 blocks of rock"),
        (Step("mine", "coal", 1, "coal_ore", tool="stone_pickaxe", wear={"stone_pickaxe": 1}), PICKAXE, "of rock"),
        (Step("kill", "beef", 1, "pig"), {}, "pig does not drop beef"),
        (Step("kill", "dirt", 1, "dirt"), {}, "no dirt to kill"),
    ],
)
def test_each_fault_is_named(game, step, have, reason):
    fault = check_plan([Step("mine", "sand", 1, "sand"), step], Goal("sand"), game, have)
    assert str(fault).startswith(f"Step 2 ({step}): ")
    assert reason in fault.reason


def test_a_plan_that_stops_short_is_at_fault(game):
    fault = check_plan([Step("mine", "dirt", 2, "dirt")], Goal("dirt", 3), game)
    assert str(fault) == "The plan ends with 2 of the 3 dirt wanted."


def test_a_worn_out_tool_is_gone(game):
    replay = Replay(game, PICKAXE, {"stone_pickaxe": 5})
    replay.apply(Step("mine", "cobblestone", 5, "stone", tool="stone_pickaxe"))
    assert +replay.have == {"cobblestone": 5}
