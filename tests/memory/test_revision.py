"""The graph learns."""

from dataclasses import replace

import gymnasium
import pytest

import optimus
from optimus.core.events import FellBack
from optimus.core.experience import Evidence
from optimus.core.game import Ingredient
from optimus.core.goal import Goal
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.memory import Memory
from optimus.memory.revision import BARREN_TICKS, ENOUGH_FINDS, blank, measured, revised
from optimus.planner.checker import check_plan
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.strategy import Brief

WORKSHOP = {"crafting_table": 1, "oak_log": 16, "cobblestone": 32, "iron_ingot": 16, "stone_pickaxe": 1}


def mistaken(game, item, **inputs):
    false = replace(game.recipes[item][0], ingredients=tuple(Ingredient((name,), n) for name, n in inputs.items()))
    return replace(game, recipes={**game.recipes, item: (false,)})


def needs(game, item):
    return [{need.items[0]: need.count for need in recipe.ingredients} for recipe in game.recipes.get(item, ())]


def play(agent, task, inventory, max_ticks=3000):
    events, options = [], {"biome": "forest", "inventory": inventory}
    with gymnasium.make("optimus/Overworld-v0") as env:
        episode = agent.run(task, env, 3000, max_ticks=max_ticks, options=options, listeners=[events.append])
    return episode, [event.reason for event in events if isinstance(event, FellBack) and "guess" in event.reason]


@pytest.mark.parametrize(
    ("inputs", "guesses"),
    [
        ({"iron_ingot": 5, "stick": 2}, False),
        ({"iron_ingot": 3, "stick": 2, "cobblestone": 1}, False),
        ({"iron_ingot": 3}, True),
    ],
)
def test_play_corrects_a_recipe_and_the_memory_keeps_it(game, tmp_path, inputs, guesses):
    believed = mistaken(game, "iron_pickaxe", **inputs)
    with Memory.open(tmp_path) as memory:
        episode, guessed = play(optimus.Agent(believed, memory=memory), "2 iron pickaxes", WORKSHOP)
        assert (episode.success, bool(guessed)) == (True, guesses)
    with Memory.open(tmp_path, learns=False) as memory:
        assert needs(revised(believed, memory.evidence(game.name)), "iron_pickaxe") == [{"iron_ingot": 3, "stick": 2}]
        assert play(optimus.Agent(believed, memory=memory), "iron pickaxe", WORKSHOP)[1] == []


def test_a_frozen_agent_carries_nothing_from_one_episode_to_the_next(game):
    agent = optimus.Agent(mistaken(game, "iron_pickaxe", iron_ingot=3), memory=Memory.empty())
    first, second = (play(agent, "iron pickaxe", WORKSHOP) for _ in range(2))
    assert first[1]
    assert (first[0].ticks, first[1]) == (second[0].ticks, second[1])


def test_an_empty_graph_learns_from_a_teachers_plan(game, tmp_path):
    with Memory.open(tmp_path) as memory:
        assert play(optimus.Agent(blank(game), memory=memory), "stone axe", {})[0].ending == "no_plan"
        assert play(optimus.Agent(game, memory=memory), "stone axe", {})[0].success
        assert play(optimus.Agent(blank(game), memory=memory), "stone axe", {})[0].success
        assert play(optimus.Agent(blank(game), memory=memory), "stone hoe", {})[0].ending == "no_plan"


def test_one_refusal_refutes_nothing_and_a_confirmed_recipe_takes_more(game):
    refusal = Evidence("craft", "bucket", 0, {"iron_ingot": 3}, "crafting_table")
    success = replace(refusal, count=1)
    assert needs(revised(game, [refusal]), "bucket") == [{"iron_ingot": 3}]
    assert needs(revised(game, [refusal] * 2), "bucket") == []
    assert needs(revised(game, [success, refusal, refusal]), "bucket") == [{"iron_ingot": 3}]
    assert needs(revised(game, [refusal, refusal, success]), "bucket") == [{"iron_ingot": 3}]


