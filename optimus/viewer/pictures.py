"""Pictures as they go into a page, and the colours that stand for blocks."""

import base64
import functools
from collections.abc import Iterable
from itertools import product

import cv2
import numpy as np

from optimus.core.contract import EMPTY
from optimus.core.experience import Frame
from optimus.memory.pictures import compress
from optimus.worlds.overworld.palette import LOOKS

SKY, ANIMAL = "a9c8f5", "ff5fb0"
LEVELS = range(15, 256, 38)  # of each channel, in colours that must differ


def photograph(frame: Frame) -> str:
    return _address("webp", compress(frame))


def diagram(pixels: Frame) -> str:
    """Without loss, since its colours are read against a key."""
    return _address("png", cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes())


def natural_colours(kinds: Iterable[str]) -> Frame:
    """A row for each kind: the main colour of its top."""
    return np.array([tuple(bytes.fromhex(_colour(kind))) for kind in kinds], np.uint8)


@functools.cache
def distinct_colours(kinds: tuple[str, ...]) -> Frame:
    """As near to natural as lets them be told apart: stone, andesite, cobblestone and gravel are much the same grey."""
    free, colours = np.array(list(product(LEVELS, repeat=3))), []
    for natural in natural_colours(kinds):
        nearest = np.square(free - natural).sum(1).argmin()
        colours.append(free[nearest])
        free = np.delete(free, nearest, 0)
    return np.array(colours, np.uint8)


def _colour(kind: str) -> str:
    if look := LOOKS.get(kind):
        return str(look.get("top", look["side"])[1])
    return SKY if kind == EMPTY else ANIMAL


def _address(format: str, image: bytes) -> str:
    return f"data:image/{format};base64,{base64.b64encode(image).decode()}"
