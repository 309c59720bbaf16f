import tomllib
from importlib.resources import files

import pytest

from optimus.core.errors import InputError
from optimus.core.rules import load_game
from optimus.worlds.minedojo.installation import import_minedojo
from optimus.worlds.minedojo.names import GAME, TABLE, UNKNOWN, block_named, old_forms, old_name
from optimus.worlds.overworld.palette import IDS, is_solid
from tests.stand_in.vocabulary import old, shown


def test_six_of_the_67_tasks_are_not_applicable():
    suite = tomllib.loads((files("optimus") / "data/suites/optimus67.toml").read_text("utf-8"))
    names = {item: old_name(item) for group in suite["groups"].values() for item in group["tasks"]}
    lacking = ["smithing_table", "blast_furnace", "stonecutter", "smoker", "chain", "charcoal"]
    changed = {item: name for item, name in names.items() if name != item}
    assert changed == dict.fromkeys(lacking) | {"note_block": "noteblock"}


@pytest.mark.parametrize(
    ("item", "name"),
    [
        *[("birch_log", "log"), ("acacia_log", "log2"), ("lapis_lazuli", "dye"), ("white_wool", "wool")],
        *[("grass", "tallgrass"), ("melon", "melon_block"), ("nether_brick", "netherbrick")],
        *[("granite", None), ("bone_meal", None), ("stone_stairs", None), ("netherite_ingot", None)],
    ],
)
def test_old_names(item, name):
    assert old_name(item) == name


def test_an_unknown_item_is_not_passed_off_as_not_applicable():
    with pytest.raises(InputError):
        old_name("noteblock")


def test_the_table_names_only_what_both_versions_have():
    written = {*TABLE["renamed"].values(), *(new for family in TABLE["families"].values() for new in family)}
    assert written - old_forms().keys() == {""}
    assert {name for name, _ in old_forms().values()} <= load_game(GAME).items.keys()


def test_display_names_lead_back_to_ids():
    names = {block: block_named(*shown(block), is_solid(number)) for block, number in IDS.items()}
    assert {block: name for block, name in names.items() if name != old(block)[0]} == {
        "dandelion": UNKNOWN,
        "poppy": UNKNOWN,
        **{variant: variant for variant in ("granite", "diorite", "andesite")},
        "smooth_stone": "andesite",  # which the stand-in passes off as polished andesite
    }
    assert block_named("snow", 0, False) == "snow_layer"


def test_the_rules_have_the_items_that_minedojo_has(minedojo_installed):
    assert {"air", *load_game(GAME).items} == set(import_minedojo().sim.mc_meta.mc.ALL_ITEMS)
