import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optimus.backbones.backbone import Reply
from optimus.core.errors import InputError
from optimus.core.events import FellBack
from optimus.core.goal import Goal
from optimus.memory.revision import blank
from optimus.planner.knowledge import LearnedKnowledge
from optimus.skills.chronicle import Chronicle, Failure
from optimus.skills.critic import StateCritic
from optimus.skills.curriculum import Frontier, Lottery, Prospects
from optimus.skills.notebook import Notebook
from optimus.skills.novelty import family
from optimus.skills.proposals import ModelCurriculum
from optimus.skills.tasks import Task
from optimus.skills.teacher import TEACHER, Assignment, Teacher
from optimus.skills.upkeep import Upkeep

WOODWORK = "oak_log", "oak_planks", "stick", "crafting_table"
FRAMES = (np.zeros((8, 8, 3), np.uint8),) * 2


def ignore(event):
    pass


def having_found(*items):
    past = Chronicle(found=dict.fromkeys(items, 1))
    past.complete(Task("begin", "free", ()))
    return past


def after_tasks(count):
    past = Chronicle()
    for number in range(count):
        past.complete(Task(f"task {number}", "free", ()))
    return past


@pytest.mark.parametrize(
    ("text", "kind", "item", "count"),
    [
        ("Mine 3  iron ore.", "gain", "iron_ore", 3),
        ("kill 2 cows", "gain", "beef", 2),
        ("hunt a chicken", "gain", "chicken", 1),
        ("hunt 2 leather", "gain", "leather", 2),
        ("Wear iron boots", "equip", "iron_boots", 1),
        ("eat a steak", "eat", "cooked_beef", 1),
    ],
)
def test_tasks_are_read_as_people_and_models_word_them(game, text, kind, item, count):
    task = Task.read(text, game, "")
    assert (task.kind, task.goals) == (kind, (Goal(item, count),))


def test_what_names_no_item_is_free_only_where_that_is_allowed(game):
    assert Task.read("build a hut", game, "", may_be_free=True).kind == "free"
    with pytest.raises(InputError, match="no item called 'hut'"):
        Task.read("build a hut", game, "")


def test_families_merge_colours_and_species_only(game):
    names = "birch_fence", "dark_oak_log", "light_blue_wool", "iron_sword", "redstone"
    assert [family(name, game) for name in names] == ["fence", "log", "wool", "iron_sword", "redstone"]


def test_the_frontier_takes_what_leads_furthest_first(knowledge, situation):
    now = situation(inventory=dict.fromkeys(WOODWORK, 8))
    assert Frontier(knowledge).propose(now, having_found(*WOODWORK), ignore).gain == Goal("wooden_pickaxe")


@settings(max_examples=15)
@given(st.data())
def test_a_proposal_is_always_new_and_can_be_planned(knowledge, situation, data):
    reachable = [item for item in knowledge.rules.items if item in knowledge.planner.prices]
    found = data.draw(st.lists(st.sampled_from(reachable), max_size=25, unique=True))
    now, past = situation(inventory=dict.fromkeys(found, 1)), having_found(*found)
    for curriculum in Frontier(knowledge), Lottery(knowledge, 0):
        goal = curriculum.propose(now, past, ignore).gain
        assert goal.item not in found
        assert Prospects(knowledge, now, past).steps(goal)


def test_a_failed_search_bars_all_that_needs_it_until_something_changes(knowledge, situation):
    past, dye, cactus = having_found(), Task.to_get(Goal("green_dye"), ""), Task.to_get(Goal("cactus"), "")
    past.fail(Failure(cactus, "cactus", (0, 70, 0), frozenset(["grass_block", "oak_log"])))

    def is_open(task, **facts):
        return Prospects(knowledge, situation(**facts), past).ticks(task) is not None

    assert not is_open(cactus)
    assert not is_open(dye, inventory={"diamond": 1})
    assert is_open(dye, nearby=("cactus",))
    assert is_open(cactus, position=(300, 70, 0))
    past.complete(cactus)
    assert is_open(dye)


def test_upkeep_begins_with_a_log_makes_room_and_finds_food(knowledge, situation):
    upkeep = Upkeep(Frontier(knowledge), knowledge)
    assert "birch_log" in upkeep.propose(situation(), Chronicle(), ignore).gain.items
    clutter = [item for item in knowledge.rules.items if item.endswith(("_slab", "_stairs"))][:29]
    inventory = dict.fromkeys([*clutter, "iron_pickaxe", "crafting_table", "iron_ingot", "oak_log"], 1)
    task = upkeep.propose(situation(inventory=inventory), having_found(*inventory), ignore)
    assert task.kind == "store"
    assert len(task.goals) == 18
    assert {goal.item for goal in task.goals} < set(clutter)
    meal = upkeep.propose(situation(food=4, nearby=("pig",)), having_found(), ignore).gain
    assert "porkchop" in meal.item


@pytest.mark.parametrize(("item", "count", "kind"), [("snowball", 16 * 28, "store"), ("cobblestone", 64 * 28, "gain")])
def test_upkeep_counts_the_slots_of_all_but_rubble(knowledge, situation, item, count, kind):
    inventory = {"oak_log": 1, item: count}
    upkeep = Upkeep(Frontier(knowledge), knowledge)
    assert upkeep.propose(situation(inventory=inventory), having_found(*inventory), ignore).kind == kind


