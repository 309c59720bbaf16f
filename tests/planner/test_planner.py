from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optimus.core.errors import InputError
from optimus.core.goal import Goal
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.checker import Replay, check_plan
from optimus.planner.counts import MAX_COUNT
from optimus.planner.planner import NoRouteError, Planner


@pytest.fixture
def plan(planner, game):
    """Plans, and has the checker confirm the result."""

    def checked(item, count=1, uses_left=None, **have):
        steps = planner.plan(Goal(item, count), have, uses_left)
        assert check_plan(steps, Goal(item, count), game, have, uses_left) is None
        return steps

    return checked


def outline(steps):
    return [str(step) for step in steps]


def items(steps):
    return [step.item for step in steps]


def test_an_iron_pickaxe_takes_one_trip_for_each_material(plan):
    assert outline(plan("iron_pickaxe")) == [
        "mine 4 oak_log",
        "craft 16 oak_planks",
        "craft 1 crafting_table",
        "craft 8 stick",
        "craft 1 wooden_pickaxe",
        "mine 11 cobblestone",
        "craft 1 furnace",
        "craft 1 stone_pickaxe",
        "mine 3 iron_ore",
        "smelt 3 iron_ingot",
        "craft 1 iron_pickaxe",
    ]


def test_every_obtainable_item_has_a_valid_plan_and_no_other_has(any_game, planner_of):
    planner, obtainable = planner_of(any_game), KnowledgeGraph.of(any_game).tiers
    faults = {item: check_plan(planner.plan(Goal(item), {}), Goal(item), any_game) for item in obtainable}
    assert {item: str(fault) for item, fault in faults.items() if fault} == {}
    assert len(faults) > 200
    for item in sorted(any_game.items.keys() - obtainable)[::10]:
        with pytest.raises(NoRouteError) as refusal:
            planner.plan(Goal(item), {})
        assert refusal.value.missing


def test_planning_again_after_each_step_leaves_the_rest_unchanged(planner, game, benchmark_items):
    assert len(set(benchmark_items)) == 67
    for item in benchmark_items:
        steps, replay = planner.plan(Goal(item), {}), Replay(game)
        for done, step in enumerate(steps, 1):
            replay.apply(step)
            assert planner.plan(Goal(item), replay.have, replay.uses_left) == steps[done:], f"{item}, after {step}"


def test_a_goal_that_is_met_takes_no_steps(planner):
    assert planner.plan(Goal("oak_log", 3, ("birch_log",)), {"oak_log": 1, "birch_log": 2}) == []


def test_what_is_held_counts_towards_the_goal(plan):
    assert outline(plan("torch", 9, torch=2, coal=5, stick=5)) == ["craft 8 torch"]


def test_held_species_are_used_and_mixed(plan):
    steps = plan("wooden_pickaxe", birch_log=2, spruce_log=1)
    assert {step.action for step in steps} == {"craft"}
    assert not any("oak" in item for item in items(steps))
    (table,) = plan("crafting_table", birch_planks=3, spruce_planks=1)
    assert table.inputs == {"birch_planks": 3, "spruce_planks": 1}


def test_logs_are_interchangeable_unless_the_species_matters(plan, game):
    first = plan("stone_pickaxe")[0]
    assert {first.item, *first.alternatives} == set(game.tags["logs"])
    assert [(step.item, step.alternatives) for step in plan("birch_door") if step.source] == [("birch_log", ())]


def test_one_species_is_gathered_for_both_logs_and_planks(plan):
    assert sum(step.item.endswith("_log") for step in plan("smoker", birch_planks=3)) == 1


@pytest.mark.parametrize(
    ("item", "count", "have", "expected"),
    [
        ("iron_ingot", 3, {"iron_block": 1}, ["craft 9 iron_ingot"]),
        ("iron_nugget", 10, {"iron_block": 1}, ["craft 9 iron_ingot", "craft 18 iron_nugget"]),
        ("iron_block", 1, {"iron_ingot": 8, "iron_nugget": 9}, ["craft 1 iron_ingot", "craft 1 iron_block"]),
        ("iron_nugget", 18, {"iron_nugget": 9, "iron_ore": 1}, ["smelt 1 iron_ingot", "craft 9 iron_nugget"]),
    ],
)
def test_cycles_are_taken_in_whichever_direction_helps(plan, item, count, have, expected):
    assert outline(plan(item, count, crafting_table=1, furnace=1, coal=1, **have)) == expected


def test_blocks_that_the_goal_needs_are_not_broken_up(plan):
    assert "iron_block" not in items(plan("anvil", iron_block=3))


def test_gear_is_not_melted_down(plan):
    assert not any("iron_sword" in step.inputs for step in plan("iron_nugget", iron_sword=1, furnace=1, coal=1))


def test_fuel_burns_in_whole_items_and_held_coal_goes_first(plan):
    assert plan("iron_ingot", 4, iron_ore=4, furnace=1, oak_planks=9)[-1].fuel == {"oak_planks": 3}
    assert plan("iron_ingot", 9, iron_ore=9, furnace=1, oak_planks=9, coal=1)[-1].fuel == {"coal": 1, "oak_planks": 1}


def test_the_goal_is_not_burnt(plan):
    assert plan("charcoal", 3, charcoal=1, furnace=1)[-1].fuel == {"oak_planks": 2}


def test_one_furnace_smelts_and_then_becomes_the_blast_furnace(plan):
    assert [step.count for step in plan("blast_furnace") if step.item == "furnace"] == [1]


def test_stone_pickaxes_dig_the_rock_and_iron_is_kept_for_the_ore(plan, game):
    ore = game.sources["diamond_ore"]
    assert plan("diamond", 3)[-1].wear == {"iron_pickaxe": 3, "stone_pickaxe": ore.descent + 3 * ore.rock}


