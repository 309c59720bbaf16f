"""A style: every texture, the sky and the lighting, drawn from one seed and packed for the renderer."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from optimus.core.kernel import Array
from optimus.worlds.overworld import patterns
from optimus.worlds.overworld.palette import LOOKS, NAMES, SKINS
from optimus.worlds.overworld.patterns import SIZE, Brush
from optimus.worlds.overworld.resource_pack import ResourcePack

TOP, SIDE, BOTTOM = range(3)
LEVELS = 3  # of detail, each twice as blurred as the last, against shimmer in the distance
CRACK_STAGES = 10


@dataclass(frozen=True)
class Style:
    texels: Array  # packed RGBA by block or skin, face, level, row and column; a spare at the end, for cracks
    opaque: Array  # by block: a bit for each texel of its side, in four 64-bit words
    cracks: Array  # by row and column: the stage at which a crack reaches the texel
    atmosphere: Array  # rows: the horizon's colour, the zenith's, and (corner shadow, opacity of water, 0)


@functools.lru_cache(maxsize=8)
def make_style(seed: int, pack: ResourcePack | None = None) -> Style:
    """Style 0 has the colours of the block table; any other seed strays from them."""
    rng = np.random.default_rng(seed)
    stray = 0.0 if seed == 0 else rng.uniform(0.3, 1.0)
    contrast, coarseness = np.exp(stray * rng.uniform(-0.6, 0.6, 2))
    saturation = np.exp(stray * rng.uniform(-0.35, 0.3))

    @functools.cache
    def colour(code: str) -> Array:
        rgb = np.frombuffer(bytes.fromhex(code), np.uint8).astype(float)
        tint = np.exp(stray * (rng.normal(0, 0.08) + rng.normal(0, 0.05 * np.ptp(rgb) / rgb.max() + 0.012, 3)))
        strayed: Array = (rgb.mean() + (rgb - rgb.mean()) * saturation) * tint
        return strayed

    looks = LOOKS | SKINS

    @functools.cache
    def paint(name: str, face: str) -> Array:
        look = looks[name]
        if face not in look:
            return paint(look.get("base", name) if face == "bottom" and "top" in look else name, "side")
        pattern, *codes = look[face]
        base = paint(look["base"], "side") if "base" in look else np.zeros(4)
        brush = Brush(rng, contrast * np.exp(stray * rng.normal(0, 0.15)), coarseness, base)
        texture: Array = getattr(patterns, pattern)(brush, *map(colour, codes)).clip(0, 255).astype(np.uint8)
        return texture

    textures = {name: np.stack([paint(name, face) for face in ("top", "side", "bottom")]) for name in looks}
    lighting = [0.16 * (1 + stray * rng.uniform(-1.4, 0.5)), 0.62 + stray * rng.uniform(-0.15, 0.3), 0]
    atmosphere = np.array([colour("bfd6f8"), colour("78a7f5"), lighting], np.float32).clip(0, 255)
    return Style(*_pack(pack.dress(textures) if pack else textures), _cracks(rng), atmosphere)


def _pack(textures: Mapping[str, Array]) -> tuple[Array, Array]:
    blank = np.zeros((3, SIZE, SIZE, 4), np.uint8)
    faces = np.stack([blank, *(textures[name] for name in (*NAMES[1:], *SKINS)), blank])
    levels = np.stack(
        [_blurred(face, 1 << level) for face in faces.reshape(-1, SIZE, SIZE, 4) for level in range(LEVELS)]
    )
    opaque = np.packbits(faces[:, SIDE, ..., 3].reshape(len(faces), -1) > 0, axis=1, bitorder="little")
    return levels.view(np.uint32).reshape(len(faces), 3, LEVELS, SIZE, SIZE), opaque.view(np.uint64)


def _blurred(texture: Array, texels: int) -> Array:
    if texels == 1:
        return texture
    small = cv2.resize(texture.astype(np.float32), None, fx=1 / texels, fy=1 / texels, interpolation=cv2.INTER_AREA)
    # Holes are black. Far away they close, and only partly darken what is left, as the shade behind them would.
    coverage = np.maximum(small[..., 3:], 1) / 255
    return (small / coverage**0.7).clip(0, 255).astype(np.uint8).repeat(texels, 0).repeat(texels, 1)


def _cracks(rng: np.random.Generator) -> Array:
    stages = np.full((SIZE, SIZE), CRACK_STAGES)
    for angle in np.linspace(0, 2 * np.pi, 7, endpoint=False) + rng.uniform(0, 1):
        turns = angle + rng.normal(0, 0.7, CRACK_STAGES)
        rows, columns = (SIZE / 2 + np.cumsum([np.sin(turns), np.cos(turns)], axis=1)).clip(0, SIZE - 1).astype(int)
        np.minimum.at(stages, (rows, columns), np.arange(CRACK_STAGES))
    return stages
