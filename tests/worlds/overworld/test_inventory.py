def slots(stage, part="inventory"):
    return list(zip(stage.observation[part]["name"], stage.observation[part]["quantity"].tolist(), strict=True))


def test_there_are_36_slots_and_each_item_stacks_as_in_the_game(make_stage):
    stage = make_stage(dirt=65, ender_pearl=17, iron_axe=2)
    filled = [("dirt", 64), ("dirt", 1), ("ender_pearl", 16), ("ender_pearl", 1), ("iron_axe", 1), ("iron_axe", 1)]
    assert slots(stage) == filled + [("air", 0)] * 30


def test_equip_swaps_with_the_main_hand(make_stage):
    stage = make_stage(dirt=3, stick=2, iron_axe=1)
    stage.act(equip="iron_axe")
    assert slots(stage)[:3] == [("iron_axe", 1), ("stick", 2), ("dirt", 3)]
    assert slots(stage, "equipment")[0] == ("iron_axe", 1)


def test_armour_and_shields_are_worn(make_stage):
    stage = make_stage(dirt=1, iron_helmet=1, golden_helmet=1, iron_boots=1, shield=1)
    before = stage.items
    for item in "iron_helmet", "golden_helmet", "iron_boots", "shield":
        stage.act(equip=item)
    assert stage.observation["equipment"]["name"] == ("dirt", "iron_boots", "air", "air", "golden_helmet", "shield")
    assert stage.items == before


def test_discard_destroys_the_first_stack(make_stage):
    stage = make_stage(dirt=70)
    stage.act(20, discard="dirt")
    assert (stage.items, stage.dropped) == ({"dirt": 6}, {})
