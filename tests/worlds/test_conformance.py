from dataclasses import replace

import gymnasium
import numpy as np
import pytest

from optimus.worlds.catalogue import open_world
from optimus.worlds.conformance import conduct, sight
from optimus.worlds.conformance.suite import CHECKS, check_world
from tests.stand_in.bridge import StandIn


def failures(*arguments):
    return {result.check: result.measured for result in check_world(*arguments) if not result.passed}


def test_the_embedded_world_passes():
    assert failures(*open_world("overworld")) == {}


def test_luanti_passes(luanti_installed):
    env, stage, game = open_world("luanti", view_distance=20)
    with env:
        assert failures(env, stage, game) == {}


def test_luanti_keeps_its_field_of_view_on_a_square_frame(luanti_installed):
    env, stage, game = open_world("luanti", view_distance=20, image_size=(161, 161))
    with env:
        assert failures(env, stage, game, [sight.field_of_view, sight.rays_against_picture]) == {}


def test_minedojo_passes_on_the_stand_in(minedojo_installed):
    env, stage, game = open_world("minedojo", bridge=StandIn)
    with env:
        assert failures(env, stage, game) == {}


def mirrored(env):
    def flip(observation):
        return observation | {"rgb": np.ascontiguousarray(observation["rgb"][:, ::-1])}

    return gymnasium.wrappers.TransformObservation(env, flip, None)


def acting(change):
    return lambda env: gymnasium.wrappers.TransformAction(env, change, None)


def without(key):
    return acting(lambda action: {name: value for name, value in action.items() if name != key})


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        (mirrored, sight.field_of_view),
        (mirrored, sight.eye_height),
        (mirrored, sight.rays_against_picture),
        (acting(lambda action: action | {"camera": np.multiply(action.get("camera", 0), [1, -1])}), conduct.turning),
        (acting(lambda action: action | {"left": action.get("right", 0), "right": 0}), conduct.walking),
        (without("ticks"), conduct.observation),
        (without("place"), conduct.placing),
        (without("attack"), conduct.digging),
        (without("craft"), conduct.crafting),
    ],
)
def test_a_faulty_world_fails(fault, check):
    assert check in CHECKS
    env, stage, game = open_world("overworld")
    assert failures(fault(env), stage, game, [check])


@pytest.mark.parametrize(("name", "value"), [("field_of_view", 73), ("eye_height", 1.52)])
def test_rules_that_misstate_the_camera_fail(name, value):
    env, stage, game = open_world("overworld")
    assert failures(env, stage, replace(game, body=replace(game.body, **{name: value})), [getattr(sight, name)])
