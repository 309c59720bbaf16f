import itertools

import numpy as np
import pytest

from optimus.worlds.overworld.landscape import Biome
from optimus.worlds.overworld.palette import AIR, IDS, LAVA, NAMES, WATER
from optimus.worlds.overworld.terrain import HEIGHT, Terrain
from optimus.worlds.overworld.veins import _vein

ORES = {  # mean blocks a chunk, and the greatest height
    "coal_ore": (143, 127),
    "iron_ore": (77, 63),
    "gold_ore": (8.2, 31),
    "redstone_ore": (25, 15),
    "diamond_ore": (3.4, 15),
    "lapis_ore": (3.4, 32),
}


@pytest.fixture(scope="module", params=range(1000, 1004))
def terrain(request, game):
    return Terrain(game, request.param)


@pytest.fixture(scope="module")
def chunks(terrain):
    """625 chunks, far enough apart to sample every biome: indexed by chunk, x, z and y."""
    return np.stack([terrain.chunk(x, z) for x, z in itertools.product(range(-156, 157, 13), repeat=2)])


def by_height(chunks, name):
    return (chunks == IDS[name]).sum((0, 1, 2))


@pytest.mark.parametrize("ore", ORES)
def test_ore_counts_and_heights(chunks, ore):
    mean, highest = ORES[ore]
    counts = by_height(chunks, ore)
    assert counts.sum() / len(chunks) == pytest.approx(mean, rel=0.2)
    assert counts.nonzero()[0].max() <= highest + 1  # a large vein bulges past its centre


def test_lapis_is_commonest_around_height_16(chunks):
    counts = by_height(chunks, "lapis_ore")
    assert counts[10:20].sum() > 1.5 * counts[20:30].sum() > 0


@pytest.mark.parametrize("rock", ["granite", "diorite", "andesite"])
def test_stone_variants_lie_below_80(chunks, rock):
    counts = by_height(chunks, rock)
    assert counts[1:60].all()
    assert not counts[82:].any()


@pytest.mark.parametrize("block", ["dirt", "gravel"])
def test_dirt_and_gravel_lie_at_all_depths(chunks, block):
    assert by_height(chunks, block)[1:64].all()


def test_the_vein_table(game):
    table = {name: (vein.size, vein.tries) for name, vein in game.veins.items()}
    assert table == {
        **{"coal_ore": (17, 20), "iron_ore": (9, 20), "gold_ore": (9, 2)},
        **{"redstone_ore": (8, 8), "diamond_ore": (8, 1), "lapis_ore": (7, 1)},
        **{"dirt": (33, 10), "gravel": (33, 8), "granite": (33, 10), "diorite": (33, 10), "andesite": (33, 10)},
    }


@pytest.mark.parametrize(("size", "most"), [(8, 10), (9, 13)])
def test_most_blocks_in_one_vein(size, most):
    sizes = []
    for key in range(5000):
        cells = np.zeros((16, 16, HEIGHT), np.uint8)
        _vein(cells, key, 8, 32, 8, 1, size, np.array([True, False]))
        sizes.append(np.count_nonzero(cells))
    assert 0.7 * most <= max(sizes) <= most


def test_bedrock_is_whole_at_0_and_thins_out_to_4(chunks):
    shares = by_height(chunks, "bedrock") / chunks[..., 0].size
    assert shares[:5] == pytest.approx([1, 0.8, 0.6, 0.4, 0.2], abs=0.01)
    assert shares[0] == 1
    assert not shares[5:].any()


def test_the_sea_is_level_at_63(chunks):
    assert by_height(chunks, "water").nonzero()[0].max() == 62


def test_caves_are_full_of_lava_at_10_and_below(chunks):
    assert by_height(chunks, "lava").nonzero()[0].max() == 10
    assert by_height(chunks, "air").nonzero()[0].min() == 11


@pytest.mark.parametrize("liquid", [WATER, LAVA])
def test_no_liquid_stands_beside_or_over_air(chunks, liquid):
    wet, dry = chunks[..., :64] == liquid, chunks[..., :64] == AIR
    assert not (wet[..., 1:] & dry[..., :-1]).any()
    for axis, shift in itertools.product((1, 2), (1, -1)):
        assert not (wet & np.roll(dry, shift, axis))[:, 1:-1, 1:-1].any()


def test_caves_and_ravines_occur(chunks):
    hollow = chunks[..., 11:45] == AIR
    assert 0.01 < hollow.mean() < 0.08
    assert np.lib.stride_tricks.sliding_window_view(hollow, 20, axis=-1).all(-1).any()  # only a ravine is so tall


def test_every_species_and_ground_occurs(chunks):
    trees = {f"{species}_{part}" for species in ("oak", "birch", "spruce") for part in ("log", "leaves")}
    cover = {"grass_block", "sand", "sandstone", "grass", "fern", "dead_bush", "cactus"}
    assert trees | cover <= {NAMES[block] for block in np.unique(chunks[..., 60:120])}
    assert chunks[..., 95:].any()  # mountains


def test_every_biome_occurs(terrain):
    assert {terrain.biome(x, z) for x, z in itertools.product(range(-2500, 2500, 50), repeat=2)} == set(Biome)


def test_chunks_depend_on_the_key_and_not_on_their_order(game):
    places = [(0, 0), (-1, 0), (1_000_000, -1_000_000)]
    forwards = [Terrain(game, 1).chunk(*place) for place in places]
    terrain = Terrain(game, 1)
    assert np.array_equal(forwards[::-1], [terrain.chunk(*place) for place in places[::-1]])
    assert not np.array_equal(forwards[0], Terrain(game, 2).chunk(0, 0))
