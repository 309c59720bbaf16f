"""Films an episode as it is played, or played again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import av
import cv2
import gymnasium
import numpy as np
from av.container import OutputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.events import Episode, Event
from optimus.recording.overlay import annotate
from optimus.recording.progress import Progress
from optimus.recording.shutter import Shutter

SIZE = (360, 640)  # height and width
SPEED = 3  # ticks a frame, and so how many times faster than life it plays
LAST_FRAME_SECONDS = 2
# Twice as fast as the preset alone, for a tenth more bytes.
H264 = {"preset": "veryfast", "crf": "26", "x264-params": "bframes=0:subme=1:partitions=none:me=dia:weightp=0"}
BT601 = 6  # what OpenCV converts to; players guess by the frame's size unless told


class Film:
    """Play in `film.env`, with `film` among the listeners. The frames are of whatever size the world renders."""

    def __init__(self, env: gymnasium.Env[Any, Any], container: OutputContainer, speed: int) -> None:
        self.env = Shutter(env, speed, self._shoot)
        self._container, self._speed = container, speed
        self._progress = Progress()
        self._stream: VideoStream | None = None

    def __call__(self, event: Event) -> None:
        self._progress(event)
        if isinstance(event, Episode):
            self._shoot(copies=LAST_FRAME_SECONDS * TICKS_PER_SECOND)

    def flush(self) -> None:
        if self._stream:
            self._container.mux(self._stream.encode())

    def _shoot(self, copies: int = 1) -> None:
        if self.env.observation is None:
            return
        frame = cast(NDArray[np.uint8], self.env.render())
        picture = annotate(frame, self._progress, self.env.observation, self.env.tick, self._speed)
        height, width = (side - side % 2 for side in picture.shape[:2])  # H.264 stores colour for 2x2 pixels
        planes = cast(NDArray[np.uint8], cv2.cvtColor(picture[:height, :width], cv2.COLOR_RGB2YUV_I420))
        self._stream = stream = self._stream or self._add_stream(height, width)
        for _ in range(copies):
            self._container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))

    def _add_stream(self, height: int, width: int) -> VideoStream:
        stream = self._container.add_stream("h264", TICKS_PER_SECOND, H264)
        codec = stream.codec_context
        codec.height, codec.width, codec.pix_fmt, codec.colorspace = height, width, "yuv420p", BT601
        codec.thread_type, codec.thread_count = "FRAME", 2  # so that play goes on while a frame is encoded
        return stream


@contextmanager
def filming(env: gymnasium.Env[Any, Any], path: Path, speed: int = SPEED) -> Iterator[Film]:
    """The file is finished on leaving, for whatever reason."""
    # FFmpeg would read a relative path with a colon as a protocol. `faststart` lets browsers stream the file.
    with av.open(str(path.absolute()), "w", "mp4", {"movflags": "faststart"}) as container:
        film = Film(env, container, speed)
        try:
            yield film
        finally:
            film.flush()
