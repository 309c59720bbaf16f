import json

import pytest

from optimus.core.experience import Case, Clip, Lesson, Opinion, PastPlan, Signs
from optimus.core.goal import Goal
from optimus.evaluation.exams.paper import Question, sample
from optimus.evaluation.exams.planning import OtherPlans
from optimus.evaluation.exams.reflection import score_judge
from optimus.memory.memory import Memory
from optimus.planner.fixed_knowledge import FixedKnowledge
from optimus.planner.strategy import Brief
from optimus.reflector.model import ModelJudge

STICK = "mine 1 oak_log\ncraft 4 oak_planks\ncraft 4 stick"


@pytest.fixture
def exam(optimus, tmp_path):
    return lambda suite, *more: optimus("eval", "--suite", suite, "--out", tmp_path / "out", *more)


def counts(rates):
    return {name: (rate["count"], rate["of"]) for name, rate in rates.items()}


def test_the_graph_passes_planning(exam):
    code, report, _ = exam("planning")
    assert (code, report["score"]["value"]) == (0, 1)
    assert sum(rate["of"] for rate in report["groups"].values()) == 67


def test_an_outage_is_not_scored_and_the_exam_resumes(exam, server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPTIMUS_CACHE", "0")
    server.says(STICK).fails(401, "expired").says(STICK)
    command = "planning", "--backbone", "openai/m", "--task", "stick", "--task", "bowl"
    assert exam(*command)[:2] == (3, None)
    assert len((tmp_path / "out/answers.jsonl").read_text().splitlines()) == 1

    code, report, _ = exam(*command)
    assert (code, len(server.bodies), report["prompt_tokens"]) == (0, 4, 270)
    assert counts(report["groups"]) == {"wood": (1, 2)}
    assert counts(report["rates"])["valid at once"] == counts(report["rates"])["repaired"] == (1, 2)
    first = json.loads((tmp_path / "out/transcript.jsonl").read_text().splitlines()[0])
    assert (first["question"], first["images"], first["reply"]) == ("stick/0", 1, STICK)

    code, _, complaint = exam(*command, "--without", "knowledge")
    assert code == 2
    assert "another exam" in complaint


def test_no_past_plan_that_makes_the_item_is_shown(game, tmp_path):
    knowledge, goals = FixedKnowledge(game), map(Goal, ["stone_axe", "stone_pickaxe", "iron_pickaxe"])
    plans = tuple(PastPlan(g.item, g, tuple(knowledge.plan(Brief("", g), print)), True, 1) for g in goals)
    with Memory.open(tmp_path / "memory") as memory:
        memory.learn(Lesson(game.name, plans=plans))
        assert OtherPlans(memory).similar_plan("", Goal("stone_pickaxe")).goal.item == "stone_axe"
        assert OtherPlans(memory).similar_plan("", Goal("stick")) is None


def test_accuracy_is_balanced_over_the_verdicts(scripted, plain):
    opinions = [*[Opinion("continue")] * 8, Opinion("complete"), *[Opinion("replan", "trapped")] * 2]
    cases = [Case(Clip((plain(0, 0, 0),), "mine dirt", Signs()), opinion, True) for opinion in opinions]
    judge = ModelJudge(scripted(*["continue"] * 9, "replan in_water", "replan trapped"), Memory.empty())
    report = score_judge(judge, cases, Memory.empty())
    assert report.score.low < report.score.value == pytest.approx(2 / 3)
    assert (report.rates["predicament"].count, report.rates["predicament"].of) == (1, 2)


@pytest.mark.parametrize(("without", "rows"), [([], 3), (["failures"], 2), (["successes"], 1), (["experience"], 0)])
def test_reflection_shows_the_cases_that_an_ablation_leaves(exam, server, without, rows):
    server.says("continue")
    options = [word for part in without for word in ("--without", part)]
    code, report, _ = exam("reflection", "--backbone", "openai/m", "--limit", 1, *options)
    assert (code, report["score"]["value"]) == (0, pytest.approx(1 / 3))
    assert json.dumps(server.bodies[0]).count("Row ") == rows


def test_a_limit_takes_evenly_from_each_group():
    questions = [Question(str(number), "ab"[number == 10], print) for number in range(11)]
    assert [question.name for question in sample(questions, 2)] == ["2", "7", "10"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["planning", "--without", "knowledge"], "nothing is left"),
        (["planning", "--without", "reflection"], "plays nothing"),
        (["planning", "--group", "wod"], "wood"),
        (["reflection", "--group", "wood"], "complete, continue, replan"),
    ],
)
def test_bad_input_writes_nothing(exam, tmp_path, arguments, message):
    code, _, complaint = exam(*arguments)
    assert (code, (tmp_path / "out").exists()) == (2, False)
    assert message in complaint
