import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.worlds.overworld.hunger import EXHAUSTION, Hunger


def test_forty_blocks_of_sprinting_cost_a_point_and_walking_is_free(stage):
    for _ in range(3):
        stage.move_to(0.5, 0, 0.5)
        stage.act(80, forward=1)
    assert stage.food == 20
    sprinted = 0
    while stage.food == 20:
        stage.move_to(0.5, 0, 0.5)
        stage.act(forward=1, sprint=1)
        sprinted += stage.position[2] - 0.5
    assert sprinted == pytest.approx(40, abs=0.6)


def test_a_meal_takes_32_ticks_and_is_refused_when_full(make_stage):
    stage = make_stage(cooked_beef=2)
    stage.act(40, use=1)
    assert stage.items["cooked_beef"] == 2
    stage.player.hunger.food = 10
    assert stage.ticks_until(lambda: stage.food == 18, use=1) == 32
    assert (stage.items["cooked_beef"], stage.player.hunger.saturation) == (1, 12.8)


def test_saturation_heals_quickly_and_health_needs_18_food(stage):
    stage.player.health, stage.player.hunger.saturation = 10, 20
    assert stage.ticks_until(lambda: stage.life == 11) == 10
    stage.player.hunger.food, stage.player.hunger.saturation = 17, 0
    stage.act(400)
    assert stage.life == 11


def test_the_hungry_cannot_sprint_and_starving_leaves_one_health(stage):
    stage.player.hunger.food = 6
    stage.act(40, forward=1, sprint=1)
    assert stage.position[2] < 0.5 + 40 * 0.216
    stage.player.hunger.food = 0
    assert stage.ticks_until(lambda: stage.life == 19) == 80
    stage.act(2000)
    assert (stage.life, stage.terminated) == (1, False)


@given(st.lists(st.sampled_from([*EXHAUSTION, "apple", "cooked_beef"]), max_size=300), st.floats(0.5, 20))
def test_food_and_health_stay_in_bounds(game, doings, health):
    hunger = Hunger(game.body)
    for doing in doings:
        hunger.exert(doing, 3) if doing in EXHAUSTION else hunger.eat(game.items[doing])
        for _ in range(10):
            health += hunger.tick(health)
        assert 0 <= hunger.saturation <= hunger.food <= 20
        assert 0 < health <= 20
