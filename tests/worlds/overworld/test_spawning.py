import gymnasium
import pytest

from optimus.core.errors import InputError
from optimus.worlds.overworld.landscape import Biome, column
from optimus.worlds.overworld.spawning import spawn
from optimus.worlds.overworld.terrain import Terrain


@pytest.mark.parametrize("key", range(2))
@pytest.mark.parametrize(("hollow", "depth", "headroom"), [("cave", 25, 3), ("ravine", 18, 256)])
def test_a_hollow_is_deep_open_and_floored(game, key, hollow, depth, headroom):
    terrain = Terrain(game, key)
    x, y, z = spawn(terrain, [Biome.FOREST], hollow)
    blocks = terrain.chunk(x >> 4, z >> 4)[x & 15, z & 15]
    assert y <= column(key, x, z)[0] - depth
    assert blocks[y - 1]
    assert not blocks[y : y + headroom].any()


@pytest.mark.parametrize("key", range(3))
def test_an_expanse_of_sea_has_no_land_in_sight(game, key):
    terrain = Terrain(game, key)
    x, _, z = spawn(terrain, [Biome.SEA], expanse=72)
    assert {terrain.biome(x + dx, z + dz) for dx in range(-32, 33, 16) for dz in range(-32, 33, 16)} == {Biome.SEA}


def test_a_place_that_does_not_exist_is_refused(game):
    with pytest.raises(InputError, match="smaller expanse"):
        spawn(Terrain(game, 0), [Biome.RIVER], expanse=200)


def test_tools_can_start_worn():
    env = gymnasium.make("optimus/Overworld-v0")
    observation, _ = env.reset(seed=0, options={"inventory": {"stone_pickaxe": 1}, "uses_left": {"stone_pickaxe": 5}})
    assert observation["inventory"]["durability"][0] == 5
    with pytest.raises(InputError, match="has no iron_axe"):
        env.reset(options={"uses_left": {"iron_axe": 5}})
    with pytest.raises(InputError, match="only 131"):
        env.reset(options={"inventory": {"stone_pickaxe": 1}, "uses_left": {"stone_pickaxe": 132}})
