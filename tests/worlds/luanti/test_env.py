"""Whole launches: arguments, endings, and the two clocks."""

import time

import gymnasium
import numpy as np
import pytest

from optimus.core.errors import InputError, ServiceError
from optimus.worlds.luanti import installation


@pytest.mark.parametrize("settings", [{"view_distance": 8}, {"image_size": (0, 5)}, {"max_ticks": 0}])
def test_bad_arguments_are_refused_before_the_game_is_looked_for(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        gymnasium.make("optimus/Luanti-v0", **settings)


def test_without_the_game_the_error_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(installation, "GAME_FOLDERS", ())
    with pytest.raises(ServiceError, match=r"apt-get install minetest xvfb|needs Linux"):
        gymnasium.make("optimus/Luanti-v0")


def test_time_stands_still_between_steps_and_a_long_fall_kills(launch):
    env = launch(render_mode="rgb_array")
    options = {"position": (0.5, 60, 64.5), "inventory": {"pick_stone": 1}, "uses_left": {"pick_stone": 7}}
    observation, info = env.reset(seed=1, options=options)
    assert info == {"ticks": 0, "game": "luanti", "lockstep": True}
    assert observation["inventory"]["durability"][0] == 7
    time.sleep(0.5)
    observation, *_ = env.step({})
    assert observation["location_stats"]["pos"] == pytest.approx([0.5, 60, 64.5], abs=0.05)
    assert np.array_equal(env.render(), observation["rgb"])
    for _ in range(4):
        observation, _, terminated, truncated, info = env.step({"ticks": 20})
    assert (terminated, truncated, info["death"], observation["life_stats"]["life"][0]) == (True, False, "fall", 0)
    assert observation["inventory"]["name"][0] == "pick_stone"
    assert env.step({"jump": 1})[-1] == info


@pytest.mark.parametrize("night_vision", [True, False])
def test_night_vision_lights_deep_rock_and_max_ticks_cuts_a_hold(launch, night_vision):
    env = launch(night_vision=night_vision, max_ticks=5)
    env.reset(seed=1, options={"position": (0.5, -140, 0.5)})
    env.unwrapped.stage.fill((-3, -141, -3), (3, -136, 3), "stone")
    env.unwrapped.stage.fill((-2, -140, -2), (2, -137, 2), "air")
    observation, _, terminated, truncated, info = env.step({"ticks": 20})
    assert (observation["rgb"].mean() > 40) == night_vision
    assert (terminated, truncated, info["ticks"]) == (False, True, 5)


def test_without_a_compiler_the_game_runs_in_real_time(launch, monkeypatch, tmp_path):
    (tmp_path / "Xvfb").symlink_to(installation.find_installation().xvfb)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(ServiceError, match="needs a C compiler"):
        launch(lockstep=True)
    with pytest.warns(UserWarning, match="real time"):
        env = launch()
    start, info = env.reset(seed=1, options={"inventory": {"tree": 1}})
    assert not info["lockstep"]
    time.sleep(1)
    env.step({"camera": [10, -90], "craft": "wood"})
    observation, *_, info = env.step({"forward": 1, "ticks": 10})
    assert info["ticks"] > 20  # the pause counts
    assert observation["inventory"]["name"][0] == "wood"
    assert observation["location_stats"]["yaw"][0] == pytest.approx(-90, abs=0.1)
    assert observation["location_stats"]["pos"][0] > start["location_stats"]["pos"][0] + 0.5