@pytest.mark.parametrize(
    ("item", "tool"),
    [
        ("diamond", "iron_pickaxe"),
        ("iron_ore", "diamond_pickaxe"),
        ("coal", "wooden_pickaxe"),
        ("cobblestone", "golden_pickaxe"),
        ("obsidian", "netherite_pickaxe"),
        ("oak_log", "iron_axe"),
    ],
)
def test_a_held_tool_that_lasts_is_enough(plan, item, tool):
    assert [step.tool for step in plan(item, **{tool: 1})] == [tool]


def test_a_worn_pickaxe_digs_the_stone_for_its_successor(plan):
    steps = plan("iron_ore", 3, {"stone_pickaxe": 10}, stone_pickaxe=1, stick=2, crafting_table=1)
    assert outline(steps) == ["mine 3 cobblestone", "craft 1 stone_pickaxe", "mine 3 iron_ore"]


def test_held_cobblestone_spares_the_wooden_pickaxe(plan):
    steps = plan("furnace", cobblestone=4, stick=2, crafting_table=1)
    assert outline(steps) == ["craft 1 stone_pickaxe", "mine 7 cobblestone", "craft 1 furnace"]


@pytest.mark.parametrize(("item", "tool"), [("cobblestone", "stone_pickaxe"), ("oak_log", "stone_axe")])
def test_a_better_tool_is_made_only_when_it_pays(plan, item, tool):
    assert plan(item, 200)[-1].tool == tool
    assert tool not in items(plan(item, 10))


def test_the_route_depends_on_what_is_held(plan):
    assert "charcoal" in items(plan("torch"))
    assert items(plan("torch", stone_pickaxe=1, stick=1)) == ["coal", "torch"]


def test_an_item_from_outside_the_overworld_is_used_while_it_lasts(plan):
    assert plan("observer", quartz=1)[-1].inputs["quartz"] == 1
    with pytest.raises(NoRouteError, match="more quartz"):
        plan("observer", 2, quartz=1)


def test_sources_limit_the_plan_to_what_a_world_has(planner_of, game):
    planner = planner_of(game, ("spruce_log", "birch_log", "stone"))
    first = planner.plan(Goal("furnace"), {})[0]
    assert (first.item, first.alternatives) == ("spruce_log", ("birch_log",))
    with pytest.raises(NoRouteError) as refusal:
        planner.plan(Goal("bucket"), {})
    assert refusal.value.missing == ("iron_ore",)


def test_with_no_trees_the_inventory_has_to_do(planner_of, game):
    planner, have = planner_of(game, ("stone", "coal_ore", "iron_ore")), {"iron_pickaxe": 1, "birch_log": 1}
    steps = planner.plan(Goal("iron_ingot"), have)
    assert check_plan(steps, Goal("iron_ingot"), game, have) is None
    assert steps[-1].fuel == {"coal": 1}


@pytest.mark.parametrize(
    ("item", "missing"), [("beacon", {"nether_star"}), ("cake", {"egg"}), ("bedrock", {"bedrock"})]
)
def test_no_route_says_what_is_missing(plan, item, missing):
    with pytest.raises(NoRouteError) as refusal:
        plan(item)
    assert set(refusal.value.missing) == missing


def test_the_planner_reads_only_the_graph(game):
    known = KnowledgeGraph.of(game)
    ways = [replace(way, count=1) if way.item == "oak_planks" else way for way in known.ways]
    planner = Planner(KnowledgeGraph(known.items, ways, known.fuels, known.tunnelling))
    assert outline(planner.plan(Goal("oak_planks", 4), {})) == ["mine 4 oak_log", "craft 4 oak_planks"]


def test_the_largest_count_is_planned(plan):
    assert plan("diamond_block", MAX_COUNT)[-1].inputs == {"diamond": 9 * MAX_COUNT}


@pytest.mark.parametrize(
    ("goal", "have", "cause"),
    [
        (Goal("stick", 0), {}, "count"),
        (Goal("stick", MAX_COUNT + 1), {}, "count"),
        (Goal("wand"), {}, "wand"),
        (Goal("stick"), {"dirt": -1}, "dirt"),
    ],
)
def test_bad_input_is_refused(planner, goal, have, cause):
    with pytest.raises(InputError, match=cause):
        planner.plan(goal, have)


CARRIED = """
    oak_log birch_log spruce_planks stick cobblestone crafting_table furnace coal charcoal coal_block iron_ore
    iron_ingot iron_nugget iron_block diamond redstone bamboo crimson_stem wooden_pickaxe stone_pickaxe iron_pickaxe
    golden_pickaxe diamond_pickaxe iron_axe
"""


@settings(max_examples=150)
@given(st.data(), st.integers(1, 10), st.dictionaries(st.sampled_from(CARRIED.split()), st.integers(1, 12)))
def test_from_any_inventory_the_first_step_of_each_new_plan_leads_to_the_goal(
    planner, game, benchmark_items, data, count, have
):
    goal = Goal(data.draw(st.sampled_from(benchmark_items)), count)
    new = {item: game.items[item].durability * held for item, held in have.items()}
    replay = Replay(game, have, {tool: data.draw(st.integers(1, uses)) for tool, uses in new.items() if uses})
    steps = planner.plan(goal, replay.have, replay.uses_left)
    for _ in range(len(steps) + 8):
        assert check_plan(steps, goal, game, replay.have, replay.uses_left) is None
        if steps:
            replay.apply(steps[0])
            steps = planner.plan(goal, replay.have, replay.uses_left)
    assert goal.is_met(replay.have)
