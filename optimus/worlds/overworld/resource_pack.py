"""Block textures from a user's own Minecraft resource pack or game jar, as a zip or a folder."""

import contextlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from optimus.core.errors import InputError
from optimus.core.kernel import Array
from optimus.worlds.overworld.palette import CUTOUT, IDS, LOOKS, PLANT, SHAPE, read_table
from optimus.worlds.overworld.patterns import SIZE

FOLDERS = ("assets/minecraft/textures/block", "assets/minecraft/textures/blocks")  # since 1.13, and before
MOST_PIXELS, MOST_BYTES = 2**25, 2**26  # of one texture
GREY = 12  # the most by which the colours of a grey texture differ, on average
UNREADABLE = (
    *(OSError, ValueError, SyntaxError, Image.DecompressionBombError),  # from Pillow
    *(RuntimeError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),  # from an archive
)

_TABLE = read_table("resource_packs")


class ResourcePack:
    """A pack may be partial: a block that it lacks keeps our own look."""

    def __init__(self, path: Path) -> None:
        try:
            with _opened(path) as root:
                folders = _texture_folders(root)
                files = {file.name.removesuffix(".png"): file for folder in folders for file in folder.iterdir()}
                self._faces = {block: faces for block in LOOKS if (faces := _faces_of(block, files))}
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"{path} is no resource pack or game jar: {error}") from None
        if not self._faces:
            raise InputError(f"{path} has no textures for this world's blocks under {FOLDERS[0]}.")

    def dress(self, textures: Mapping[str, Array]) -> dict[str, Array]:
        """`textures` has the top, side and bottom of each block."""
        dressed = dict(textures)
        for block, faces in self._faces.items():
            side = faces.get("side", textures[block][1])
            top = faces.get("top", textures[block][0] if "top" in LOOKS[block] else side)
            dressed[block] = np.stack([top, side, top])
        for block, look in LOOKS.items():
            if "base" in look and "top" in look:  # as a grass block is dirt underneath
                dressed[block] = np.stack([*dressed[block][:2], dressed[look["base"]][1]])
        return dressed


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[Traversable]:
    if path.is_dir():
        yield path
    else:
        with zipfile.ZipFile(path) as archive:
            yield zipfile.Path(archive)


def _texture_folders(root: Traversable) -> list[Traversable]:
    """Zipping a pack's folder, and not what is in it, puts them one level down."""

    def within(pack: Traversable) -> list[Traversable]:
        return [folder for name in FOLDERS if (folder := pack / name).is_dir()]

    if folders := within(root):
        return folders
    nested = {each.name: folders for each in root.iterdir() if each.is_dir() and (folders := within(each))}
    if len(nested) > 1:
        raise InputError(f"{root} holds several packs: {', '.join(sorted(nested))}. Name one.")
    return next(iter(nested.values()), [])


def _faces_of(block: str, files: Mapping[str, Traversable]) -> dict[str, Array]:
    names = [block, *_TABLE["names"].get(block, ())]
    # A plant has one picture: before 1.13 "grass_side" belonged to the block under the plant called "grass".
    endings = {"side": [""]} if SHAPE[IDS[block]] == PLANT else {"side": ["_side", ""], "top": ["_top"]}
    faces = {}
    for face, choices in endings.items():
        if found := next(
            (name + end for end in choices for name in names if name + end in files and _may_mean(name + end, block)),
            None,
        ):
            faces[face] = _fitted(_read(files[found]), block)
    return faces


def _may_mean(texture: str, block: str) -> bool:
    """The grass block was once called "grass", and that bare name is now the plant's."""
    return texture == block or texture not in LOOKS


def _read(file: Traversable) -> Array:
    """At our size. An animation is a column of frames, of which the first is taken."""
    try:
        with file.open("rb") as stream:
            if len(content := stream.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise ValueError(f"it has more than {MOST_BYTES:,} bytes")
        with Image.open(io.BytesIO(content), formats=["PNG"]) as image:
            if image.width * image.height > MOST_PIXELS:
                raise ValueError(f"it has {image.width}x{image.height} pixels, and the limit is {MOST_PIXELS:,}")
            frame = image.crop((0, 0, image.width, min(image.size)))
        if frame.mode == "I;16":  # `convert` would clip 16-bit grey to white
            frame = frame.point(lambda level: level / 257)
        return np.asarray(frame.convert("RGBA").resize((SIZE, SIZE), Image.Resampling.BOX), float)
    except UnidentifiedImageError:
        raise InputError(f"The texture {file} is not a PNG.") from None
    except UNREADABLE as error:
        raise InputError(f"Cannot read the texture {file}: {error}") from None


def _fitted(texture: Array, block: str) -> Array:
    """The renderer knows no half-transparent texels, and holes only in plants and cutouts, where they are black."""
    colours = texture[..., :3]
    is_solid = texture[..., 3] >= (128 if SHAPE[IDS[block]] in (PLANT, CUTOUT) else 0)
    if block in _TABLE["tints"] and is_solid.any() and np.ptp(colours[is_solid], axis=-1).mean() <= GREY:
        colours = colours * np.frombuffer(bytes.fromhex(_TABLE["tints"][block]), np.uint8) / 255
    fitted: Array = (np.dstack([colours, np.full(is_solid.shape, 255)]) * is_solid[..., None]).round().astype(np.uint8)
    return fitted
