import re
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

from optimus.core.contract import KEYS, items_in
from optimus.core.errors import InputError
from optimus.core.geometry import cell_at
from optimus.worlds.overworld.collision import overlaps
from optimus.worlds.overworld.options import BIOMES
from optimus.worlds.overworld.palette import SHAPE

pytestmark = pytest.mark.filterwarnings("error")

WORLD = "optimus/Overworld-v0"
KIT = {"iron_shovel": 1, "dirt": 20, "oak_planks": 8, "crafting_table": 1}

seeds = st.integers(0, 10_000)
actions = st.fixed_dictionaries(
    {"ticks": st.integers(1, 20), "camera": st.tuples(st.floats(-60, 60), st.floats(-180, 180))},
    optional={key: st.just(1) for key in KEYS} | {verb: st.sampled_from(list(KIT)) for verb in ("equip", "place")},
)
plays = st.lists(actions, min_size=10, max_size=30)


def started(seed, options=None, **arguments):
    env = gymnasium.make(WORLD, **{"image_size": (24, 32)} | arguments)
    env.reset(seed=seed, options=options)
    return env


def same(first, second):
    return data_equivalence(first, second, exact=True)


def test_gymnasium_finds_nothing_to_warn_of():
    check_env(gymnasium.make(WORLD, render_mode="rgb_array").unwrapped)


def test_the_default_observation():
    env = gymnasium.make(WORLD)
    observation, info = env.reset(seed=0)
    assert observation["rgb"].shape == (160, 256, 3)
    assert set(observation) == {"rgb", "inventory", "equipment", "location_stats", "life_stats"}
    assert not items_in(observation)
    assert info["biome"] in ("forest", "plains", "taiga")


def test_twins_match_step_by_step_even_if_one_has_played_before():
    first, second = started(3), started(4)
    second.step({"forward": 1, "attack": 1, "ticks": 20})
    assert same(*(env.reset(seed=3, options={"inventory": KIT}) for env in (first, second)))
    first.action_space.seed(0)
    for _ in range(100):
        action = first.action_space.sample()
        step = first.step(action)
        assert same(step, second.step(action))
        assert step[0] in first.observation_space


def test_seeds_give_different_worlds():
    env = gymnasium.make(WORLD)
    assert len({env.reset(seed=seed)[0]["rgb"].tobytes() for seed in (0, 1, None, None)}) == 4


@settings(max_examples=10)
@given(seeds, plays)
def test_a_hold_equals_as_many_single_ticks(seed, play):
    held, single = (started(seed, {"inventory": KIT}) for _ in range(2))
    for action in play:
        step = single.step(action | {"ticks": 1})
        for _ in range(action["ticks"] - 1):
            step = single.step({key: 1 for key in KEYS if key in action})
        assert same(held.step(action)[:4], step[:4])


@settings(max_examples=15)
@given(seeds, plays)
def test_play_never_puts_the_player_inside_a_block_or_creates_matter(make_stage, seed, play):
    stage = make_stage(**KIT)
    rng, low, high = np.random.default_rng(seed), (-6, 0, -6), (7, 3, 7)
    for cell in map(tuple, rng.integers(low, high, (150, 3)).tolist()):
        stage.fill("dirt" if cell[::2] != (0, 0) else "air", cell)
    voxels = stage.simulation.voxels

    def matter():
        return np.count_nonzero(voxels.cells[..., 190:250]) + stage.items.total() + stage.dropped.total()

    before = matter()
    for action in play:
        stage.act(**action)
        x, y, z = stage.player.position
        if y < stage.HEIGHT - 5:
            break  # off the slab, and down to ground that `matter` does not count
        assert not overlaps(voxels.cells, SHAPE, (x - 0.3, y, z - 0.3), (x + 0.3, y + 1.8, z + 0.3))
        assert matter() <= before
        assert stage.items.keys() <= KIT.keys()


@pytest.mark.parametrize("biome", BIOMES)
def test_a_start_in_each_biome_is_safe(biome):
    env = gymnasium.make(WORLD, image_size=(1, 1))
    for seed in range(3):
        start, info = env.reset(seed=seed, options={"biome": biome})
        assert biome in (info["biome"], "any")
        after = env.step({"ticks": 20})[0]
        assert after["life_stats"]["life"] == 20
        assert biome in ("sea", "river") or same(start["location_stats"], after["location_stats"])


def test_the_world_has_no_edge():
    env = started(0, {"position": (29_999_999.5, 200, -29_999_999.5)})
    for _ in range(10):
        observation, *_ = env.step({"ticks": 20})
    assert 30 < cell_at(observation["location_stats"]["pos"])[1] < 160


