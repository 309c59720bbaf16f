import pytest

from optimus.worlds.overworld.drops import Dropped


def lay(stage, x, y, z, item="dirt", count=1):
    drop = Dropped(item, count, (x, float(y + stage.HEIGHT), z), (0.0, 0.0, 0.0))
    stage.simulation.drops.lying.append(drop)
    return drop


def test_a_drop_is_picked_up_after_ten_ticks(stage):
    stage.fill("dirt", (0, -1, 0))
    stage.dig((0, -1, 0))
    assert stage.ticks_until(lambda: stage.items) == 10
    assert (stage.items, stage.dropped) == ({"dirt": 1}, {})


@pytest.mark.parametrize(
    ("position", "taken"),
    [
        ((0.5, 0, 1.9), True),
        ((0.5, 0, 1.95), False),
        ((1.5, 2, 0.5), True),
        ((1.5, 3, 0.5), False),
        ((1.5, -1, 0.5), False),
    ],
)
def test_pickup_reaches_one_block_past_the_body_and_half_a_block_up_and_down(stage, position, taken):
    stage.fill("air", (1, -1, 0))
    stage.fill("stone", (1, int(position[1]) - 1, 0))
    lay(stage, *position)
    stage.act(40)
    assert bool(stage.items) == taken


def test_a_distant_drop_must_be_fetched(stage):
    stage.fill("dirt", (0, 1, 4))
    stage.dig((0, 1, 4))
    stage.act(60)
    assert not stage.items
    stage.act(20, forward=1)
    assert stage.items == {"dirt": 1}


def test_what_does_not_fit_stays_on_the_ground(make_stage):
    stage = make_stage(dirt=36 * 64 - 1)
    lay(stage, 0.5, 0, 0.5, count=3)
    stage.act(20)
    assert (stage.items, stage.dropped) == ({"dirt": 36 * 64}, {"dirt": 2})


def test_a_drop_falls_when_its_footing_goes(stage):
    drop = lay(stage, 5.5, 0, 5.5)
    stage.act(20)
    stage[5, -1, 5] = "air"
    stage.act(20)
    assert drop.position[1] == stage.HEIGHT - 1


def test_drops_float_in_water_and_burn_in_lava(stage):
    stage.fill("water", (5, -2, 5), (5, -1, 5))
    stage.fill("lava", (7, -1, 5))
    floating = lay(stage, 5.5, -2, 5.5, "stick")
    lay(stage, 7.5, 1, 5.5)
    stage.act(100)
    assert stage.dropped == {"stick": 1}
    assert floating.position[1] == pytest.approx(stage.HEIGHT, abs=0.2)


def test_a_drop_fades_after_five_minutes(stage):
    lay(stage, 5.5, 0, 5.5)
    stage.act(5999)
    assert stage.dropped
    stage.act()
    assert not stage.dropped


def test_gravel_gives_flint_one_time_in_ten(stage, game):
    (drop,) = game.blocks["gravel"].drops
    for _ in range(2000):
        stage.simulation.drops.roll(drop, (5, stage.HEIGHT, 5))
    assert stage.dropped.total() == 2000
    assert stage.dropped["flint"] == pytest.approx(200, rel=0.2)
