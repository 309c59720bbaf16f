"""Shortens the video of a long run, for the docs: `python benchmarks/timelapse.py RUN/video.mp4 docs/luanti.mp4`."""

from itertools import islice
from pathlib import Path

import av
import typer

EVERY, RATE = 5, 20  # frames of the video for one of these, and these a second
WIDTH, HEIGHT = 448, 280


def main(video: Path, out: Path) -> None:
    with av.open(video) as source, av.open(out, "w", options={"movflags": "faststart"}) as target:
        stream = target.add_stream("h264", RATE, {"crf": "35"}, width=WIDTH, height=HEIGHT, pix_fmt="yuv420p")
        for frame in islice(source.decode(video=0), 0, None, EVERY):
            target.mux(stream.encode(av.VideoFrame.from_image(frame.to_image().resize((WIDTH, HEIGHT)))))
        target.mux(stream.encode())


if __name__ == "__main__":
    typer.run(main)
