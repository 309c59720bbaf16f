from dataclasses import replace

import gymnasium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optimus.agent import Agent
from optimus.backbones.backbone import Reply
from optimus.backbones.load import load_backbone
from optimus.core.errors import ServiceError
from optimus.core.events import Episode, PlanChecked
from optimus.core.experience import Lesson, PastPlan
from optimus.core.goal import Goal, Step
from optimus.evaluation.suite_file import load_suite
from optimus.memory.memory import Memory
from optimus.planner.checker import Replay, check_plan
from optimus.planner.fixed_knowledge import FixedKnowledge
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.model import ModelPlanner
from optimus.planner.model_details import Reviewer, without_tunnels
from optimus.planner.model_outline import ACTIONS
from optimus.planner.planner import NoRouteError
from optimus.planner.recalled import RecalledPlanner
from optimus.planner.strategy import Brief

PICKAXE = Brief("craft a wooden pickaxe", Goal("wooden_pickaxe"))
GOOD = "mine 3 oak_log; craft 12 oak_planks; craft 4 stick; craft 1 crafting_table; craft 1 wooden_pickaxe"
SHORT = GOOD.replace("12 oak", "8 oak")
ITEMS = ["oak_log", "oak_planks", "stick", "crafting_table", "cobblestone", "charcoal", "dirt", "beef", "no_such"]
lines = st.builds(Step, st.sampled_from(ACTIONS), st.sampled_from(ITEMS), st.sampled_from([0, 1, 3, 4, 8]))


@pytest.fixture(scope="module")
def knowledge(game):
    return FixedKnowledge(without_tunnels(game))


@pytest.fixture(scope="module")
def reviewer(knowledge):
    return Reviewer(knowledge.rules, knowledge.graph)


@pytest.fixture
def memory(tmp_path, knowledge):
    steps = tuple(knowledge.plan(PICKAXE, print))
    with Memory.open(tmp_path / "memory") as memory:
        memory.learn(Lesson("1.16.5", plans=(PastPlan(PICKAXE.task, PICKAXE.goal, steps, True, 900),)))
        yield memory


def outline(steps):
    return "; ".join(map(str, steps))


def follow(planner, brief, game, tree="oak_log"):
    """Takes the first step of each plan, as the agent does, among trees of one species."""
    replay, taken = Replay(without_tunnels(game), brief.have), []
    while not brief.goal.is_met(replay.have):
        step, *rest = planner.plan(brief, [].append)
        taken.append(replace(step, item=tree, source=tree) if tree in step.alternatives else step)
        replay.apply(taken[-1])
        brief = replace(brief, have=+replay.have, tick=len(taken), rest=rest)
        assert len(taken) < 30
    return taken


def test_a_right_outline_of_any_benchmark_task_is_found_valid(knowledge, reviewer):
    for task in load_suite("optimus67").tasks:
        brief = Brief(task.goal, Goal(task.goal))
        bare = [Step(step.action, step.item, step.count) for step in knowledge.plan(brief, print)]
        assert reviewer.review(bare, brief).fault is None, task.goal


@given(st.lists(lines, max_size=8), st.dictionaries(st.sampled_from(ITEMS[:-1]), st.integers(0, 9)))
def test_details_never_change_steps_or_counts(reviewer, plan, have):
    assert outline(reviewer.review(plan, replace(PICKAXE, have=have)).steps) == outline(plan)


@settings(max_examples=30)
@given(st.lists(lines, max_size=6))
def test_any_plan_is_repaired_into_a_valid_one(scripted, knowledge, plan):
    planner = ModelPlanner(scripted(f"mine 2 oak_log; {outline(plan)}"), knowledge, Memory.empty())
    assert check_plan(planner.plan(PICKAXE, [].append), PICKAXE.goal, knowledge.rules) is None


