"""Thins a stream of frames down to a clip: first by time, then by likeness."""

import cv2
import numpy as np

from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.experience import Frame

CLIP_FRAMES = 16
THUMBNAIL = 32, 20


class VideoBuffer:
    """Lets through the first frame of each second of game time, however irregularly frames arrive."""

    def __init__(self) -> None:
        self._second: int | None = None

    def samples(self, tick: int) -> bool:
        last, self._second = self._second, tick // TICKS_PER_SECOND
        return self._second != last


class ImageBuffer:
    """Holds up to 16 frames. When full it drops the one most like the frame before it, but never the first or last."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._thumbnails: list[cv2.typing.MatLike] = []

    def add(self, frame: Frame) -> None:
        self.frames.append(frame.copy())  # a world may draw its next frame over this one
        self._thumbnails.append(cv2.resize(frame, THUMBNAIL, interpolation=cv2.INTER_AREA))
        if len(self.frames) > CLIP_FRAMES:
            pairs = zip(self._thumbnails[:-2], self._thumbnails[1:-1], strict=True)
            dullest = 1 + int(np.argmin([cv2.norm(before, after, cv2.NORM_L1) for before, after in pairs]))
            del self.frames[dullest], self._thumbnails[dullest]


class ClipBuffer:
    """The video buffer, feeding the image buffer."""

    def __init__(self) -> None:
        self.clear()

    def add(self, frame: Frame, tick: int) -> None:
        if self._video.samples(tick):
            self._images.add(frame)

    @property
    def frames(self) -> tuple[Frame, ...]:
        """Oldest first."""
        return tuple(self._images.frames)

    def clear(self) -> None:
        self._video, self._images = VideoBuffer(), ImageBuffer()
