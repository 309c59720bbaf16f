"""The CLIP filter's precision and recall on real play, and what a stored clip costs beside video.

    python benchmarks/clip_filter.py --seeds 0-7 --calibrate
    python benchmarks/clip_filter.py --seeds 1000-1011

A true pair is a clip with its own sub-goal. A false pair is the same clip with a sub-goal of another kind.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import av
import gymnasium
import numpy as np
import typer

from optimus import Agent
from optimus.backbones.clip_files import DEFAULT_CLIP, canonical
from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.events import Acted, Event, StepEnded, StepStarted
from optimus.core.experience import Frame
from optimus.evaluation.config import parse_seeds
from optimus.evaluation.statistics import wilson
from optimus.memory.buffers import ClipBuffer
from optimus.memory.embedding import Embedder
from optimus.memory.pictures import compress, keyframes
from optimus.memory.relevance import THRESHOLD, kind_of, kinds, relevance

PERIOD = 600  # ticks in a clip, unless its step ends sooner
EPISODES = [
    ("2 diamonds", 7000, {"biome": "forest"}),
    ("8 logs", 2400, {"biome": "plains"}),
    ("3 iron ingots", 3000, {"biome": "taiga", "inventory": {"stone_pickaxe": 2, "oak_planks": 9}}),
    ("8 dirt", 600, {"biome": "plains"}),
    ("8 sand", 600, {"biome": "desert"}),
]


@dataclass
class Sample:
    sub_goal: str
    verdict: str
    frames: tuple[Frame, ...]
    ticks: int
    drawn: int
    h264_bytes: int


@dataclass
class Cutter:
    """A listener that keeps the clips of steps that did not fail."""

    samples: list[Sample] = field(default_factory=list)
    pending: list[Sample] = field(default_factory=list)
    buffer: ClipBuffer = field(default_factory=ClipBuffer)
    video: list[Frame] = field(default_factory=list)
    sub_goal: str = ""
    began: int = 0

    def __call__(self, event: Event) -> None:
        match event:
            case StepStarted():
                self.sub_goal, self.pending = f"{event.step.action} {event.step.item}", []
                self._restart(event.tick)
            case Acted():
                self.buffer.add(event.observation["rgb"], event.tick)
                self.video.append(event.observation["rgb"])
                if event.tick - self.began >= PERIOD:
                    self._cut("continue", event.tick)
            case StepEnded(failure=None | "out_of_time") if not self.sub_goal.startswith("craft"):
                self._cut("continue" if event.failure else "complete", event.tick)
                self.samples += self.pending

    def _cut(self, verdict: str, tick: int) -> None:
        if self.buffer.frames:
            costs = tick - self.began, len(self.video), h264_bytes(self.video)
            self.pending.append(Sample(self.sub_goal, verdict, self.buffer.frames, *costs))
        self._restart(tick)

    def _restart(self, tick: int) -> None:
        self.buffer.clear()
        self.video, self.began = [], tick


def h264_bytes(frames: list[Frame]) -> int:
    file = io.BytesIO()
    with av.open(file, "w", format="h264") as container:
        stream = container.add_stream("libx264", TICKS_PER_SECOND, {"crf": "23", "preset": "veryfast", "threads": "1"})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        for frame in [*(av.VideoFrame.from_ndarray(frame, "rgb24") for frame in frames), None]:
            container.mux(stream.encode(frame))
    return len(file.getvalue())


def played(seeds: tuple[int, ...]) -> Iterator[Sample]:
    agent, env = Agent(without=("experience", "reflection")), gymnasium.make("optimus/Overworld-v0")
    for seed in seeds:
        for task, ticks, options in EPISODES:
            agent.run(task, env, seed, max_ticks=ticks, options=options, listeners=[cutter := Cutter()])
            yield from cutter.samples


def share(passed: list[bool]) -> str:
    return f"{sum(passed)}/{len(passed)}, in %: {wilson(sum(passed), len(passed)).as_percent()}"


def main(seeds: str = "1000-1011", clip_model: str = DEFAULT_CLIP, calibrate: bool = False) -> None:
    """With --calibrate the threshold is the one that keeps 98% of the true pairs."""
    samples, embedder, random = (
        list(played(parse_seeds(seeds))),
        Embedder(canonical(clip_model)),
        np.random.default_rng(0),
    )

    true, false = [], []
    for sample, vector in zip(samples, embedder.of_frames([sample.frames for sample in samples]), strict=True):
        wrong = random.choice([kind.like for name, kind in kinds().items() if name != kind_of(sample.sub_goal)])
        true.append(relevance(sample.sub_goal, vector, embedder))
        false.append(relevance(wrong, vector, embedder))
    threshold = np.quantile(true, 0.02, method="lower") if calibrate else THRESHOLD
    kept, let_in = (np.array(true) >= threshold).tolist(), (np.array(false) >= threshold).tolist()
    print(f"overworld, {len(samples)} clips, threshold {threshold:.4f}")
    print("precision:", share([True] * sum(kept) + [False] * sum(let_in)))
    print("recall:", share(kept))
    groups = defaultdict(list)
    for sample, passed in zip(samples, kept, strict=True):
        groups[str(kind_of(sample.sub_goal))].append(passed)
        groups[sample.verdict].append(passed)
    for name, passed in sorted(groups.items()):
        print(f"  {name}:", share(passed))

    sizes = {
        "raw, a frame a tick": [sample.ticks * sample.frames[0].nbytes for sample in samples],
        "raw, the frames drawn": [sample.drawn * sample.frames[0].nbytes for sample in samples],
        "H.264 of the frames drawn": [sample.h264_bytes for sample in samples],
        "stored frames": [sum(map(len, map(compress, sample.frames))) for sample in samples],
        "stored keyframes": [sum(map(len, map(compress, keyframes(sample.frames)))) for sample in samples],
    }
    print(f"A clip lasts {np.mean([sample.ticks for sample in samples]):.0f} ticks on average, and takes:")
    for name, sized in sizes.items():
        print(f"  {name}: {np.mean(sized) / 1000:,.1f} kB")


if __name__ == "__main__":
    typer.run(main)
