"""Frames as they are stored: small WebP images."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from optimus.core.errors import InputError
from optimus.core.experience import Frame
from optimus.core.files import explaining

KEYFRAMES = 4
LONGEST_SIDE = 256
QUALITY = 70
MOST_PIXELS = 2**26  # of a picture that is read from a file


def keyframes[T](frames: Sequence[T]) -> list[T]:
    """Evenly spaced, from the first to the last."""
    places = np.linspace(0, len(frames) - 1, min(len(frames), KEYFRAMES))
    return [frames[round(place)] for place in places]


def shrink(frame: Frame) -> Frame:
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise InputError(f"A frame is a (height, width, 3) array of uint8, not {frame.shape} of {frame.dtype}.")
    scale = LONGEST_SIDE / max(frame.shape[:2])
    if scale >= 1:
        return frame
    size = [max(round(side * scale), 1) for side in frame.shape[1::-1]]
    return cast(Frame, cv2.resize(frame, size, interpolation=cv2.INTER_AREA))


def compress(frame: Frame, quality: int = QUALITY) -> bytes:
    pixels = cv2.cvtColor(shrink(frame), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".webp", pixels, [cv2.IMWRITE_WEBP_QUALITY, quality])[1].tobytes()


def read_picture(path: Path) -> Frame:
    """Pillow reads only the header, so that a video or a vast picture is refused at once."""
    with explaining(f"Cannot read {path}"):
        try:
            with warnings.catch_warnings(action="ignore"), Image.open(path) as header:
                is_vast = header.width * header.height > MOST_PIXELS
        except Image.DecompressionBombError:
            is_vast = True
        except UnidentifiedImageError:
            raise InputError("not a readable image") from None
        if is_vast:
            raise InputError(f"it has more than {MOST_PIXELS:,} pixels")
        return decode(path.read_bytes())


def decode(image: bytes) -> Frame:
    """Of any format that OpenCV reads."""
    try:
        pixels = cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:  # empty, or enormous
        pixels = None
    if pixels is None:
        raise InputError("not a readable image")
    return cast(Frame, cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
