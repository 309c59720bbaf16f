"""Whatever a person types or a model replies gives a sound result or the error that callers expect."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from optimus.backbones.backbone import Reply
from optimus.backbones.schema import lines_of
from optimus.controller.failure import StepFailedError
from optimus.core.errors import InputError
from optimus.core.experience import PREDICAMENTS, VERDICTS
from optimus.core.goal import Goal
from optimus.core.rules import load_game
from optimus.core.skill import PERSON, SkillError
from optimus.memory.memory import Memory
from optimus.memory.shape import shape
from optimus.planner.checker import check_plan
from optimus.planner.counts import MAX_COUNT
from optimus.planner.fixed_knowledge import FixedKnowledge
from optimus.planner.model import ModelPlanner
from optimus.planner.model_details import without_tunnels
from optimus.planner.model_outline import ACTIONS, outline_form
from optimus.planner.strategy import Brief
from optimus.planner.task import parse_task
from optimus.planner.wish import read_wish
from optimus.reflector.model import read_opinion
from optimus.skills.chronicle import Chronicle
from optimus.skills.critic import StateCritic
from optimus.skills.notebook import Notebook
from optimus.skills.orders import VERBS, meaning
from optimus.skills.proposals import ModelCurriculum
from optimus.skills.signatures import skill_stub
from optimus.skills.source import read_skill
from optimus.skills.tasks import KINDS, Task
from optimus.skills.writer import Writer

GAME = load_game()
FRAMES = (np.zeros((8, 8, 3), np.uint8),) * 2
SLOW = settings(max_examples=settings().max_examples // 4)


def one_of(words):
    return st.sampled_from(words.split() if isinstance(words, str) else sorted(words))


def joined(parts, joint=" ", most=6):
    return st.lists(parts, max_size=most).map(joint.join)


def in_turn(*parts, joint=" "):
    return st.tuples(*parts).map(joint.join)


def ignore(event):
    pass


noise = st.text(max_size=6) | one_of("* ` ``` \" ' : - . , ? # = \\ { [ \0 \u00b2 \u00d7 \u0663 \ufeff minecraft:")
counts = st.integers(-1, 70).map(str) | one_of(f"x x2 1, 1,000 1.5 a twenty hundred stack of 999999 {'9' * 5000}")
items = one_of(GAME.items) | one_of([*GAME.words, *GAME.animals, "oak_log", "oak_planks", "stick", "air"])
verbs = one_of([*ACTIONS, *KINDS, "hunt", "get", "please", "and"])
tasks = in_turn(verbs, counts, items) | joined(verbs | counts | items | noise)
verdicts = joined(one_of([*VERDICTS, *PREDICAMENTS, "yes", "No", "answer", "Verdict:", "not"]) | noise)
documents = st.recursive(
    st.none() | st.floats() | st.integers() | tasks,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(one_of("rows action count item"), inner),
    max_leaves=6,
)
docstrings = joined(one_of('Obtains: log Chop. \\n \\r \\t \\0 \\\\ \\" \\ud800 \\f') | st.just("\n    "), " ")
statements = docstrings.map('"""{}"""'.format) | st.sampled_from(
    ["pass", "# why", "", "mine('log')", "x = 1; y = 2", "\\", "def inner(): pass", "nonlocal x", "f'''{1}\n'''", "\f"]
)
heads = st.sampled_from(["def work():", "def work(count=1):  # how", "def work(\n) -> 'é':", "x = 1\ndef é():"])
functions = in_turn(heads, joined(statements, "\n    ", 3), joint="\n    ") | in_turn(heads, statements)
code = joined(functions | one_of("```python ``` work() Sure!") | noise, "\n", 4) | functions


def replies(texts):
    return st.builds(Reply, texts, flaw=st.sampled_from([None] * 4 + ["cut off", "refused"]))


def assert_real(goal):
    assert set(goal.items) <= GAME.items.keys()
    assert 1 <= goal.count <= MAX_COUNT


@given(tasks)
def test_task_text(text):
    with suppress(InputError):
        assert_real(parse_task(text, GAME))


@given(one_of(GAME.items), st.integers(1, MAX_COUNT), one_of(["{1} {0}", "{0} x{1}", "\u201cGet {1:,} {0}.\u201d"]))
def test_a_count_and_an_item_are_read_as_written(item, count, form):
    goal = parse_task(form.format(item.replace("_", " ").title(), count), GAME)
    assert (goal.item, goal.count) == (item, count)


@given(tasks, st.booleans())
def test_the_task_of_an_exploration(text, may_be_free):
    with suppress(InputError):
        task = Task.read(text, GAME, PERSON, may_be_free=may_be_free)
        assert len(task.goals) == (task.kind != "free")
        for goal in task.goals:
            assert_real(goal)


@given(one_of(VERBS.values()), tasks | items)
def test_the_argument_of_a_primitive(primitive, word):
    with suppress(StepFailedError):
        assert_real(meaning(primitive, word, GAME))


@SLOW
@given(replies(tasks | in_turn(items, counts)))
def test_the_meaning_of_a_wish(scripted, reply):
    with suppress(InputError):
        assert_real(read_wish("something to sit on", GAME, scripted(reply), ignore))


@given(documents.map(json.dumps) | documents.map(lambda rows: json.dumps({"rows": rows})) | noise)
def test_structured_output_becomes_lines_or_is_left_as_it_is(text):
    lines = lines_of(text, outline_form(GAME))
    assert lines == text or lines.count(" ") >= 2 * len(json.loads(text)["rows"])


@pytest.fixture(scope="module")
def graph():
    return FixedKnowledge(without_tunnels(GAME))


@SLOW
@given(replies(joined(in_turn(one_of(ACTIONS), counts, items), "\n", 3) | joined(tasks, "\n")))
def test_a_plan_is_repaired_whatever_it_says(scripted, graph, reply):
    brief = Brief("a stick", Goal("stick"), {"oak_log": 1, "iron_pickaxe": 1, "bucket": 1, "shears": 1, "furnace": 1})
    steps = ModelPlanner(scripted(reply), graph, Memory.empty()).plan(brief, ignore)
    assert check_plan(steps, brief.goal, graph.rules, brief.have) is None


@given(verdicts)
def test_only_replanning_has_a_predicament(text):
    if opinion := read_opinion(text):
        assert opinion.verdict in text.lower()
        assert opinion.predicament is None or opinion.verdict == "replan"


@SLOW
@given(replies(verdicts))
def test_the_critic_passes_only_what_the_model_does(scripted, situation, reply):
    task = Task("build a hut", "free", ())
    judgement = StateCritic(scripted(reply)).judge(task, situation(), situation(), FRAMES, ignore)
    assert not judgement.success or ("yes" in reply.text.lower() and reply.flaw != "refused")


@SLOW
@given(replies(tasks))
def test_a_proposal_can_always_be_begun(scripted, knowledge, situation, reply):
    backbone, now = scripted(reply), situation(inventory={"oak_log": 3, "bread": 1}, food=9)
    task = ModelCurriculum(backbone, knowledge, Notebook(backbone, {}), 0).propose(now, Chronicle(), ignore)
    assert knowledge.planner.plan(task.gain.on_top_of({}), {}) if task.gain else task.goals[0].is_met(now.inventory)


@example(reply=Reply('def work():\n    """\n     \\r"""'), goal="")
@given(reply=replies(code), goal=st.sampled_from(["", "log"]))
def test_written_code_is_a_skill_that_reads_back(scripted, situation, reply, goal):
    try:
        source = Writer(scripted(reply), None).write(Task("chop", "free", ()), situation(), [], None, ignore)
        skill = read_skill(source, PERSON, goal, "Chop.")
    except SkillError:
        return
    assert (read_skill(skill.source, PERSON), skill.goal) == (skill, goal or None)
    assert shape(skill.source) == shape(skill.source + "# a comment\n")
    assert skill_stub(skill).startswith(f"def {skill.name}(")