@pytest.mark.parametrize(
    ("plan", "have", "fault"),
    [
        ("mine 1 iron_ore", {"wooden_pickaxe": 1}, "it needs a stone_pickaxe"),
        ("craft 2 stick", {"oak_planks": 9}, "each batch of 4"),
        ("smelt 1 iron_ingot", {"iron_ore": 1, "furnace": 1}, "ticks of fuel"),
        ("mine 1 bowl", {}, "no bowl to mine"),
        ("craft 1 jetpack", {}, "no item called jetpack"),
        ("mine 1 dirt", {}, "ends with 0 of the 1"),
        (Reply("I cannot help.", flaw="refused"), {}, "was refused"),
        (Reply("mine 3 oak", flaw="cut off"), {}, "was cut off"),
        ("%%%", {}, "ACTION COUNT ITEM"),
    ],
)
def test_the_fault_goes_back_to_the_model(scripted, knowledge, plan, have, fault):
    backbone = scripted(plan, GOOD)
    proposal = ModelPlanner(backbone, knowledge, Memory.empty()).propose(replace(PICKAXE, have=have), [].append)
    assert proposal.standing == "valid_after_feedback"
    assert fault in backbone.requests[1].messages[-1].text()


def test_fuel_is_what_later_steps_can_spare(reviewer):
    brief = Brief("", Goal("torch"), {"coal": 1, "stick": 1, "oak_planks": 1, "furnace": 1, "sand": 1})
    review = reviewer.review([Step("smelt", "glass", 1), Step("craft", "torch", 4)], brief)
    assert (review.fault, review.steps[0].fuel) == (None, {"oak_planks": 1})


def test_the_model_gets_frame_task_subgraph_and_past_plan(scripted, knowledge, memory, plain):
    backbone = scripted(GOOD)
    ModelPlanner(backbone, knowledge, memory).plan(Brief("an axe!", Goal("stone_axe"), frame=plain(1, 2, 3)), [].append)
    (message,) = backbone.requests[0].messages
    assert len(message.frames) == 1
    for words in ("an axe!", "craft 1 stone_axe, from", "with a wooden_pickaxe", "earlier plan for 1 wooden_pickaxe"):
        assert words in message.text()


@pytest.mark.parametrize(("plan", "asked"), [(GOOD, 1), (SHORT, 2)])
def test_a_plan_is_followed_among_birches_without_asking_again(game, scripted, knowledge, plan, asked):
    backbone = scripted(plan)
    taken = follow(ModelPlanner(backbone, knowledge, Memory.empty()), PICKAXE, game, tree="birch_log")
    assert (taken[1].item, len(backbone.requests)) == ("birch_planks", asked)


def test_only_oak_will_do_for_an_oak_boat(scripted, knowledge):
    backbone = scripted("mine 3 oak_log; craft 12 oak_planks; craft 1 crafting_table; craft 1 oak_boat")
    steps = ModelPlanner(backbone, knowledge, Memory.empty()).plan(Brief("", Goal("oak_boat")), [].append)
    assert steps[0].alternatives == ()


def test_a_setback_or_a_loss_is_put_to_the_model(scripted, knowledge):
    backbone = scripted(GOOD)
    planner = ModelPlanner(backbone, knowledge, Memory.empty())
    _, *rest = planner.plan(PICKAXE, [].append)
    planner.plan(replace(PICKAXE, tick=9, have={"oak_log": 1}, rest=rest), [].append)
    planner.plan(replace(PICKAXE, tick=19, setback="trapped in a pit"), [].append)
    assert len(backbone.requests) == 3
    assert "trapped in a pit" in backbone.requests[2].messages[0].text()


def test_repair_keeps_the_valid_start_as_far_as_it_is_of_use(scripted, knowledge):
    planner, events = ModelPlanner(scripted("mine 5 oak_log; mine 9 sand"), knowledge, Memory.empty()), []
    proposal = planner.propose(PICKAXE, events.append)
    assert (outline(proposal.kept), len(proposal.added)) == ("mine 5 oak_log", 4)
    assert events[-1] == PlanChecked(0, "repaired", ("The plan ends with 0 of the 1 wooden_pickaxe wanted.",) * 2)


