"""The package as pip installs it from its wheel, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
USE = """
import optimus, gymnasium
agent = optimus.Agent()
print(optimus.__file__, gymnasium.spec("optimus/Overworld-v0").id, "oak_log" in agent.perception.kinds)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "-t", site, ROOT], check=True)
    return site


def files_in(package):
    return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_file_of_the_package(site):
    assert files_in(site / "optimus") == files_in(ROOT / "optimus")


def test_it_runs_elsewhere_and_writes_nothing_into_itself(site, tmp_path):
    def run(*arguments):
        own = {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1", "XDG_CACHE_HOME": str(tmp_path)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | own, text=True)

    before, command = set(site.rglob("*")), site / "bin" / "optimus"
    assert run("-c", USE).split() == [str(site / "optimus" / "__init__.py"), "optimus/Overworld-v0", "True"]
    assert json.loads(run(command, "plan", "iron pickaxe", "--json"))["steps"][-1]["item"] == "iron_pickaxe"
    assert json.loads(run(command, "memory", "stats", "--json"))["clips"] > 0
    run(command, "view", "--graph", "--no-open")
    assert "iron_pickaxe" in (tmp_path / "graph.html").read_text()
    assert set(site.rglob("*")) == before
