import pytest

LIQUIDS = [("water", 5, 7), ("lava", 30, 3)]  # ticks a block, and how far it spreads


@pytest.mark.parametrize("block", ["sand", "gravel"])
def test_a_loose_column_falls_when_its_support_is_dug(stage, block):
    stage.fill("dirt", (0, 1, 2))
    stage.fill(block, (0, 2, 2), (0, 4, 2))
    stage.dig((0, 1, 2))
    stage.act(40)
    assert [stage[0, y, 2] for y in range(5)] == [block] * 3 + ["air"] * 2


def test_loose_blocks_hang_until_disturbed_and_others_for_ever(stage):
    stage.fill("gravel", (3, 3, 3))
    stage[5, 3, 5] = "dirt"
    stage.act(40)
    assert (stage[3, 3, 3], stage[5, 3, 5]) == ("gravel", "dirt")


@pytest.mark.parametrize("liquid", ["water", "lava"])
def test_a_falling_block_displaces_only_the_liquid_where_it_lands(stage, liquid):
    stage.fill("stone", (4, 0, 4), (6, 3, 6))
    stage.fill(liquid, (5, 0, 5), (5, 3, 5))
    stage[5, 5, 5] = "gravel"
    stage.act(200)
    assert [stage[5, y, 5] for y in range(5)] == ["gravel", liquid, liquid, liquid, "air"]


def test_a_plant_goes_with_its_ground(stage):
    stage.fill("grass", (3, 0, 3))
    stage[3, -1, 3] = "air"
    assert stage[3, 0, 3] == "air"


@pytest.mark.parametrize(("liquid", "delay", "reach"), LIQUIDS)
def test_liquid_flows_into_a_dug_hole_and_drains_when_sealed(make_stage, liquid, delay, reach):
    stage = make_stage(dirt=1)
    stage.fill(liquid, (0, -1, 2))
    stage.fill("dirt", (1, -1, 2))
    stage.fill("air", (2, -1, 2), (9, -1, 2))
    stage.move_to(1.5, 0, 1.8)
    stage.dig((1, -1, 2))
    assert 1 + stage.ticks_until(lambda: stage[1, -1, 2] == liquid) == delay

    stage.act(10 * delay)
    assert [stage[x, -1, 2] for x in range(1, 10)] == [liquid] * reach + ["air"] * (9 - reach)

    stage.place("dirt", (1, -1, 2))
    stage.act(20 * delay)
    assert [stage[x, -1, 2] for x in range(10)] == [liquid, "dirt"] + ["air"] * 8


@pytest.mark.parametrize(("liquid", "delay", "reach"), LIQUIDS)
def test_liquid_falls_spreads_below_and_dries_up_without_its_source(stage, liquid, delay, reach):
    stage.fill("stone", (-1, 4, 9), (1, 4, 11))
    stage[0, 4, 10] = liquid
    stage.act(15 * delay)
    assert (stage[reach, 0, 10], stage[reach + 1, 0, 10], stage[1, 1, 10]) == (liquid, "air", "air")
    stage[0, 4, 10] = "stone"
    stage.act(30 * delay)
    assert {stage[x, y, 10] for x in range(-8, 9) for y in range(4)} == {"air"}


def test_a_stream_goes_on_once_the_hole_in_its_bed_is_plugged(stage):
    stage.fill("air", (2, -1, 5), (8, -1, 5))
    stage.fill("air", (4, -2, 5))
    stage[2, -1, 5] = "water"
    stage.act(60)
    assert (stage[4, -2, 5], stage[5, -1, 5]) == ("water", "air")
    stage[4, -2, 5] = "stone"
    stage.act(60)
    assert stage[8, -1, 5] == "water"


@pytest.mark.parametrize(("liquid", "left"), [("water", "water"), ("lava", "air")])
def test_two_sources_of_water_make_a_third_but_not_of_lava(stage, liquid, left):
    for x in 3, 5:
        stage.fill(liquid, (x, -1, 5))
    stage[4, -1, 5] = "air"
    stage.act(60)
    stage[3, -1, 5] = stage[5, -1, 5] = "stone"
    stage.act(60)
    assert stage[4, -1, 5] == left


def test_water_turns_still_lava_to_obsidian_and_flowing_lava_to_cobblestone(stage):
    stage.fill("air", (4, -1, 9))
    stage[3, -1, 9] = "lava"
    stage.act(60)
    stage[3, 0, 9] = stage[4, 0, 9] = "water"
    stage.act(20)
    assert (stage[3, -1, 9], stage[4, -1, 9]) == ("obsidian", "cobblestone")


def test_lava_that_falls_on_water_makes_stone(stage):
    stage.fill("water", (5, -1, 9))
    stage[5, 1, 9] = "lava"
    stage.act(70)
    assert stage[5, -1, 9] == "stone"
