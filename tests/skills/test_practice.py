"""Skills in play, in the real world and the real sandbox."""

import pytest

from optimus.agent import Agent
from optimus.core.events import FellBack, Said, SkillEnded, SkillStarted, StepStarted
from optimus.core.goal import Goal, Step
from optimus.core.skill import PERSON, SkillError
from optimus.exploration.keeping import Keeper
from optimus.skills.compiler import Compiler
from optimus.skills.source import read_skill

FOREST = {"biome": "forest"}


def skill(*lines, name="work", goal=None):
    return read_skill("\n    ".join([f"def {name}():", *lines]), PERSON, goal)


def stock(agent, item):
    keeper = Keeper(agent, agent.skills)
    for each in keeper.compiled(Goal(item), ()):
        keeper.keep(each, {})


def play(agent, env, task, **options):
    events = []
    return agent.run(task, env, 2000, listeners=[events.append], options=FOREST, **options), events


def test_a_task_is_done_by_the_skill_for_it_and_goes_on_its_record(agent, env):
    stock(agent, "stone_pickaxe")
    episode, events = play(agent, env, "2 stone pickaxes")
    assert episode.inventory["stone_pickaxe"] == 2
    assert [(e.name, e.failure) for e in events if isinstance(e, SkillEnded)] == [("get_stone_pickaxe", None)]
    entry = agent.skills.entry(agent.skills.named("get_stone_pickaxe"))
    assert (entry.runs, entry.successes, entry.mean_ticks) == (1, 1, episode.ticks)


def test_skills_serve_the_sub_goals_of_a_plan_unless_left_out(agent, env):
    stock(agent, "crafting_table")
    agent.skills.add(skill('craft("stick")', name="whittle", goal="Sticks"), None)
    episode, events = play(agent, env, "wooden axe")
    assert episode.success
    assert {e.name for e in events if isinstance(e, SkillStarted)} == {"get_log", "whittle"}
    _, events = play(Agent(memory=agent.memory, without=["skills", "experience"]), env, "wooden axe")
    assert not any(isinstance(event, SkillStarted) for event in events)


def test_planning_takes_over_from_a_skill_that_fails_and_in_the_end_it_retires(agent, env):
    agent.skills.add(skill('craft("stick", 4)', goal="stick"), None)
    for count in range(1, 5):
        episode, events = play(agent, env, f"{count} sticks")
        assert episode.success
        assert sum(isinstance(e, FellBack) and "planning, since a skill failed" in e.reason for e in events) == 1
    assert not any(isinstance(event, SkillStarted) for event in play(agent, env, "stick")[1])


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('mine("log", "three")', "Expected `int`"),
        ('craft("copper_sword")', "no item called 'copper sword'"),
        ('teleport("diamond")', "teleport"),
    ],
)
def test_a_fault_that_can_be_read_off_the_code_costs_no_tick(agent, env, line, fault):
    episode = agent.run_skill(skill('mine("dirt")', line), env, 0)
    assert (episode.ending, episode.ticks) == ("unmet", 0)
    assert fault in episode.detail
    assert "line 3" in episode.detail


@pytest.mark.parametrize(
    ("line", "feedback"),
    [
        ('craft("stick")', "it uses 2 oak_planks, with 0 held"),
        ('mine("iron_ore")', "it needs a stone_pickaxe"),
        ('mine("iron_ingot")', "mine cannot give iron_ingot; use"),
        ('eat("apple")', "no apple is held"),
        ('mine("dirt", -1)', "The count must be from 1"),
        ('explore("unicorn")', "no block or animal called 'unicorn'"),
        ('place_at("dirt", 10**400, 0, 0)', "over 32 blocks"),
        ('take("diamond")', "no chest holds more diamond"),
    ],
)
def test_the_world_says_what_a_step_lacks(agent, env, line, feedback):
    assert feedback in agent.run_skill(skill(line), env, 0).detail


def test_the_budget_of_ticks_ends_a_skill_that_catches_everything(agent, env):
    greedy = skill("while True:", "    try:", '        mine("dirt", 64)', "    except BaseException:", "        pass")
    episode = agent.run_skill(greedy, env, 0, max_ticks=150)
    assert (episode.ending, episode.ticks) == ("out_of_time", 150)


def test_a_skill_reads_its_body_and_builds_where_it_says(agent, env):
    events = []
    builder = skill(
        "x, y, z = position()",
        'place("planks")',
        'craft("planks", 8)',
        'equip("iron_helmet")',
        'print(held("planks"), health(), food(), outdoors(), "grass_block" in nearby(), fuel())',
    )
    inventory = {"oak_planks": 1, "oak_log": 1, "birch_log": 1, "iron_helmet": 1}
    episode = agent.run_skill(
        builder, env, 3, options={"biome": "plains", "inventory": inventory}, listeners=[events.append]
    )
    assert episode.inventory == {"oak_planks": 4, "birch_planks": 4, "iron_helmet": 1}
    assert [event.text for event in events if isinstance(event, Said)] == ["8 20.0 20.0 True True 12"]
    assert [event.step.action for event in events if isinstance(event, StepStarted)][:2] == ["place", "craft"]


def test_a_skill_crafts_by_whichever_recipe_it_can_pay_for_and_explores_for_a_group(agent, env):
    options = {"biome": "plains", "inventory": {"iron_nugget": 9, "crafting_table": 1}}
    episode = agent.run_skill(skill('craft("iron_ingot")', 'assert explore("log", 3000)'), env, 3, options=options)
    assert (episode.success, episode.inventory["iron_ingot"]) == (True, 1)


def test_a_new_version_takes_over_only_by_doing_as_well_on_fresh_worlds(agent):
    keeper = Keeper(agent, agent.skills)
    slow, quick, broken = (skill(line, goal="dirt") for line in ('mine("dirt", 9)', 'mine("dirt")', 'craft("dirt")'))
    assert [keeper.keep(each, {}).outcome for each in (slow, broken, quick, slow)] == [
        "new",
        "rejected",
        "replaced",
        "rejected",
    ]
    assert agent.skills.named("work").key == quick.key


def test_every_item_in_reach_compiles_to_skills_that_pass_the_checks_and_call_in_no_circle(agent, knowledge):
    prices, compiled = knowledge.planner.prices, {}
    for item in filter(prices.__contains__, knowledge.rules.items):
        for each in Compiler(knowledge.rules, prices, (), compiled).skills_for(Goal(item)):
            assert all(name in compiled for name in each.calls if name.startswith("get_"))
            compiled[each.name] = each
    assert len(compiled) > 250
    for name in (
        "get_compass",
        "get_lava_bucket",
        "get_white_bed",
        "get_cooked_beef",
        "get_snow_block",
        "get_oak_leaves",
    ):
        agent.check_skill(compiled[name], list(compiled.values()))


def test_the_way_that_worked_is_compiled_unless_it_goes_in_a_circle(knowledge):
    def source(step):
        return Compiler(knowledge.rules, knowledge.planner.prices, [step], ()).skills_for(Goal(step.item))[-1].source

    assert "shear(short)" in source(Step("shear", "white_wool", 1, "sheep", tool="shears"))
    assert 'hunt("white_wool", short)' in source(Step("kill", "white_wool", 1, "sheep"))
    assert 'smelt("iron_ingot"' in source(Step("craft", "iron_ingot", 1, inputs={"iron_nugget": 9}))


def test_a_goal_that_is_no_item_is_refused(agent):
    with pytest.raises(SkillError, match="says that it obtains ruby"):
        agent.check_skill(skill("pass", goal="ruby"))
