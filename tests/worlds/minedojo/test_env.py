import sys

import gymnasium
import numpy as np
import pytest

from optimus.core.errors import InputError, ServiceError
from optimus.core.goal import Goal
from optimus.worlds.minedojo.installation import import_minedojo
from optimus.worlds.minedojo.tasks import find_task, task_ids
from tests.stand_in.bridge import StandIn
from tests.stand_in.overlay import draw_over


def test_a_seed_and_a_biome_reach_the_game_and_each_reset_closes_the_last(make, caplog):
    games = []
    with make(bridge=lambda: games.append(StandIn()) or games[-1]) as env:
        observation, info = env.reset(seed=5, options={"biome": "desert"})
        assert (observation in env.observation_space, info) == (True, {"ticks": 0, "game": "1.11.2"})
        x, _, z = observation["location_stats"]["pos"].astype(int).tolist()
        assert games[0].simulation.voxels.terrain.biome(x, z).name == "DESERT"
        env.reset(seed=0)
        assert [game.is_closed for game in games] == [True, False]
    assert (games[0].seed, games[1].seed != 0, games[1].is_closed) == (5, True, True)
    assert caplog.records == []


def test_bad_input_changes_nothing(make, dojo):
    for settings in ({"image_size": (0, 5)}, {"lidar": (1, 1)}, {"task": "combat_cow_plains_barehand"}, {"task": ""}):
        with pytest.raises(InputError):
            make(**settings)
    run = dojo()
    for options in ({"biome": "moon"}, {"inventory": {"oak_log": 1}}, {"hollow": "pit"}):
        with pytest.raises(InputError):
            run.env.reset(options=options)
    with pytest.raises(InputError):
        run.act(craft="oak_planks")
    with pytest.raises(InputError, match="lidar"):
        run.stage.labels(np.arange(1), (1, 1))
    assert (run.act(), run.info["ticks"]) == (None, 2)


def test_death_ends_the_episode_though_the_player_respawns(dojo):
    run = dojo({"dirt": 3})
    run.stage.move_to((3.5, run.simulation.player.position[1], 3.5), 0, 0)
    run.simulation.player.health = 1
    run.put("lava", 3, 1, 3)
    run.act(ticks=20)
    assert (run.terminated, run.took, "death" in run.info) == (True, 1, True)
    assert run.simulation.player.health == 20
    run.act(forward=1)
    assert (run.terminated, run.took, run.items) == (True, 0, {"dirt": 3})
    assert (run.observation["life_stats"]["life"][0], run.observation["location_stats"]["pos"][0]) == (0, 3.5)


def test_time_runs_out_even_within_a_verb(dojo):
    run = dojo({"log": 1}, max_ticks=2)
    assert (run.act(craft="planks"), run.truncated, run.info["ticks"]) == (None, True, 2)


@pytest.mark.parametrize("task", [None, "harvest_1_log"])
def test_a_crash_is_not_an_ending(dojo, task):
    run = dojo(task=task)
    run.game.has_crashed = True
    with pytest.raises(ServiceError, match="crashed"):
        run.act()
    assert run.game.is_closed
    with pytest.raises(ServiceError, match="reset"):
        run.act()


@pytest.mark.parametrize(
    ("fault", "raised"), [(EOFError("no Gradle"), ServiceError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_launch_that_fails_leaves_no_game(make, fault, raised):
    class Failing(StandIn):
        def reset(self, *_):
            raise fault

    game = Failing()
    with pytest.raises(raised, match=str(fault) or None):
        make(bridge=lambda: game).reset()
    assert game.is_closed


def test_a_missing_package_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "minedojo", None)
    import_minedojo.cache_clear()
    with pytest.raises(ServiceError, match="make minedojo"):
        gymnasium.make("optimus/MineDojo-v0")


def test_the_hud_lies_within_its_mask(dojo):
    run = dojo({"dirt": 1}, image_size=(160, 256))
    drawn = (draw_over(np.full((160, 256, 3), 7, np.uint8), run.simulation) != 7).any(-1)
    hud = run.env.unwrapped.hud
    assert drawn.any()
    assert hud[drawn].all()
    assert hud.mean() < 0.4


def test_a_harvest_task_is_judged_by_minedojo_and_can_be_played_twice(dojo):
    for _ in range(2):
        run = dojo(task="harvest_1_planks")
        run.give("oak_log", 1)
        assert (run.env.unwrapped.goal, run.info["success"]) == (Goal("planks"), False)
        run.act(craft="planks")
        assert (run.info["success"], run.terminated) == (True, False)
    with pytest.raises(InputError, match="its own inventory"):
        run.env.reset(options={"inventory": {"planks": 1}})


def test_a_task_brings_its_own_tools_and_animals(dojo):
    run = dojo(task=next(name for name in task_ids() if "milk" in name and "bucket" in name and "cow" in name))
    assert run.items == {"bucket": 1}
    herds = run.simulation.herds
    assert herds.species(-1) == "cow"
    herds.add("cow", (0.5, run.simulation.player.position[1], 2.5))
    run.act(camera=run.turn_to(0, 1.5, 2), use=1)
    assert (run.items, run.info["success"]) == ({"milk_bucket": 1}, True)


def test_a_tech_tree_task_wants_its_item_used(dojo):
    run = dojo(task="techtree_from_barehand_to_wooden_pickaxe")
    run.give("wooden_pickaxe", 1)
    assert (run.env.unwrapped.goal.is_met(run.items), run.info["success"]) == (True, False)
    run.put("dirt", 0, 2, 1)
    run.act(attack=1, ticks=20)
    assert run.info["success"]


def test_every_task_has_a_goal_that_the_rules_know(make):
    items = make().unwrapped.game.items
    goals = [find_task(name).goal for name in task_ids()]
    assert len(goals) > 1000
    assert all(goal.item in items and goal.count >= 1 for goal in goals)
