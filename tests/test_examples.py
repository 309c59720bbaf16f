"""Each example runs by the command at its top. They share this process, and so its kernels and its CLIP."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

from optimus.cli import main

ROOT = Path(__file__).parents[1]
SAYS = {
    "own_backbone.py": ["The plan is valid_after_feedback. Step 2 (craft 4 stick)", "achieved in"],
    "own_controller.py": ["Lumberjack finished 'mine 1 ", "achieved in"],
    "recipe_questions.py": ["'iron_ore': 7", "'flint_and_steel'", "{'torch': 8}", "craft 3 golden_apple"],
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)

    def run(name, *more):
        (command,) = re.findall(r"^#? *((?:python|optimus) .*examples/.*)$", Path("examples", name).read_text(), re.M)
        program, *arguments = shlex.split(command)
        if program == "python":
            runpy.run_path(*arguments, run_name="__main__")
        else:
            with pytest.raises(SystemExit, match=r"^0$"):
                main([*arguments, *more])
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("name", SAYS)
def test_a_script(run, name):
    said = run(name)
    assert [text for text in SAYS[name] if text not in said] == [], said


def test_the_skill(run):
    episode = json.loads(run("own_skill.py", "--json"))
    assert (episode["skill"], episode["inventory"]["bowl"]) == ("carve_bowls", 8)


def test_the_suite(run):
    groups = json.loads(run("own_suite.toml", "--json", "--workers=1"))["groups"]
    assert {name: group["successes"] for name, group in groups.items()} == {"carpentry": 2, "camp": 2}


def test_no_example_is_left_out():
    assert {path.name for path in ROOT.glob("examples/*.*")} == {*SAYS, "own_skill.py", "own_suite.toml"}
