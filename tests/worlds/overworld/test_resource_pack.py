"""Every pack here is made by the test, of plain colours."""

import shutil
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from PIL import Image

from optimus.core.errors import InputError
from optimus.worlds.overworld.palette import IDS
from optimus.worlds.overworld.resource_pack import FOLDERS, MOST_BYTES, ResourcePack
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
    for path, reason in [
        ("missing", "no resource pack"),
        ("text.zip", "no resource pack"),
        ("pack/assets", "no textures"),
    ]:
        with pytest.raises(InputError, match=reason):
            gymnasium.make("optimus/Overworld-v0", textures=tmp_path / path)
    with pytest.raises(InputError, match=r"stone\.png"):
        ResourcePack(broken)


def test_a_pack_zipped_with_its_folder_is_found_unless_there_are_several(tmp_path):
    folder = write_pack(tmp_path / "packs", NEW, stone=plain(RED))
    assert colours(Path(shutil.make_archive(tmp_path / "one", "zip", folder.parent)), "stone", TOP) == {RED}
    shutil.copytree(folder, folder.with_name("other"))
    with pytest.raises(InputError, match="several packs: other, pack"):
        ResourcePack(folder.parent)


def test_textures_of_any_depth_and_shape_keep_their_colour(tmp_path):
    deep = Image.fromarray(np.full((16, 16), 100 * 257, np.uint16))
    odd = {"sand": plain(RED, (7, 3)), "dirt": plain(RED).convert("P"), "gravel": plain(RED, (1, 1))}
    pack = write_pack(tmp_path, NEW, stone=deep, **odd)
    assert colours(pack, "stone", TOP) == {(100, 100, 100, 255)}
    assert [colours(pack, block, TOP) for block in odd] == [{RED}] * 3


def test_a_texture_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(f"{NEW}/stone.png", bytes(MOST_BYTES + 1))
    with pytest.raises(InputError, match=r"stone\.png: it has more than"):
        ResourcePack(tmp_path / "bomb.zip")
    with pytest.raises(InputError, match="8192x8192 pixels"):
        ResourcePack(write_pack(tmp_path, NEW, stone=Image.new("1", (8192, 8192))))
