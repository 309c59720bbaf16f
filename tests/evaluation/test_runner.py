import json
import os
import shutil
import signal

import psutil
import pytest

from optimus.core.errors import InputError
from optimus.evaluation.config import Conditions
from optimus.evaluation.local import LocalWorkers
from optimus.evaluation.records import Fault
from optimus.evaluation.runner import ATTEMPTS, evaluate
from optimus.memory.memory import Memory


def only(config, task):
    return config.model_copy(update={"suite": config.suite.select(tasks=[task]), "seeds": (0,)})


def test_each_episode_says_how_it_ended_and_where_the_ticks_went(reference):
    results = {result.key: result for result in reference.results()}
    won, late, dead = results["dirt", 0], results["stick", 0], results["buried", 0]
    assert (won.success, won.ending, won.cause, won.inventory) == (True, "achieved", None, {"dirt": 2})
    assert (late.success, late.ending, late.ticks) == (False, "out_of_time", 100)
    assert late.cause.startswith("mine ")
    assert late.fallbacks == {"digging blind at #": 3}
    assert late.failed_steps == {f"{late.cause}: dug for # ticks, until tick #": 2}
    assert (dead.success, dead.ending, dead.cause) == (False, "died", "suffocation")
    assert all(sum(result.ticks_by_step.values()) == result.ticks for result in results.values())
    assert len({result.world_seed for result in results.values()}) == 6
    assert won.peak_memory_mb > 50


def test_longest_budgets_go_first_and_a_lost_episode_is_not_retried(config, directory, worker, stage):
    evaluate(config, directory, worker)
    assert [result.task for result in directory.results()] == ["buried", "buried", "dirt", "dirt", "stick", "stick"]
    assert len(stage.starts()) == 6
    assert len({(start.pid, start.agent) for start in stage.starts()}) == 1


def test_results_do_not_depend_on_workers_or_on_one_that_crashes(config, directory, reference, stage, outcomes):
    victim = config.trials()[0]
    stage.order(victim, "die")
    with LocalWorkers(2) as workers:
        report = evaluate(config, directory, workers)
    assert outcomes(directory) == outcomes(reference)
    assert [fault.key for fault in directory.faults()] == [victim.key]
    assert "lost the worker" in next(iter(report.errors))
    assert len(stage.starts()) == 7
    assert not any(psutil.pid_exists(start.pid) for start in stage.starts())


def test_an_exception_is_shown_and_retried_but_never_scored(config, directory, worker, stage):
    config, news = only(config, "dirt"), []
    stage.order(config.trials()[0], *["raise"] * (ATTEMPTS + 1))
    report = evaluate(config, directory, worker, news.append)
    assert (report.unfinished, report.total.episodes) == (1, 0)
    assert report.errors == {"ZeroDivisionError: [/bold] on order": ATTEMPTS}
    assert [fault for fault in news if isinstance(fault, Fault)] == directory.faults()
    assert "saboteur.py" in directory.faults()[0].traceback

    report = evaluate(config, directory, worker)
    assert (report.unfinished, report.total.successes, len(directory.faults())) == (0, 1, ATTEMPTS + 1)


def test_an_agent_that_claims_what_the_world_denies_is_an_error(config, directory, worker, stage):
    config = only(config, "stick")
    stage.order(config.trials()[0], "lie")
    assert evaluate(config, directory, worker).total.successes == 0
    assert "but the world has" in directory.faults()[0].error


def test_a_finished_evaluation_plays_nothing_and_reports_the_same(config, directory, reference, worker, stage):
    shutil.copytree(reference.path, directory.path)
    assert evaluate(config, directory, worker) == reference.report()
    assert stage.starts() == []


def test_conditions_reach_the_world_and_are_named_in_every_result(config, directory, worker, stage):
    conditions = Conditions(assist="ore", biome="desert", true_labels=True, agent=config.conditions.agent)
    evaluate(only(config, "stick").model_copy(update={"conditions": conditions}), directory, worker)
    assert "sand" in directory.results()[0].inventory
    named = conditions.reading(Memory.starter().name)
    for name in ("episodes.jsonl", "report.json", "config.json"):
        assert json.loads((directory.path / name).read_text())["conditions"] == named.model_dump(mode="json")
    rows = (directory.path / "report.csv").read_text().splitlines()[1:]
    assert all("DIAGNOSTIC with true labels, assisted with ore, biome desert" in row for row in rows)


def test_kill_9_loses_and_repeats_nothing(command, config, directory, reference, worker, stage, outcomes, until):
    stuck = config.trials()[1]
    stage.order(stuck, "hang")
    process = command()
    until(lambda: stage.starts(stuck))
    with pytest.raises(InputError, match="Another process"):
        evaluate(config, directory, worker)
    process.kill()
    process.communicate(timeout=300)  # the pipes close only once the worker has gone too
    before = directory.results()
    assert len(before) == 3

    assert evaluate(config, directory, worker).total.episodes == 6
    assert directory.results()[:3] == before
    assert directory.results()[3].elapsed > before[-1].elapsed
    assert outcomes(directory) == outcomes(reference)
    assert [len(stage.starts(trial)) for trial in config.trials()] == [1, 2, 1, 1, 1, 1]


def test_ctrl_c_stops_the_workers_and_leaves_a_report(command, config, directory, stage, until):
    stuck = config.trials()[0]
    stage.order(stuck, "hang")
    process = command()
    (start,) = until(lambda: stage.starts(stuck))
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, out) == (130, "")
    assert "resumes" in err
    assert "Traceback" not in err
    assert not psutil.pid_exists(start.pid)
    assert json.loads((directory.path / "report.json").read_text())["unfinished"] == 4


def test_the_command_exits_with_3_if_an_episode_keeps_breaking_down(command, config, stage):
    stage.order(config.trials()[0], *["raise"] * ATTEMPTS)
    process = command("--task", "dirt")
    out, err = process.communicate()
    assert (process.returncode, json.loads(out)["unfinished"], json.loads(out)["total"]["episodes"]) == (3, 1, 1)
    assert err.count("Error in dirt, seed 0, not scored: ZeroDivisionError: [/bold] on order") == ATTEMPTS


@pytest.mark.parametrize(
    ("conditions", "message"),
    [({"biome": "moon"}, "unknown biome"), ({"agent": "saboteur:Nobody"}, "Cannot import the agent")],
)
def test_bad_conditions_are_refused_before_anything_is_written(config, directory, worker, conditions, message):
    with pytest.raises(InputError, match=message):
        evaluate(config.model_copy(update={"conditions": Conditions(**conditions)}), directory, worker)
    assert not directory.path.exists()
