"""Every pack here is made by the test, of plain colours."""

import shutil

import gymnasium
import numpy as np
import pytest
from PIL import Image

from optimus.core.errors import InputError
from optimus.worlds.overworld.palette import IDS
from optimus.worlds.overworld.resource_pack import FOLDERS, ResourcePack
from optimus.worlds.overworld.stage import OverworldStage
from optimus.worlds.overworld.textures import BOTTOM, SIDE, TOP, make_style

NEW, OLD = FOLDERS
RED, BLUE, WHITE = (200, 0, 0, 255), (0, 0, 200, 255), (255, 255, 255, 255)


def plain(colour, size=(16, 16)):
    return Image.new("RGBA", size, colour)


def write_pack(root, folder, **textures):
    (root / "pack" / folder).mkdir(parents=True)
    for name, image in textures.items():
        image.save(root / "pack" / folder / f"{name}.png")
    return root / "pack"


def face_of(pack, block, face):
    return make_style(0, pack and ResourcePack(pack)).texels[IDS[block], face, 0, ..., None].view(np.uint8)


def colours(pack, block, face):
    return set(map(tuple, face_of(pack, block, face).reshape(-1, 4).tolist()))


def test_the_world_wears_a_zipped_pack(tmp_path):
    folder = write_pack(tmp_path, NEW, stone=plain(RED))
    env = gymnasium.make("optimus/Overworld-v0", textures=shutil.make_archive(tmp_path / "pack", "zip", folder))
    env.reset(seed=1)
    stage = OverworldStage(env.unwrapped)
    stage.fill((-9, 150, -9), (9, 150, 9), "stone")
    red, green, blue = stage.move_to((0.5, 151, 0.5), 90, 0)["rgb"].mean(axis=(0, 1))
    assert red > 150
    assert green == blue == 0


@pytest.mark.parametrize(("folder", "log", "turf"), [(NEW, "oak_log", "grass_block"), (OLD, "log_oak", "grass")])
def test_faces_are_found_by_new_and_old_names_and_grey_is_tinted(tmp_path, folder, log, turf):
    textures = {log: RED, f"{log}_top": BLUE, f"{turf}_top": WHITE, f"{turf}_side": RED, "dirt": BLUE}
    pack = write_pack(tmp_path, folder, **{name: plain(colour) for name, colour in textures.items()})
    assert [colours(pack, "oak_log", face) for face in (TOP, SIDE, BOTTOM)] == [{BLUE}, {RED}, {BLUE}]
    turf_faces = [colours(pack, "grass_block", face) for face in (TOP, SIDE, BOTTOM)]
    assert turf_faces == [{(0x79, 0xC0, 0x5A, 255)}, {RED}, {BLUE}]
    for block in ("grass", "stone"):
        assert np.array_equal(face_of(pack, block, SIDE), face_of(None, block, SIDE))


def test_large_animated_and_transparent_textures_are_fitted(tmp_path):
    lava, leaves = plain(BLUE, (64, 256)), plain(RED)
    lava.paste(RED, (0, 0, 64, 64))
    leaves.paste((9, 9, 9, 40), (0, 0, 8, 16))
    pack = write_pack(tmp_path, NEW, lava_still=lava, oak_leaves=leaves, sand=plain((*RED[:3], 90)), grass=plain(BLUE))
    assert colours(pack, "lava", TOP) == colours(pack, "sand", SIDE) == {RED}
    assert colours(pack, "oak_leaves", SIDE) == {RED, (0, 0, 0, 0)}
    assert colours(pack, "grass", SIDE) == {BLUE}
    assert BLUE not in colours(pack, "grass_block", SIDE)


def test_what_is_no_pack_is_refused(tmp_path):
    (tmp_path / "text.zip").write_text("no zip")
    broken = write_pack(tmp_path, NEW)
    (broken / NEW / "stone.png").write_text("no picture")
    for path, reason in [("missing", "no resource pack"), ("text.zip", "no resource pack"), ("", "no textures")]:
        with pytest.raises(InputError, match=reason):
            gymnasium.make("optimus/Overworld-v0", textures=tmp_path / path)
    with pytest.raises(InputError, match=r"stone\.png"):
        ResourcePack(broken)
