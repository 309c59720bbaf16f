from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.core.errors import InputError
from optimus.core.goal import Goal
from optimus.evaluation.config import Conditions, EvalConfig, Trial, format_seeds, parse_seeds
from optimus.evaluation.suite_file import load_suite
from optimus.planner.task import parse_task

GROUP = "[groups.a]\nmax_ticks = 10\n"


@pytest.fixture
def read(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_text(text, encoding)
        return load_suite(tmp_path / "mine.toml")

    return write_and_load


def test_optimus67_has_the_papers_groups_and_budgets(game):
    suite = load_suite("optimus67")
    assert Counter((task.group, task.max_ticks, task.start["biome"]) for task in suite.tasks) == {
        ("wood", 3_600, "forest"): 10,
        ("stone", 7_200, "plains"): 9,
        ("iron", 12_000, "plains"): 16,
        ("gold", 36_000, "forest"): 6,
        ("diamond", 36_000, "forest"): 7,
        ("redstone", 36_000, "forest"): 6,
        ("armor", 36_000, "forest"): 13,
    }
    assert suite.overall == suite.groups[2:]
    assert all(parse_task(task.goal, game) == Goal(task.name) for task in suite.tasks)


def test_a_task_inherits_what_it_does_not_set(read):
    tasks = 'tasks = ["stick", {name = "deep", goal = "3 torches", position = [1, 12, 3], max_ticks = 5}]'
    plain, deep = read(f'{GROUP}biome = "desert"\ninventory = {{coal = 2}}\n{tasks}').tasks
    assert (plain.name, plain.max_ticks, plain.start) == ("stick", 10, {"biome": "desert", "inventory": {"coal": 2}})
    assert (deep.name, deep.max_ticks, deep.start) == ("deep", 5, {"position": [1, 12, 3], "inventory": {"coal": 2}})

    anywhere = [Trial(task=task, seed=0, conditions=Conditions(biome="any")).start for task in (plain, deep)]
    assert anywhere == [plain.start | {"biome": "any"}, deep.start]


def test_a_file_saved_on_windows_reads_the_same(read):
    text = f'{GROUP}tasks = ["stick"]\n'
    assert read(text.replace("\n", "\r\n"), "utf-8-sig") == read(text)
    with pytest.raises(InputError, match="UTF-8"):
        read(text, "utf-16")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "groups: Field required"),
        ("groups = [", "not TOML"),
        (f"{GROUP}tasks = []", "groups.a: tasks: the list is empty"),
        (f'{GROUP}tasks = ["stick"]\nbudget = 3', "groups.a.budget"),
        (f"{GROUP}tasks = [3]", "groups.a.tasks.0"),
        (f'{GROUP}tasks = ["stick", "stik"]', "groups.a.tasks.1: goal: .*Did you mean stick"),
        (f'{GROUP}tasks = ["stick", "stick"]', "groups.a.tasks.1: name: an earlier task"),
        (f'{GROUP}tasks = ["stick"]\nbiome = "moon"', "groups.a: unknown biome 'moon'"),
        (f'{GROUP}tasks = [{{goal = "stick", name = "a\\nb"}}]', "groups.a.tasks.0.name"),
        (f'{GROUP}tasks = [{{goal = "stick", position = [0, 900, 0]}}]', "groups.a.tasks.0: position.1"),
        (f'{GROUP}tasks = [{{goal = "stick", inventory = {{cake_mix = 1}}}}]', "groups.a.tasks.0: inventory"),
        (f'{GROUP}tasks = [{{goal = "stick", max_ticks = 0}}]', "groups.a.tasks.0.max_ticks"),
        (f'{GROUP}tasks = [{{goal = "stick", max_ticks = true}}]', "groups.a.tasks.0.max_ticks"),
        ('[groups.a]\ntasks = ["stick"]', "groups.a.tasks.0: max_ticks"),
        (f'overall = ["b"]\n{GROUP}tasks = ["stick"]', "overall: there is no group 'b'"),
    ],
)
def test_a_wrong_suite_is_refused_with_the_field_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_selection_has_an_overall_only_if_those_groups_are_whole():
    suite = load_suite("optimus67")
    assert suite.select(suite.overall).overall == suite.overall
    part = suite.select(suite.overall[:-1], ["shield", "stick"])
    assert (len(part.tasks), part.groups, part.overall) == (37, ("wood", *suite.overall), ())


def test_tasks_and_groups_are_found_as_people_type_them():
    suite = load_suite("optimus67")
    assert suite.select(["Wood "], ["Iron pickaxe", "golden-axe"]) == suite.select(
        ["wood"], ["iron_pickaxe", "golden_axe"]
    )
    twins = suite.model_copy(update={"tasks": [suite.tasks[0].model_copy(update={"name": n}) for n in ("a b", "a_b")]})
    assert twins.task_name("a_b") == "a_b"
    with pytest.raises(InputError, match="Try a b, a_b"):
        twins.task_name("A-B")


def test_every_episode_has_a_world_of_its_own_that_never_changes():
    suite = load_suite("optimus67")
    worlds = {trial.key: trial.world_seed for trial in EvalConfig(suite=suite, seeds=range(30)).trials()}
    assert len(set(worlds.values())) == 67 * 30
    (alone,) = EvalConfig(suite=suite.select(tasks=["stick"]), seeds=(7,), conditions={"assist": "ore"}).trials()
    assert alone.world_seed == worlds["stick", 7] == 0x3B951F10B1A0  # printf stick/7 | sha256sum


@given(st.sets(st.integers(0, 40), min_size=1))
def test_seeds_read_back_as_they_are_written(seeds):
    assert parse_seeds(format_seeds(seeds)) == tuple(sorted(seeds))


@pytest.mark.parametrize("text", ["", "-1", "4-2", "1,", "1.5", "a-b", "1-2-3", "0-99999999999999", "9" * 5000])
def test_bad_seeds_are_refused(text):
    with pytest.raises(InputError, match=r"[Ss]eeds"):
        parse_seeds(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("a = " + "[" * 10_000, "nested too deeply", id="deep"),
        pytest.param("#" * 1_000_001, "more than 1,000,000 bytes", id="long"),
        pytest.param(f"groups.a.tasks = {[1] * 1000}", "and 995 more$", id="all wrong"),
    ],
)
def test_a_huge_suite_gets_a_short_refusal(tmp_path, text, message):
    (tmp_path / "huge.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_suite(tmp_path / "huge.toml")