def test_a_teacher_sets_one_task_in_sixteen_from_beyond_the_frontier(knowledge, situation, game):
    lessons = [Task.read(text, game, TEACHER) for text in ("stick", "wooden hoe", "iron sword", "compass")]
    teacher, past = Teacher(Lottery(knowledge, 0), lessons, knowledge), having_found(*WOODWORK)
    for _ in range(17):
        past.complete(teacher.propose(situation(), past, ignore))
    assert [(at, task.text) for at, task in enumerate(past.tasks) if task.by == TEACHER] == [
        (1, "iron sword"),
        (17, "compass"),
    ]


def test_the_graph_rejects_what_a_backbone_invents_before_it_costs_a_try(knowledge, situation, scripted):
    backbone, events = (
        scripted("craft 1 copper_sword", "get 1 beacon", "eat 1 apple", "Task: craft 2 stick", "Use planks."),
        [],
    )
    task = ModelCurriculum(backbone, knowledge, Notebook(backbone, {}), 0).propose(
        situation(), having_found(), events.append
    )
    assert (task.gain, task.context) == (Goal("stick", 2), "Use planks.")
    assert sum(isinstance(event, FellBack) for event in events) == 3
    assert "No route to beacon" in backbone.requests[2].messages[-1].text()


def test_the_frontier_chooses_for_a_backbone_that_cannot(knowledge, situation, scripted):
    backbone, events = scripted("no idea"), []
    task = ModelCurriculum(backbone, knowledge, Notebook(backbone, {}), 0).propose(
        situation(), having_found(), events.append
    )
    assert (task.by, len(backbone.requests)) == ("frontier", 5)
    assert "frontier chooses" in events[-1].reason


def test_a_backbone_is_told_more_as_tasks_are_completed(knowledge, situation, scripted):
    now = situation(inventory={"stick": 1, "poppy": 2}, nearby=("cow", "sand"))

    def ever_shown(progress):
        prompts = []
        for seed in range(6):
            backbone = scripted("get 1 dirt")
            ModelCurriculum(backbone, knowledge, Notebook(backbone, {}), seed).propose(
                now, after_tasks(progress), ignore
            )
            prompts += [request.messages[0].text() for request in backbone.requests if request.form]
        return [
            any(word in each for each in prompts)
            for word in ("1 stick", "cow", "poppy", "Place:", "Health", "Which blocks")
        ]

    assert [sum(ever_shown(progress)) for progress in (0, 5, 7, 10, 15)] == [1, 2, 3, 4, 6]


def test_a_question_is_not_asked_twice_however_it_is_typed(scripted):
    backbone = scripted("With shears.", "unknown")
    notebook = Notebook(backbone, {"Where is clay found?": "In rivers."})
    questions = "How do I get wool?", "how do I get wool ?", "Where is clay found?", "What is a shulker?"
    assert [notebook.answer(each, 0, ignore) for each in questions] == [
        "With shears.",
        "With shears.",
        "In rivers.",
        "",
    ]
    assert len(backbone.requests) == 2


@pytest.mark.parametrize(
    ("text", "after", "success"),
    [
        ("get 2 dirt", {"inventory": {"dirt": 5}}, True),
        ("get 2 dirt", {"inventory": {"dirt": 4}}, False),  # three were held before
        ("equip dirt", {"in_hand": "dirt"}, True),
        ("equip dirt", {"inventory": {"dirt": 3}}, False),
        ("place 3 dirt", {}, True),
        ("place 3 dirt", {"chests": (((0, 0, 0), {"dirt": 3}),)}, False),
        ("store 3 dirt", {"chests": (((0, 0, 0), {"dirt": 3}),)}, True),
        ("eat apple", {"food": 14}, True),
        ("eat apple", {"food": 10}, False),
    ],
)
def test_the_critic_asks_no_backbone_where_the_state_decides(game, situation, scripted, text, after, success):
    backbone, before = scripted("yes"), situation(inventory={"dirt": 3, "apple": 1}, food=10)
    judgement = StateCritic(backbone).judge(Task.read(text, game, ""), before, situation(**after), FRAMES, ignore)
    assert (judgement.success, bool(judgement.critique), backbone.requests) == (success, not success, [])


@pytest.mark.parametrize(
    ("replies", "success", "critique"),
    [
        (["**Yes.**"], True, ""),
        (["Perhaps", "No, it has no roof."], False, "it has no roof."),
        ([Reply("yes", flaw="refused")], False, ""),
    ],
)
def test_a_free_task_is_judged_by_the_backbone_from_frames(situation, scripted, replies, success, critique):
    backbone = scripted(*replies)
    judgement = StateCritic(backbone).judge(Task("build a hut", "free", ()), situation(), situation(), FRAMES, ignore)
    assert (judgement.success, judgement.critique) == (success, critique)
    assert len(backbone.requests[0].messages[0].frames) == 2


def test_a_given_task_is_split_only_if_the_agents_graph_has_a_route(game, knowledge, situation):
    task = Task.read("wooden pickaxe", game, "user")
    first, whole = (
        Assignment([task], known, split=True, library=None).propose(situation(), Chronicle(), ignore)
        for known in (knowledge, LearnedKnowledge(blank(game)))
    )
    assert (first.by, whole) == ("plan", task)