@pytest.mark.parametrize(("options", "asked"), [({"repair": False}, 2), ({"use_graph": False}, 1)])
def test_without_repair_a_faulty_plan_is_played_to_its_fault(game, scripted, knowledge, options, asked):
    backbone = scripted(SHORT)
    with pytest.raises(NoRouteError, match="Step 5"):
        follow(ModelPlanner(backbone, knowledge, Memory.empty(), **options), PICKAXE, game)
    assert len(backbone.requests) == asked
    assert ("oak_planks" in backbone.requests[0].messages[0].text()) == ("use_graph" not in options)


def test_tunnels_are_no_fault_and_bring_spare_logs(game, scripted):
    backbone = scripted("mine 1 oak_log; mine 3 diamond")
    brief = Brief("", Goal("diamond", 3), {"iron_pickaxe": 1})
    proposal = ModelPlanner(backbone, LearnedKnowledge(game), Memory.empty()).propose(brief, [].append)
    logs, diamonds = proposal.steps
    assert (proposal.standing, diamonds.count) == ("valid", 3)
    assert logs.count > 1


@pytest.mark.parametrize("have", [{}, {"spruce_log": 1}, {"stick": 2, "crafting_table": 1}])
def test_a_recalled_plan_is_followed_from_wherever_things_stand(game, memory, have):
    taken = follow(RecalledPlanner(memory), replace(PICKAXE, have=have), game, tree="birch_log")
    assert not {"stick", "crafting_table"} & have.keys() & {step.item for step in taken}


@pytest.mark.parametrize("made_whole", [True, False])
def test_a_set_is_recalled_whole_or_piece_by_piece(game, knowledge, memory, made_whole):
    tools = Goal("wooden_hoe", besides=("wooden_axe",))
    for goal in [tools] if made_whole else [Goal("wooden_hoe"), Goal("wooden_axe")]:
        steps = tuple(knowledge.plan(Brief("", goal), print))
        memory.learn(Lesson("1.16.5", plans=(PastPlan("", goal, steps, True, 900),)))
    taken = follow(RecalledPlanner(memory), Brief("", tools), game)
    assert {"wooden_hoe", "wooden_axe"} <= {step.item for step in taken}


def test_a_plan_for_another_goal_is_not_recalled(memory):
    with pytest.raises(NoRouteError, match="memory holds no plan"):
        RecalledPlanner(memory).plan(Brief("", Goal("wooden_axe")), [].append)


def test_the_agent_plays_a_models_own_plan(scripted):
    agent = Agent(memory=Memory.empty(), backbone=scripted(GOOD), without=["reflection"], repair=False)
    assert agent.run(PICKAXE.task, gymnasium.make("optimus/Overworld-v0"), 1, options={"biome": "forest"}).success


def test_an_outage_ends_no_episode_as_a_failure(server):
    server.fails(503, "overloaded")
    agent, events = Agent(memory=Memory.empty(), backbone=load_backbone("openai/m", retries=0)), []
    with pytest.raises(ServiceError):
        agent.run("stick", gymnasium.make("optimus/Overworld-v0"), 1, listeners=[events.append])
    assert not any(isinstance(event, Episode) for event in events)


def test_the_command_says_how_the_plan_fared(optimus, server):
    server.says("minecraft:wooden_pickaxe 1").says(SHORT.replace("; ", "\n"))
    command = "plan", "something to break stone with", "--backbone", "openai/m"
    code, report, _ = optimus(*command)
    assert (code, report["item"], report["standing"]) == (0, "wooden_pickaxe", "repaired")
    assert [exchange["purpose"] for exchange in report["transcript"]] == ["wish", "plan", "plan again"]
    code, report, complaint = optimus(*command, "--no-repair")
    assert (code, report["standing"], report["steps"]) == (1, "invalid", [])
    assert "Step 5" in complaint


def test_the_command_exits_with_3_on_an_outage(optimus, server):
    server.fails(404, "no such model")
    assert optimus("plan", "stick", "--backbone", "openai/m")[:2] == (3, None)
