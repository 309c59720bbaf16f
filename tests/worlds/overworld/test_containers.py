import pytest

CHEST = 0, 0, 2


@pytest.mark.parametrize("liquid", ["water", "lava"])
def test_a_bucket_takes_a_source_and_pours_it_out_again(make_stage, liquid):
    stage = make_stage(bucket=1)
    stage.fill(liquid, (0, -1, 2))
    stage.face((0, -0.6, 2))
    stage.act(use=1)
    assert (stage.items, stage[0, -1, 2]) == ({f"{liquid}_bucket": 1}, "air")
    stage.act()
    stage.act(use=1)
    assert (stage.items, stage[0, -1, 2]) == ({"bucket": 1}, liquid)


def test_a_bucket_takes_nothing_from_what_flows(make_stage):
    stage = make_stage(bucket=1)
    stage[0, 0, 8] = "water"
    stage.act(40)
    stage.face((0, -0.5, 3))
    stage.act(use=1)
    assert (stage[0, 0, 3], stage.items) == ("water", {"bucket": 1})


def test_a_chest_keeps_stacks_and_the_wear_of_tools(make_stage):
    stage = make_stage(iron_pickaxe=1, chest=1, dirt=70)
    assert "no placed chest" in stage.act(store="dirt")["refused"]
    stage.simulation.inventory.wear_held(50)
    stage.place("chest", CHEST)
    stage.act(store="dirt")
    stage.act(store="iron_pickaxe")
    assert stage.items == {"dirt": 6}
    assert "no stick in the chest" in stage.act(take="stick")["refused"]
    stage.act(take="iron_pickaxe")
    assert max(stage.observation["inventory"]["durability"]) == 200


def test_a_chest_holds_27_stacks_and_spills_them_when_dug(make_stage):
    stage = make_stage(chest=1, dirt=28 * 64)
    stage.place("chest", CHEST)
    assert ["refused" in stage.act(store="dirt") for _ in range(28)] == [False] * 27 + [True]
    stage.dig(CHEST)
    assert stage.dropped + stage.items == {"chest": 1, "dirt": 28 * 64}


def test_a_cane_that_is_cut_drops_all_that_stood_on_it(stage):
    stage.fill("sugar_cane", (0, 0, 3), (0, 2, 3))
    stage.dig((0, 1, 3))
    assert [stage[0, y, 3] for y in range(3)] == ["sugar_cane", "air", "air"]
    assert stage.dropped == {"sugar_cane": 2}
