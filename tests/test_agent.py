import gc
import weakref

import gymnasium
import numpy as np
import pytest

import optimus
from optimus.controller.controller import PixelController
from optimus.controller.failure import StepFailedError
from optimus.core.errors import InputError
from optimus.core.events import Acted, Episode, Planned, Started, StepEnded


@pytest.fixture(scope="module")
def agent():
    return optimus.Agent()


@pytest.fixture
def env():
    return gymnasium.make("optimus/Overworld-v0")


class Sealed:
    """An environment with nothing to reach into, and nothing in `info`."""

    def __init__(self, env):
        self.reset = lambda **arguments: (env.reset(**arguments)[0], {})
        self.step = lambda action: (*env.step(action)[:4], {})


def test_an_iron_pickaxe_from_the_observation_alone(agent, env):
    episodes = [agent.run("craft an iron pickaxe", Sealed(env), seed, max_ticks=12_000) for seed in range(2000, 2004)]
    assert sum(episode.success for episode in episodes) >= 3
    assert all(episode.success == ("iron_pickaxe" in episode.inventory) for episode in episodes)


def test_with_black_frames_it_gets_nowhere(agent, env):
    blind = gymnasium.wrappers.TransformObservation(env, lambda seen: seen | {"rgb": np.zeros_like(seen["rgb"])}, None)
    assert not agent.run("stone pickaxe", blind, 2000, max_ticks=3000).success


def test_it_takes_whichever_tree_is_at_hand(agent, env):
    episode = agent.run("crafting table", env, 2000, max_ticks=3600, options={"biome": "taiga"})
    assert episode.success
    assert agent.run("a log", env, 2001, max_ticks=3600, options={"biome": "taiga"}).inventory.keys() & {
        "spruce_log",
        "birch_log",
        "oak_log",
    }


def test_the_same_seed_gives_the_same_episode(agent, env):
    def actions():
        events = []
        agent.run("wooden pickaxe", env, 2000, max_ticks=3600, listeners=[events.append])
        assert [type(event) for event in (*events[:2], *events[-2:])] == [Started, Planned, StepEnded, Episode]
        return [event.action for event in events if isinstance(event, Acted)]

    assert actions() == actions()


def test_it_plans_again_from_the_real_inventory_when_a_step_fails(env):
    class Clumsy(PixelController):
        fumbled = False

        def carry_out(self, step, later, checkpoint):
            if step.item == "stick" and not self.fumbled:
                self.fumbled = True
                self.senses.act({"discard": "oak_planks"})
                raise StepFailedError("dropped the planks")
            super().carry_out(step, later, checkpoint)

    events, options = [], {"inventory": {"oak_log": 2}}
    episode = optimus.Agent(controller=Clumsy).run("stick", env, 2000, options=options, listeners=[events.append])
    assert episode.success
    assert "oak_log" not in episode.inventory
    assert [event.failure for event in events if isinstance(event, StepEnded)].count("dropped the planks") == 1


def test_an_episodes_map_and_world_are_freed_without_the_garbage_collector(env):
    arrays = []

    def controller(avatar, perception):
        made = PixelController(avatar, perception)
        arrays.extend(map(weakref.ref, [made.senses.map.layers.belief, env.unwrapped.simulation.voxels.cells]))
        return made

    agent = optimus.Agent(controller=controller)
    agent.run("stone axe", env, 2000)  # numba keeps hold of what it is called with while it compiles
    gc.disable()
    try:
        agent.run("stone axe", env, 2000)
        env.reset(seed=0)
        assert [array() is None for array in arrays[2:]] == [True, True]
    finally:
        gc.enable()


def test_endings(agent, env):
    assert agent.run("stick", env, 0, options={"inventory": {"stick": 1}}).ticks == 0
    short = agent.run("diamond", env, 0, max_ticks=37)
    assert (short.ending, short.ticks, short.success) == ("out_of_time", 37, False)
    x, _, z = env.reset(seed=0, options={"biome": "desert"})[0]["location_stats"]["pos"]
    fallen = agent.run("stick", env, 0, options={"position": (x, 250, z)})
    assert (fallen.ending, fallen.detail) == ("died", "fall")
    impossible = agent.run("string", env, 0)
    assert impossible.ending == "no_plan"
    assert "spider" in impossible.detail


def test_bad_input_is_refused_before_play(agent, env):
    with pytest.raises(InputError, match="pickaxe"):
        agent.run("iron pickle axe", env)
    with pytest.raises(InputError, match="max_ticks"):
        agent.run("stick", env, max_ticks=0)


def test_it_finds_its_way_up_from_deep_in_the_rock(agent, env):
    env.reset(seed=2000, options={"biome": "forest"})
    x, _, z = env.unwrapped.simulation.player.position
    options = {"position": (x, 30, z), "inventory": {"stone_pickaxe": 2}}

    class InAPocket(gymnasium.Wrapper):
        def reset(self, **arguments):
            super().reset(**arguments)
            voxels = self.unwrapped.simulation.voxels
            voxels[int(x // 1), 30, int(z // 1)] = voxels[int(x // 1), 31, int(z // 1)] = 0
            return self.step({})[0], {}

    assert agent.run("a log", InAPocket(env), 2000, max_ticks=6000, options=options).success
