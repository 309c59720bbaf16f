import io

import pytest

QUICK = "--seed", 2000, "--biome", "forest", "--without", "experience"


@pytest.fixture
def explore(optimus, tmp_path):
    return lambda *more: optimus("explore", *QUICK, "--memory", tmp_path / "memory", "--out", tmp_path / "out", *more)


@pytest.fixture
def skills(optimus, tmp_path):
    return lambda *arguments: optimus("skills", *arguments, "--memory", tmp_path / "memory")


def test_skills_that_were_learned_can_be_read_exported_edited_and_run(explore, skills, tmp_path):
    report = explore("--iterations", 3, "--json").json
    assert (report["iterations"], report["milestones"]["crafting_table"]) == (3, 3)
    assert "get_crafting_table" in [each["name"] for each in skills("list", "--json").json["skills"]]
    assert skills("search", "a workbench", "--json").json["skills"][0]["name"] == "get_crafting_table"
    assert "Compiled from a plan that worked" in skills("show", "get_crafting_table").out
    assert "Try get_crafting_table" in skills("show", "get_crafting_tabel").err
    assert skills("run", "get_log", "--count", 2, "--biome", "forest", "--json").json["success"]

    assert skills("export", tmp_path / "shared").code == 0
    (mine := tmp_path / "shared" / "get_bowls.py").write_text(
        'def get_bowls():\n    """Obtains: bowl"""\n    get_crafting_table()\n    get_planks(3)\n    craft("bowl")\n'
    )
    assert skills("run", mine, "--biome", "forest", "--json").json["inventory"]["bowl"] == 4
    fates = skills("add", mine, "--json").json["skills"]
    assert (fates["get_bowls"], fates["get_log"]) == ("new", "duplicate")


def test_a_faulty_file_is_bad_input_and_a_failed_run_is_not(skills, tmp_path):
    (tmp_path / "memory").mkdir()
    (file := tmp_path / "work.py").write_text("def work():\n    open('/etc/passwd').read()\n    mine(3)\n")
    assert [skills(verb, file).code for verb in ("run", "add")] == [2, 2]
    file.write_text("def work():\n    craft('stick')\n")
    assert skills("run", file).code == 1


def test_a_person_can_set_the_tasks_and_judge_them(explore, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a ruby\n2 dirt\nwhat?\nY\nplace dirt\nno\nnot there\n"))
    outcome = explore("--curriculum", "person", "--critic", "person", "--json")
    assert "no item called 'ruby'" in outcome.err
    assert (outcome.json["completed"], outcome.json["failed"]) == (["2 dirt"], ["place dirt"])


def test_a_given_task_that_is_not_done_exits_with_1(explore):
    assert explore("--task", "diamond", "--iterations", 1, "--max-ticks", 30).code == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--curriculum", "best"], "curriculum"),
        (["--teacher", "nowhere"], "Cannot read the suite"),
        (["--task", "beacon"], "No route to beacon"),
        (["--task", "stick", "--teacher", "optimus67"], "take the place"),
        (["--biome", "moon"], "unknown biome"),
    ],
)
def test_bad_input_is_named_before_anything_is_recorded(explore, tmp_path, arguments, complaint):
    outcome = explore(*arguments)
    assert (outcome.code, complaint in outcome.err, (tmp_path / "out").exists()) == (2, True, False)
