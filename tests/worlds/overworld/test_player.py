import math

import pytest

JUMP_ARC = [0.420, 0.753, 1.001, 1.166, 1.249, 1.252, 1.177, 1.024, 0.797, 0.495, 0.121, 0]


@pytest.mark.parametrize(
    ("keys", "speed"),
    [
        ({"forward": 1}, 4.317),
        ({"forward": 1, "sprint": 1}, 5.612),
        ({"forward": 1, "sneak": 1}, 1.295),
        ({"back": 1, "sprint": 1}, 4.317),
        ({"forward": 1, "right": 1}, 4.405),
        ({"forward": 1, "back": 1}, 0),
    ],
)
def test_speed(stage, keys, speed):
    stage.act(20, **keys)
    start = stage.position
    stage.act(20, **keys)
    assert math.dist(start, stage.position) == pytest.approx(speed, abs=1e-3)


@pytest.mark.parametrize(
    ("action", "direction"),
    [({"forward": 1}, (0, 1)), ({"right": 1}, (-1, 0)), ({"forward": 1, "camera": [0, 90]}, (-1, 0))],
)
def test_yaw_zero_faces_positive_z_and_grows_to_the_right(stage, action, direction):
    stage.act(6, **action)
    assert (round(stage.position[0] - 0.5), round(stage.position[2] - 0.5)) == direction


def test_pitch_stops_and_yaw_wraps(stage):
    stage.act(camera=[120, 190])
    location = stage.observation["location_stats"]
    assert (location["pitch"].item(), location["yaw"].item()) == (90, -170)


def test_jump_arc(stage):
    heights = []
    for tick in range(len(JUMP_ARC)):
        stage.act(jump=int(tick == 0))
        heights.append(stage.position[1])
    assert heights == pytest.approx(JUMP_ARC, abs=6e-4)


def test_body_is_0_6_wide_and_never_jumps_by_itself(stage):
    stage.fill("stone", (0, 0, 2))
    stage.act(40, forward=1)
    assert stage.position == pytest.approx((0.5, 0, 1.7))


def test_body_is_1_8_tall_with_the_eye_at_1_62(stage):
    stage.fill("stone", (0, 2, 0))
    assert stage.player.eye[1] - stage.player.position[1] == pytest.approx(1.62)
    stage.act(jump=1)
    assert stage.position[1] == pytest.approx(0.2)


@pytest.mark.parametrize(("wall", "reached"), [(1, 1), (2, 0)])
def test_a_jump_clears_one_block_but_not_two(stage, wall, reached):
    stage.fill("stone", (0, 0, 2), (0, wall - 1, 15))
    stage.act(30, forward=1, jump=1)
    stage.act(20)
    assert stage.position[1] == reached


def test_sneaking_keeps_to_the_edge(stage):
    stage.fill("air", (-2, -2, 2), (2, -1, 5))
    stage.act(60, forward=1, sneak=1)
    assert stage.position[1] == 0
    assert 2.2 < stage.position[2] < 2.3


@pytest.mark.parametrize(("height", "damage"), [(3, 0), (4, 1), (10, 7), (22, 19), (23, 20)])
def test_a_fall_costs_one_health_for_each_block_past_three(stage, height, damage):
    stage.move_to(0.5, height, 0.5)
    stage.ticks_until(lambda: stage.position[1] == 0)
    assert stage.life == 20 - damage
    assert (stage.terminated, stage.info.get("death")) == ((True, "fall") if damage == 20 else (False, None))


@pytest.mark.parametrize("height", range(30, 34))
def test_one_block_of_water_breaks_any_fall(stage, height):
    stage.fill("water", (0, -1, 0))
    stage.move_to(0.5, height, 0.5)
    stage.ticks_until(lambda: stage.position[1] == -1)
    assert stage.life == 20


def test_air_lasts_300_ticks_and_then_costs_two_health_a_second(stage):
    stage.fill("water", (0, 0, 0), (0, 2, 0))
    assert stage.ticks_until(lambda: stage.observation["life_stats"]["oxygen"] == 0) == 300
    assert [stage.ticks_until(lambda life=life: stage.life == life) for life in (18, 16, 14)] == [20, 20, 20]
    assert stage.act(200)["death"] == "drowning"


def test_air_comes_back_above_water(stage):
    stage.fill("water", (0, 0, 0), (0, 2, 0))
    stage.act(100)
    stage.move_to(3.5, 0, 0.5)
    assert stage.ticks_until(lambda: stage.observation["life_stats"]["oxygen"] == 300) == 25


def test_lava_costs_four_health_every_ten_ticks(stage):
    stage.fill("lava", (0, 0, 0))
    assert [stage.ticks_until(lambda life=life: stage.life == life) for life in (16, 12, 8, 4, 0)] == [1, *[10] * 4]
    assert stage.info["death"] == "lava"


@pytest.mark.parametrize(("refuge", "burns"), [("air", True), ("water", False)])
def test_fire_burns_on_after_lava_unless_quenched(stage, refuge, burns):
    stage.fill("lava", (0, 0, 0))
    stage.act()
    stage.fill(refuge, (0, 0, 0))
    stage.act(60)
    assert stage.life == (13 if burns else 16)


@pytest.mark.parametrize(
    ("block", "cell", "cause"), [("sand", (0, 1, 0), "suffocation"), ("cactus", (0, 0, 1), "cactus")]
)
def test_other_ways_to_die(stage, block, cell, cause):
    stage.fill(block, cell)
    stage.fill("stone", (0, 1, 1))
    assert stage.act(300, forward=1)["death"] == cause


def test_health_comes_back_one_every_80_ticks(stage):
    stage.move_to(0.5, 6, 0.5)
    stage.ticks_until(lambda: stage.life == 18)
    assert stage.ticks_until(lambda: stage.life == 19) == 80


@pytest.fixture
def pool(stage):
    """In the middle of water two blocks deep, whose banks are level with it."""
    stage.fill("water", (-4, -2, -4), (4, -1, 4))
    stage.move_to(0.5, -2, 0.5)
    return stage


def test_jump_keeps_a_swimmer_afloat_and_without_it_one_sinks(pool):
    pool.act(400, jump=1)
    assert (pool.life, pool.observation["life_stats"]["oxygen"]) == (20, 300)
    pool.act(120)
    assert pool.position[1] == -2


def test_wading_is_slow(pool):
    pool.move_to(0.5, -2, -3.5)
    pool.act(40, forward=1, sprint=1)
    start = pool.position
    pool.act(20, forward=1, sprint=1)
    assert math.dist(start, pool.position) == pytest.approx(1.96, abs=0.01)


@pytest.mark.parametrize(("bank", "gets_out"), [(0, True), (1, False)])
def test_a_swimmer_climbs_only_a_bank_that_is_level_with_the_water(pool, bank, gets_out):
    pool.fill("stone", (-4, -1, 5), (4, bank - 1, 20))
    pool.act(100, forward=1, jump=1)
    assert (pool.position[2] > 5) == gets_out


def test_a_current_carries_the_player_and_shallows_give_no_lift_at_a_wall(stage):
    stage.fill("stone", (-5, 0, 2), (5, 0, 2))
    stage[0, 0, -4] = "water"
    stage.act(100)
    assert stage.position[2] == pytest.approx(1.7)
    for _ in range(20):
        stage.act(forward=1)
        assert stage.position[1] == 0