def test_max_ticks_truncates_in_the_middle_of_a_hold():
    env = started(0, max_ticks=30)
    assert env.step({"ticks": 20})[2:] == (False, False, {"ticks": 20})
    assert env.step({"ticks": 20})[2:] == (False, True, {"ticks": 30})


def test_nothing_happens_after_death(make_stage):
    stage = make_stage(oak_log=1)
    stage.fill("lava", (0, 0, 0))
    stage.act(100)
    last = stage.observation
    assert stage.act(forward=1, camera=[10, 10], craft="oak_planks") == {"death": "lava", "ticks": 41}
    assert (stage.terminated, stage.truncated) == (True, False)
    assert same(last, stage.observation)


def test_items_go_by_name_or_number_and_none_means_nothing():
    env = started(0, {"inventory": {"oak_log": 2}})
    for craft in "oak_planks", np.int64(env.unwrapped.item_names.index("oak_planks")), None, "none", "air", 0:
        observation, *_, info = env.step({"craft": craft})
        assert "refused" not in info
    assert items_in(observation) == Counter(oak_planks=8)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"fly": 1}, "the keys are forward"),
        ({"jump": 2}, "0 or 1"),
        ({"jump": np.ones(2)}, "0 or 1"),
        ({"camera": [1]}, "two finite angles"),
        ({"camera": "12"}, "two finite angles"),
        ({"camera": [0, float("nan")]}, "two finite angles"),
        ({"camera": [0, 10**400]}, "camera="),
        ({"camera": 3}, "camera=3"),
        ({"ticks": 0}, "from 1 to 20"),
        ({"ticks": 21}, "from 1 to 20"),
        ({"ticks": 1.5}, "ticks=1.5"),
        ({"equip": "lightsaber"}, "no such item"),
        ({"equip": -1}, "no such item"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(fault, message):
    env, twin = (started(0, {"inventory": KIT}) for _ in range(2))
    with pytest.raises(InputError, match=re.escape(message)):
        env.step({"forward": 1, "camera": [5, 5], "craft": "stick"} | fault)
    assert same(env.step({}), twin.step({}))


def test_an_action_is_a_mapping():
    with pytest.raises(InputError, match="an action is a dict"):
        started(0).step([1, 0, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"biome": "moon"}, "unknown biome 'moon': choose from sea"),
        ({"biom": "forest"}, "biom: Extra"),
        ({"biome": "forest", "position": (0, 70, 0)}, "not both"),
        ({"position": (0, 300, 0)}, "position.1"),
        ({"position": (float("inf"), 70, 0)}, "position.0"),
        ({"inventory": {"lightsaber": 1}}, "no item 'lightsaber'"),
        ({"inventory": {"dirt": -1}}, "inventory.dirt"),
        ({"inventory": {"iron_axe": 37}}, "do not fit into 36 slots"),
    ],
)
def test_a_bad_option_is_named_and_changes_nothing(options, message):
    env, twin = started(0), started(0)
    with pytest.raises(InputError, match=re.escape(message)):
        env.reset(options=options)
    assert same(env.step({}), twin.step({}))
    assert same(env.reset(), twin.reset())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("image_size", (0, 10)),
        ("image_size", 64),
        ("render_size", (10, 5000)),
        ("view_distance", 1000),
        ("style", -1),
        ("max_ticks", 0),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=name):
        gymnasium.make(WORLD, **{name: value})


def test_render_has_its_own_size_and_serves_gymnasiums_wrappers():
    env = started(0, render_mode="rgb_array_list", render_size=(36, 64))
    for _ in range(3):
        env.step({"camera": [0, 10]})
    frames = env.render()
    assert [(frame.shape, frame.dtype) for frame in frames] == [((36, 64, 3), np.uint8)] * 4
    assert len({frame.tobytes() for frame in frames}) == 4
    assert env.metadata["render_fps"] == 20


def test_shared_memory_is_refused_rather_than_left_to_garble_names():
    with pytest.raises(InputError, match="shared_memory"):
        gymnasium.make_vec(WORLD, 2, "async")


@pytest.mark.parametrize(("mode", "arguments"), [("sync", {}), ("async", {"shared_memory": False})])
def test_a_vector_of_worlds_matches_single_ones(mode, arguments):
    envs = gymnasium.make_vec(WORLD, 2, mode, arguments, image_size=(24, 32))
    envs.reset(seed=10, options={"inventory": KIT})
    envs.action_space.seed(0)
    batch = envs.action_space.sample()
    observations = envs.step(batch)[0]
    envs.close()
    for index, action in enumerate(gymnasium.vector.utils.iterate(envs.action_space, batch)):
        single = started(10 + index, {"inventory": KIT}).step(action)[0]
        assert np.array_equal(observations["rgb"][index], single["rgb"])
        assert tuple(names[index] for names in observations["inventory"]["name"]) == single["inventory"]["name"]
