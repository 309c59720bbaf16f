"""The primitives beyond mining, on a lawn."""

import pytest

from optimus.controller.failure import StepFailedError
from optimus.core.goal import Step


@pytest.fixture
def make_lawn(make_scene):
    def make(**inventory):
        scene = make_scene(**inventory)
        scene.fill("air", (-14, 0, -14), (14, 6, 14))
        scene.fill("grass_block", (-14, -1, -14), (14, -1, 14))
        return scene

    return make


def graze(scene, species, *spots):
    for x, z in spots:
        scene.world.herds.add(species, (x, float(scene.HEIGHT), z))


@pytest.mark.parametrize(
    ("step", "inventory"),
    [
        (Step("kill", "beef", 1, "cow"), {"stone_sword": 1}),
        (Step("kill", "porkchop", 1, "pig"), {}),
        (Step("kill", "chicken", 1, "chicken"), {"wooden_sword": 1}),
        (Step("shear", "white_wool", 1, "sheep"), {"shears": 1}),
        (Step("fill", "milk_bucket", 1, "cow"), {"bucket": 1}),
    ],
    ids=str,
)
def test_it_finds_an_animal_and_gets_what_that_gives(make_lawn, step, inventory):
    scene = make_lawn(**inventory)
    graze(scene, step.source, (5.5, 3.5), (-4.5, -3.5))
    scene.controller.carry_out(step, ())
    assert scene.avatar.count(step.item) >= 1


def test_it_picks_the_flower_that_it_is_after(make_lawn):
    scene = make_lawn()
    scene.fill("dandelion", (2, 0, 2))
    scene.fill("poppy", (-5, 0, 3))
    scene.controller.carry_out(Step("mine", "poppy", 1, "poppy"), ())
    assert (scene.avatar.inventory, scene[2, 0, 2]) == ({"poppy": 1}, "dandelion")


@pytest.mark.parametrize("liquid", ["water", "lava"])
def test_it_fills_a_bucket_unhurt(make_scene, liquid):
    scene = make_scene(bucket=1)
    scene.fill("air", (-3, 0, 0), (3, 2, 10))
    scene.fill(liquid, (-3, -1, 6), (3, -1, 10))
    scene.controller.carry_out(Step("fill", f"{liquid}_bucket", 1, liquid), ())
    assert (scene.avatar.inventory, scene.avatar.health) == ({f"{liquid}_bucket": 1}, 20)


def test_it_takes_shears_to_leaves_only_for_the_leaves(make_lawn):
    scene = make_lawn(shears=1)
    scene.plant("oak", (0, 0, 4))
    scene.controller.mine(["oak_log"], 5)
    assert not scene.avatar.count("oak_leaves")
    scene.controller.mine(["oak_leaves"], 2)
    assert scene.avatar.count("oak_leaves") >= 2


def test_it_eats_when_hungry_but_not_what_the_plan_needs(make_scene):
    scene = make_scene(stone_pickaxe=1, cooked_beef=3, apple=5)
    scene.world.player.hunger.food = 8
    scene.controller.mine(["cobblestone"], 1, later=[Step("craft", "golden_apple", 1, inputs={"apple": 1})])
    assert (scene.avatar.food, scene.avatar.count("cooked_beef"), scene.avatar.count("apple")) == (20, 1, 5)


def test_it_stores_in_a_chest_and_comes_back_for_it(make_scene):
    scene = make_scene(stone_pickaxe=1, chest=1, diamond=5)
    scene.controller.store("diamond", 5)
    assert [*scene.controller.stored.values()] == [{"diamond": 5}]
    scene.controller.mine(["cobblestone"], 12)
    scene.controller.take("diamond", 1)
    assert scene.avatar.count("diamond") == 5
    with pytest.raises(StepFailedError, match="no chest holds more diamond"):
        scene.controller.take("diamond", 1)


def test_it_comes_down_from_a_pillar_that_it_built(make_lawn):
    scene = make_lawn(dirt=6)
    legs, top = scene.controller._legs, (0, scene.HEIGHT + 6, 0)
    assert legs.travel([(top, top)], 400)
    legs.travel([((5, scene.HEIGHT, 0), (6, scene.HEIGHT, 1))], 1500)
    assert (scene.avatar.position[1], scene.avatar.health) == (scene.HEIGHT, 20)


def test_it_walks_over_to_build_in_a_cell_that_is_out_of_reach(make_lawn):
    scene = make_lawn(cobblestone=2)
    for level in (0, 1):
        scene.controller.place("cobblestone", (7, scene.HEIGHT + level, 2))
    assert scene[7, 0, 2] == scene[7, 1, 2] == "cobblestone"
