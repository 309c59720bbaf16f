"""Pictures as they go into a page, and the colours that stand for blocks."""

import base64
from collections.abc import Iterable

import cv2
import numpy as np

from optimus.core.contract import EMPTY
from optimus.core.experience import Frame
from optimus.memory.pictures import QUALITY, compress
from optimus.worlds.overworld.palette import LOOKS

SKY, ANIMAL = "a9c8f5", "ff5fb0"


def photograph(frame: Frame) -> str:
    return _address("webp", compress(frame, QUALITY))


def diagram(pixels: Frame) -> str:
    """Without loss, since its colours are read against a key."""
    return _address("png", cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes())


def colour_of(kind: str) -> str:
    """Six hex digits: the main colour of a block seen from above."""
    if look := LOOKS.get(kind):
        return str(look.get("top", look["side"])[1])
    return SKY if kind == EMPTY else ANIMAL


def palette_of(kinds: Iterable[str]) -> Frame:
    return np.array([tuple(bytes.fromhex(colour_of(kind))) for kind in kinds], np.uint8)


def _address(format: str, image: bytes) -> str:
    return f"data:image/{format};base64,{base64.b64encode(image).decode()}"
