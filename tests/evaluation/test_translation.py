import pytest

from optimus.core.errors import InputError
from optimus.core.rules import load_game
from optimus.evaluation.suite_file import load_suite
from optimus.planner.task import parse_task


def test_minecraft_1_11_lacks_six_of_the_67(minedojo_installed):
    suite = load_suite("optimus67", "minedojo")
    assert set(suite.not_applicable) == {
        "smithing_table",
        "blast_furnace",
        "stonecutter",
        "smoker",
        "chain",
        "charcoal",
    }
    goals = {task.name: parse_task(task.goal, load_game("1.11.2")).item for task in suite.tasks}
    assert {name: item for name, item in goals.items() if name != item} == {"note_block": "noteblock"}
    with pytest.raises(InputError, match=r"not applicable.*1\.11\.2 has no smoker"):
        suite.select(tasks=["smoker"])


def test_luanti_has_its_own_pickaxes_and_chooses_the_start():
    suite = load_suite("pickaxes", "luanti")
    assert [parse_task(task.goal, load_game("luanti")).item for task in suite.tasks] == [
        *("pick_wood", "pick_stone", "pick_steel")
    ]
    whole = load_suite("optimus67", "luanti")
    assert "piston" in whole.not_applicable
    assert not whole.overall  # no redstone is left
    assert all(task.start == {} for task in whole.tasks)
    with pytest.raises(InputError, match="No task of the suite predicaments applies"):
        load_suite("predicaments", "luanti")


def test_a_suite_of_ones_own_is_in_the_terms_of_its_world(tmp_path, minedojo_installed):
    (path := tmp_path / "own.toml").write_text('[groups.a]\nmax_ticks = 9\ntasks = ["reeds", "harvest_8_log"]')
    assert [task.start for task in load_suite(path, "minedojo").tasks] == [{}, {"task": "harvest_8_log"}]
    with pytest.raises(InputError, match="Luanti has no item called 'reeds'"):
        load_suite(path, "luanti")