@pytest.mark.parametrize(("counts", "believed"), [([7], 8), ([7, 7], 7), ([7, 8], 8), ([8, 8, 7, 7], 8)])
def test_a_drop_picked_up_during_a_craft_does_not_cheapen_the_recipe(game, counts, believed):
    seen = [Evidence("craft", "furnace", 1, {"cobblestone": count}, "crafting_table") for count in counts]
    assert [[*recipe.values()] for recipe in needs(revised(game, seen), "furnace")] == [[believed]]


def test_a_refuted_recipe_is_followed_by_a_larger_kit(game):
    refusal = Evidence("craft", "torch", 0, {"coal": 1, "stick": 1})
    knowledge = LearnedKnowledge(mistaken(game, "torch", coal=1, stick=1), [refusal] * 2)
    assert needs(knowledge.rules, "torch") == []
    steps = knowledge.plan(Brief("torch", Goal("torch")), [].append)
    assert steps[-1].item == "torch"
    assert sum(steps[-1].inputs.values()) > 2


def test_a_refuted_recipe_is_routed_around_if_there_is_another(game):
    def inputs(*evidence):
        brief = Brief("stick", Goal("stick"), {"oak_planks": 2, "bamboo": 2})
        return LearnedKnowledge(game, evidence).plan(brief, [].append)[-1].inputs

    refusal = Evidence("craft", "stick", 0, inputs())
    assert {*inputs(), *inputs(refusal, refusal)} == {"oak_planks", "bamboo"}


def test_a_slow_search_for_oak_does_not_send_the_agent_after_one_other_species(game):
    slow = Evidence("mine", "oak_log", 1, source="oak_log", ticks=9000)
    brief = Brief("", Goal("chest"))
    naive, taught = (LearnedKnowledge(game, seen).plan(brief, [].append)[0] for seen in ([], [slow] * 9))
    assert (taught.item, taught.alternatives) == (naive.item, naive.alternatives)
    assert taught.ticks > naive.ticks


def test_the_furnace_shows_what_a_smelt_really_takes(game, tmp_path):
    believed = mistaken(game, "stone", oak_log=1)
    with Memory.open(tmp_path) as memory:
        inventory = {"furnace": 1, "coal": 2, "oak_log": 3, "cobblestone": 3}
        assert play(optimus.Agent(believed, memory=memory), "3 stone", inventory)[0].success
        assert {"cobblestone": 1} in needs(revised(believed, memory.evidence(game.name)), "stone")


def test_measured_depths_replace_the_prior(game):
    def height(*evidence):
        return revised(game, evidence).sources["gold_ore"].height

    find = Evidence("mine", "gold_ore", 1, source="gold_ore", ticks=900, height=28)
    prior = game.sources["gold_ore"].height
    assert height(find) == prior
    assert height(*[find] * ENOUGH_FINDS) == 28
    assert height(replace(find, count=0, height=prior, ticks=BARREN_TICKS + 1)) < prior


def test_measured_costs_replace_the_prior_unless_they_are_few(game):
    way = next(way for way in KnowledgeGraph.of(game).sources("dirt") if way.source == "dirt")
    expected = way.trip + way.ticks[None]
    slow = Evidence("mine", "dirt", 1, source="dirt", ticks=round(10 * expected))
    (few,), (many,) = measured([way], [slow]), measured([way], [slow] * 30)
    assert (few.trip, many.trip) == pytest.approx((way.trip, 10 * way.trip), rel=0.01)


def test_evidence_of_the_truth_leaves_plans_valid(game):
    seen = Evidence("craft", "stick", 4, {"birch_planks": 2})
    steps = LearnedKnowledge(game, [seen]).plan(Brief("", Goal("wooden_axe")), [].append)
    assert check_plan(steps, Goal("wooden_axe"), game) is None
