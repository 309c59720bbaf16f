import json
import subprocess
import sys
import time

import gymnasium
import pytest

from optimus.agent import Agent
from optimus.controller.controller import PixelController
from optimus.core.errors import InputError
from optimus.core.events import Acted, SkillStarted
from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.run import explore
from optimus.memory.memory import Memory
from optimus.memory.revision import blank

CHOP = '```python\ndef chop_tree():\n    """Chop one log.\n    Obtains: diamond"""\n    mine("log", 1)\n```'
TABLE = 'def make_table():\n    chop_tree()\n    craft("planks", 4)\n    craft("crafting_table")\n'


@pytest.fixture
def config(tmp_path):
    return lambda **settings: ExploreConfig(
        **{"seed": 2000, "biome": "forest", "memory": tmp_path / "memory", "without": ["experience"]} | settings
    )


@pytest.fixture
def directory(tmp_path):
    return ExploreDirectory(tmp_path / "out")


def library(config):
    return Memory.open(config().memory, learns=False).skills


def test_exploring_grows_all_three_memories(config, directory):
    summary = explore(config(without=()), directory, 7)
    assert {"crafting_table", "wooden_pickaxe", "cobblestone"} <= {*summary.items}
    assert summary.tiers["wooden"] == summary.milestones["wooden_pickaxe"]
    stats = Memory.open(config().memory, learns=False).stats()
    assert min(stats.skills, stats.clips, stats.plans, stats.evidence) > 0
    assert library(config).named("get_wooden_pickaxe").author == "compiled"


def test_a_killed_exploration_goes_on_in_the_same_world(config, directory):
    command = (
        f"explore --seed 2000 --biome forest --without experience --out {directory.path} --memory {config().memory}"
    )
    child = subprocess.Popen([sys.executable, "-c", "from optimus.cli import program; program()", *command.split()])
    try:
        while not directory.has_begun() or len(directory.iterations()) < 6:
            assert child.poll() is None
            time.sleep(0.05)
        with pytest.raises(InputError, match="Another process is exploring"):
            explore(config(), directory, 1)
    finally:
        child.kill()
        child.wait()
    before = directory.iterations()
    with (directory.path / "iterations.jsonl").open("a") as log:
        log.write('{"number": 99, "ta')
    explore(config(), directory, len(before) + 2)
    *old, _, last = iterations = directory.iterations()
    assert old == before
    env = gymnasium.make("optimus/Overworld-v0").unwrapped
    env.reset(seed=2000, options={"biome": "forest"})
    infos = [env.advance(action) for each in iterations for action in directory.tape(each).actions]
    assert infos[-1]["ticks"] == last.after.tick
    assert {stack.item for stack in env.simulation.inventory.slots if stack} == {*last.after.inventory}


def test_other_settings_or_damaged_tapes_are_refused(config, directory):
    explore(config(), directory, 2)
    with pytest.raises(InputError, match="seed: 2000, then 1"):
        explore(config(seed=1), directory, 3)
    (directory.path / "tapes" / "00001.json.xz").write_bytes((directory.path / "tapes" / "00002.json.xz").read_bytes())
    with pytest.raises(InputError, match="do not lead to where iteration 2 ended"):
        explore(config(), directory, 3)


def test_after_a_death_it_begins_again_with_nothing(config, directory):
    class Doomed(PixelController):
        def carry_out(self, step, later, checkpoint):
            if step.item == "crafting_table":
                self._avatar.act.__self__._env.unwrapped.simulation.player.death = "lava"
            super().carry_out(step, later, checkpoint)

    summary = explore(config(), directory, 4, agent=Agent(controller=Doomed, without=["experience", "skills"]))
    *_, fatal, reborn = directory.iterations()
    assert (fatal.error, fatal.success, summary.deaths) == ("Died by lava", False, 1)
    assert (reborn.life, reborn.before.tick, reborn.before.inventory) == (1, 0, {})


def test_a_backbone_mends_its_code_from_errors_and_reuses_what_worked(config, directory, scripted):
    drafts = "I would chop a tree.", 'def chop():\n    mine("log", "one")', "def chop():\n    mine('dirt')", CHOP, TABLE
    backbone, events = scripted(*drafts), []
    summary = explore(
        config(tasks=["log", "build a workshop"]), directory, 5, backbone=backbone, listeners=[events.append]
    )
    assert [(each.round, each.success) for each in directory.iterations()] == [(1, 0), (2, 0), (3, 0), (4, 1), (1, 0)]
    prompts = [request.messages[0].text() for request in backbone.requests]
    assert "defines no function" in prompts[1]
    assert "Expected `int`" in prompts[2]
    assert "mine 1 dirt: done\nCritique: 0 of 1 oak_log gained." in prompts[3]
    assert "def chop_tree" in prompts[4]
    assert "crafting_table" in summary.items
    assert [(e.skill.name, e.skill.author, e.skill.goal, e.successes) for e in library(config).entries()] == [
        ("chop_tree", "scripted", "log", 1)
    ]


def test_a_task_is_given_up_after_four_rounds(config, directory, scripted):
    summary = explore(config(curriculum="frontier"), directory, 5, backbone=scripted("def idle():\n    pass"))
    assert [each.round for each in directory.iterations()] == [1, 2, 3, 4, 1]
    assert (summary.failed, summary.skills) == (["get 1 log"], [])


def test_with_no_critic_code_that_does_nothing_is_kept(config, directory, scripted):
    summary = explore(config(critic="none"), directory, 1, backbone=scripted("def idle():\n    pass"))
    assert (summary.items, summary.skills) == ([], ["idle"])


def test_a_teacher_fills_an_empty_graph(config, directory, game):
    with Memory.open(config().memory) as memory:
        agent = Agent(blank(game), memory=memory, without=["experience"])
        summary = explore(config(teacher=["wooden pickaxe"]), directory, 3, agent=agent)
    first, *own = directory.iterations()
    assert (first.task.by, first.success) == ("teacher", True)
    assert "get_wooden_pickaxe" in summary.skills
    assert "wooden_pickaxe" in agent.knowledge.rules.recipes
    assert all(each.task.by != "teacher" for each in own)


def test_a_learned_library_does_a_task_in_a_new_world(config, directory, tmp_path):
    explore(config(tasks=["stone axe"]), directory, 1)
    events = []
    summary = explore(
        config(tasks=["stone axe"], seed=2001), ExploreDirectory(tmp_path / "new"), 50, listeners=[events.append]
    )
    assert (summary.iterations, summary.completed) == (1, ["stone axe"])
    assert next(event for event in events if isinstance(event, SkillStarted | Acted)).name == "get_stone_axe"
    assert json.loads(summary.model_dump_json())["milestones"]["stone_axe"] == 1
