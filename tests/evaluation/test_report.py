import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.core.errors import InputError
from optimus.evaluation.comparison import compare
from optimus.evaluation.config import EvalConfig
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.report import summarise
from optimus.evaluation.spreadsheet import as_csv
from optimus.evaluation.suite_file import load_suite


def retitled(config, **changes):
    first, *rest = config.suite.tasks
    suite = config.suite.model_copy(update={"tasks": (first.model_copy(update=changes), *rest)})
    return config.model_copy(update={"suite": suite})


def test_overall_weighs_the_five_hard_groups_alike(made_up):
    config = EvalConfig(suite=load_suite("optimus67"), seeds=(0,))
    results = [made_up(trial, trial.task.group in ("wood", "iron")) for trial in config.trials()]
    report = summarise(config, results)
    assert (report.overall.value, report.total.success_rate.value) == (1 / 5, 26 / 67)
    assert summarise(config, [result for result in results if result.group != "gold"]).overall is None


def test_mean_ticks_are_of_successes_and_missing_episodes_are_not_failures(config, made_up):
    _, _, stick, again, buried, _ = config.trials()
    death = made_up(buried, False, 9, ending="died", cause="lava")
    report = summarise(config, [made_up(stick, ticks=30), made_up(again, ticks=50), death])
    hard, easy = report.groups["hard"], report.groups["easy"]
    assert (hard.episodes, hard.successes, hard.mean_ticks, hard.mean_game_seconds) == (3, 2, 40, 2)
    assert (hard.deaths, hard.failures) == (1, {"died: lava": 1})
    assert (easy.episodes, easy.success_rate, easy.mean_ticks) == (0, None, None)
    assert (report.ticks, report.unfinished) == (89, 3)


@given(st.data())
def test_the_order_of_finishing_leaves_no_trace(config, made_up, data):
    fates = st.fixed_dictionaries({"success": st.booleans(), "ticks": st.integers(0, 300), "cause": st.text("ab")})
    results = [made_up(trial, **data.draw(fates)) for trial in config.trials()]
    shuffled = data.draw(st.permutations(results))
    assert summarise(config, shuffled).model_dump_json() == summarise(config, results).model_dump_json()


@pytest.mark.parametrize(("name", "cell"), [("=1+1", "'=1+1"), (" @a", "' @a"), ('a, "b"', 'a, "b"')])
def test_a_name_stays_text_in_a_spreadsheet(config, name, cell):
    rows = csv.DictReader(as_csv(summarise(retitled(config, name=name), [])).splitlines())
    assert next(rows)["name"] == cell


@pytest.fixture
def stored(tmp_path, made_up):
    def store(name, config, ticks):
        """`ticks` has None for a loss."""
        directory = EvalDirectory(tmp_path / name)
        with directory.claimed(config):
            for trial, taken in reversed(list(zip(config.trials(), ticks, strict=False))):
                directory.add_result(made_up(trial, taken is not None, taken or 999), b"")
        return directory

    return store


def test_a_comparison_pairs_by_task_and_seed(config, stored):
    first = stored("a", config, [100, 50, None, None, 70, 80])
    second = stored("b", config, [60, None, 10, 20, None])
    comparison = compare(first, second)
    total = comparison.total
    assert (total.pairs, total.successes, total.only_first, total.only_second) == (5, (3, 3), 2, 2)
    assert (total.mean_ticks, comparison.unpaired, comparison.differences) == ((100, 60), (1, 0), [])
    assert (comparison.tasks["stick"].gain.value, comparison.tasks["stick"].p_value) == (1, 0.5)
    assert comparison.overall_gain.value == pytest.approx(1 / 3)


def test_evaluations_with_nothing_in_common_are_not_compared(config, stored):
    first = stored("a", config, [1])
    with pytest.raises(InputError, match="no finished episode"):
        compare(first, stored("b", config.model_copy(update={"seeds": (5,)}), [1]))
    with pytest.raises(InputError, match="dirt means '2 dirt'"):
        compare(first, stored("c", retitled(config, goal="9 dirt"), [1]))
