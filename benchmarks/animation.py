"""Makes the README's animation from the video of a run.

optimus run "stone pickaxe" --seed 1001 --biome forest --no-learn --out runs/animation
python benchmarks/animation.py runs/animation/video.mp4 docs/episode.webp
"""

import argparse
from itertools import islice

import av

SIZE = (560, 315)
EVERY = 2  # frames of the video for one of the animation
FRAME_MS = 100  # so that it keeps the speed that the video's corner shows
QUALITY = 45

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("video")
parser.add_argument("out")
arguments = parser.parse_args()
with av.open(arguments.video) as video:
    first, *rest = (frame.to_image().resize(SIZE) for frame in islice(video.decode(video=0), 0, None, EVERY))
first.save(arguments.out, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, quality=QUALITY, method=5)
