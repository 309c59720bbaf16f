"""Evaluations and their memories."""

import pytest

from optimus.core.errors import InputError
from optimus.core.events import Consulted, PlanChecked, Reflected
from optimus.core.experience import Evidence, Lesson, Opinion
from optimus.evaluation.config import Conditions
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.ledger import Ledger
from optimus.evaluation.report import summarise
from optimus.evaluation.runner import ATTEMPTS, evaluate
from optimus.memory.memory import Memory

ASIDE = Lesson("1.11.2", evidence=(Evidence("mine", "dirt", 1),))  # what some other writer adds


@pytest.fixture(scope="module")
def learning(config):
    conditions = Conditions(agent=config.conditions.agent, learn=True, without=["experience"])
    return config.model_copy(update={"conditions": conditions})


@pytest.fixture(scope="module")
def undisturbed(learning, worker, tmp_path_factory):
    """The directory, and the name of the memory at the end."""
    directory = EvalDirectory(tmp_path_factory.mktemp("undisturbed"))
    with Memory.open(tmp_path_factory.mktemp("memory")) as memory:
        evaluate(learning, directory, worker, memory=memory)
        return directory, memory.name


@pytest.fixture
def memory(tmp_path):
    with Memory.open(tmp_path / "memory") as memory:
        yield memory


def names(directory, seed):
    return {result.conditions.memory for result in directory.results() if result.seed == seed}


def test_a_frozen_memory_is_named_in_every_result_and_must_not_change(config, directory, worker, stage, memory):
    memory.learn(ASIDE)
    name = memory.name
    assert evaluate(config, directory, worker, memory=memory).conditions.memory == name == memory.name
    assert names(directory, 0) == names(directory, 1) == {name}
    assert not directory.snapshot.exists()
    with pytest.raises(InputError, match=f"memory: {name}, then empty"):
        evaluate(config, directory, worker, memory=Memory.empty())


def test_each_pass_reads_the_memory_as_the_last_left_it(undisturbed):
    directory, at_the_end = undisturbed
    (first,), (second,) = names(directory, 0), names(directory, 1)
    assert first == "empty" != second != at_the_end == Memory.open(directory.snapshot, learns=False).name
    assert not list(directory.path.glob("lessons/*"))


def test_clips_reach_the_memory_from_the_worker(config, directory, worker, stage, memory):
    conditions = Conditions(agent=config.conditions.agent, learn=True)
    changes = {"conditions": conditions, "suite": config.suite.select(tasks=["dirt"]), "seeds": (0,)}
    evaluate(config.model_copy(update=changes), directory, worker, memory=memory)
    *_, case = memory.cases()
    assert (case.clip.sub_goal, case.opinion) == ("mine dirt", Opinion("complete"))


def test_an_outage_holds_back_later_passes_and_changes_no_result(
    learning, undisturbed, directory, worker, stage, memory, outcomes
):
    stage.order(learning.passes()[0][2], *["outage"] * ATTEMPTS)  # the first to be played becomes the last
    report = evaluate(learning, directory, worker, memory=memory)
    assert (report.total.episodes, report.errors) == (2, {"ServiceError: the server is down": ATTEMPTS})
    assert memory.name == "empty"
    evaluate(learning, directory, worker, memory=memory)
    assert (outcomes(directory), memory.name) == (outcomes(undisturbed[0]), undisturbed[1])


def test_kill_9_loses_and_repeats_no_lesson(
    command, learning, undisturbed, directory, worker, stage, memory, outcomes, until
):
    stage.order(stuck := learning.passes()[1][0], "hang")
    process = command("--learn", "--without", "experience", "--memory", memory.file.parent)
    until(lambda: stage.starts(stuck))
    process.kill()
    process.communicate(timeout=300)
    assert len(directory.results()) == 4
    evaluate(learning, directory, worker, memory=memory)
    assert (outcomes(directory), memory.name) == (outcomes(undisturbed[0]), undisturbed[1])


def test_a_stop_while_lessons_go_in_or_another_writer_changes_no_result(
    learning, undisturbed, directory, worker, stage, memory, outcomes, tmp_path
):
    def interrupt(_):
        raise KeyboardInterrupt

    memory.absorb = interrupt  # by which time the snapshot has the first lesson
    with pytest.raises(KeyboardInterrupt):
        evaluate(learning, directory, worker, memory=memory)
    del memory.absorb
    with pytest.raises(InputError, match="learns_into"), Memory.open(tmp_path / "another") as another:
        evaluate(learning, directory, worker, memory=another)
    memory.learn(ASIDE)
    evaluate(learning, directory, worker, memory=memory)
    assert outcomes(directory) == outcomes(undisturbed[0])
    assert memory.evidence("1.16.5") == Memory.open(undisturbed[0].snapshot, learns=False).evidence("1.16.5") != []


def test_the_report_counts_plans_tokens_and_verdicts(config, made_up):
    ledger = Ledger()
    for cached in (False, True):
        ledger(Consulted(0, "plan", "?", 1, "!", 100, 7, cached))
    ledger(PlanChecked(0, "repaired", ()))
    ledger(Reflected(0, "mine dirt", Opinion("replan", "trapped"), "cases", ()))
    counts = {"plans": ledger.plans, "tokens": ledger.tokens, "verdicts": ledger.verdicts}
    report = summarise(config, [made_up(trial, **counts) for trial in config.trials()[:2]])
    assert (report.plans, report.verdicts) == ({"repaired": 2}, {"replan: trapped": 2})
    assert report.tokens == {"prompt": 400, "reply": 28, "cached": 214}
