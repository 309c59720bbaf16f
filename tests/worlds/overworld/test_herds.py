import itertools
from collections import Counter

import gymnasium
import numpy as np
import pytest

from optimus.worlds.overworld.palette import NAMES
from optimus.worlds.overworld.species import SPECIES
from optimus.worlds.overworld.terrain import Terrain


def blows_to_kill(stage, species):
    stage.animal(species)
    herds, blows = stage.simulation.herds, 0
    mine = len(herds.animals) - 1
    while len(herds.animals) > mine:
        animal = herds.animals[mine]
        animal["x"], animal["y"], animal["z"] = 0.5, stage.HEIGHT, 2.5
        stage.act(attack=1)
        stage.act(25)
        blows += 1
    return blows


@pytest.mark.parametrize(
    ("species", "weapon", "blows", "meat"),
    [
        ("cow", {}, 10, "beef"),
        ("pig", {"stone_sword": 1}, 2, "porkchop"),
        ("sheep", {"wooden_sword": 1}, 2, "mutton"),
        ("chicken", {"stone_pickaxe": 1}, 2, "chicken"),
    ],
)
def test_an_animal_takes_its_health_in_blows_and_drops_its_meat(make_stage, species, weapon, blows, meat):
    stage = make_stage(**weapon)
    assert blows_to_kill(stage, species) == blows
    assert (stage.dropped + stage.items)[meat] >= 1


def test_a_held_attack_strikes_at_the_weapons_pace_and_wears_it(make_stage):
    stage = make_stage(wooden_sword=1)
    stage.animal("cow", z=1.2)
    cow = stage.simulation.herds.animals[-1]
    for _ in range(14):
        cow["x"], cow["z"] = 0.5, 1.2
        stage.act(attack=1)
    assert (cow["health"], stage.observation["inventory"]["durability"][0]) == (2, 57)


def test_a_blow_reaches_three_blocks_and_not_through_a_wall(stage):
    stage.animal("cow", z=4.2)
    stage.act(attack=1)
    stage.animal("pig")
    stage.fill("stone", (0, 0, 1), (0, 1, 1))
    stage.act(attack=1)
    assert stage.simulation.herds.animals["health"][-2:].tolist() == [10, 10]


def test_one_that_is_struck_flees_and_none_walks_off_a_cliff(stage):
    stage.animal("pig")
    stage.act(attack=1)
    stage.act(9)
    pig = stage.simulation.herds.animals[-1]
    assert pig["z"] > 4
    stage.act(3000)
    assert pig["y"] == stage.HEIGHT


def test_shears_take_wool_once_until_it_grows_back(make_stage):
    stage = make_stage(shears=1)
    stage.animal("sheep")
    stage.act(9, use=1)
    herds = stage.simulation.herds
    assert herds.species(-1) == "shorn_sheep"
    assert 1 <= (stage.dropped + stage.items)["white_wool"] <= 3
    assert stage.observation["inventory"]["durability"][0] == 237
    assert [drop.item for drop in herds.strike(len(herds.animals) - 1, 100, 0)] == ["mutton"]
    stage.animal("shorn_sheep")
    stage.act(8000)
    assert herds.species(-1) == "sheep"


def test_a_cow_gives_milk(make_stage):
    stage = make_stage(bucket=2)
    stage.animal("cow")
    stage.act(use=1)
    assert stage.items == {"bucket": 1, "milk_bucket": 1}


def test_animals_are_drawn(make_stage):
    stage = make_stage(settings={"image_size": (160, 256)})
    stage.player.pitch = 30
    stage.act()
    empty = stage.observation["rgb"]
    stage.simulation.herds.add("pig", (0.5, stage.HEIGHT, 3.0))
    stage.act()
    red, green, _ = stage.observation["rgb"][(stage.observation["rgb"] != empty).any(-1)].T
    assert len(red) > 500
    assert red.mean() > 1.3 * green.mean()


def test_herds_of_every_species_graze_in_the_open_but_not_in_the_bare_edition():
    envs, species = [gymnasium.make("optimus/Overworld-v0", edition=edition).unwrapped for edition in (2, 1)], Counter()
    for seed, env in itertools.product(range(8), envs):
        env.reset(seed=seed)
        species.update((env.settings.edition, SPECIES[kind]) for kind in env.simulation.herds.animals["species"])
    assert set(species) == {(2, name) for name in ("cow", "pig", "chicken", "sheep")}


def test_the_land_has_flowers_cane_clay_and_snow_and_cane_stands_by_water(game):
    terrain, seen = Terrain(game, 3), set()
    for place in itertools.product(range(-90, 90, 9), repeat=2):
        chunk = terrain.chunk(*place)
        seen |= {NAMES[block] for block in np.flatnonzero(np.bincount(chunk[..., 55:110].ravel()))}
        for x, z in np.argwhere(chunk[1:-1, 1:-1, 63] == NAMES.index("sugar_cane")) + 1:
            assert NAMES.index("water") in (*chunk[[x - 1, x + 1], z, 62], *chunk[x, [z - 1, z + 1], 62])
    assert {"dandelion", "poppy", "cornflower", "lily_of_the_valley", "sugar_cane", "clay", "snow_block"} <= seen
