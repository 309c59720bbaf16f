"""The CLIP filter's precision and recall on real play, and what a stored clip costs beside video.

    python benchmarks/clip_filter.py --seeds 0-7 --calibrate
    python benchmarks/clip_filter.py --seeds 1000-1011

The clips are those that the agent cuts for its memory, less the failures, which are never filtered.
A true pair is a clip with its own sub-goal. A false pair is the same clip with a sub-goal of another kind.
"""

import io
from collections import defaultdict
from dataclasses import dataclass, field

import av
import gymnasium
import numpy as np
import typer
from clips import player

from optimus.backbones.clip_files import DEFAULT_CLIP, canonical
from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.events import Acted, Event, StepEnded, StepStarted
from optimus.core.experience import Case, Frame
from optimus.evaluation.config import parse_seeds
from optimus.evaluation.statistics import wilson
from optimus.memory.embedding import Embedder
from optimus.memory.pictures import compress, keyframes
from optimus.memory.relevance import THRESHOLD, kind_of, kinds, relevance

EPISODES = [
    ("2 diamonds", 7000, {"biome": "forest"}),
    ("8 logs", 2400, {"biome": "plains"}),
    ("3 iron ingots", 3000, {"biome": "taiga", "inventory": {"stone_pickaxe": 2, "oak_planks": 9}}),
    ("8 dirt", 600, {"biome": "plains"}),
    ("8 sand", 600, {"biome": "desert"}),
]


@dataclass
class Footage:
    """A listener that adds up what video of the gathering steps, which clips are cut from, would take."""

    ticks: int = 0
    drawn: int = 0
    h264_bytes: int = 0
    frames: list[Frame] = field(default_factory=list)  # of the step under way
    began: int = 0

    def __call__(self, event: Event) -> None:
        match event:
            case StepStarted():
                self.frames, self.began = [], event.tick
            case Acted():
                self.frames.append(event.observation["rgb"])
            case StepEnded() if event.step.source and self.frames:
                self.ticks += event.tick - self.began
                self.drawn += len(self.frames)
                self.h264_bytes += h264_bytes(self.frames)


def h264_bytes(frames: list[Frame]) -> int:
    file = io.BytesIO()
    with av.open(file, "w", format="h264") as container:
        stream = container.add_stream("libx264", TICKS_PER_SECOND, {"crf": "23", "preset": "veryfast", "threads": "1"})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        for frame in [*(av.VideoFrame.from_ndarray(frame, "rgb24") for frame in frames), None]:
            container.mux(stream.encode(frame))
    return len(file.getvalue())


def played(seeds: tuple[int, ...], footage: Footage) -> list[Case]:
    agent, env, cases = player(), gymnasium.make("optimus/Overworld-v0"), []
    for seed in seeds:
        for task, ticks, options in EPISODES:
            agent.run(task, env, seed, max_ticks=ticks, options=options, listeners=[footage])
            cases += agent.memory.lesson.cases
    return cases


def share(passed: list[bool]) -> str:
    return f"{sum(passed)}/{len(passed)}, in %: {wilson(sum(passed), len(passed)).as_percent()}"


def main(seeds: str = "1000-1011", clip_model: str = DEFAULT_CLIP, calibrate: bool = False) -> None:
    """With --calibrate the threshold is the one that keeps 98% of the true pairs."""
    cases = played(parse_seeds(seeds), footage := Footage())
    samples = [case for case in cases if case.opinion.verdict != "replan"]
    embedder, random = Embedder(canonical(clip_model)), np.random.default_rng(0)

    true, false = [], []
    for sample, vector in zip(samples, embedder.of_frames([sample.clip.frames for sample in samples]), strict=True):
        wrong = random.choice([kind.like for name, kind in kinds().items() if name != kind_of(sample.clip.sub_goal)])
        true.append(relevance(sample.clip.sub_goal, vector, embedder))
        false.append(relevance(wrong, vector, embedder))
    threshold = np.quantile(true, 0.02, method="lower") if calibrate else THRESHOLD
    kept, let_in = (np.array(true) >= threshold).tolist(), (np.array(false) >= threshold).tolist()
    print(f"overworld, {len(samples)} clips, threshold {threshold:.4f}")
    print("precision:", share([True] * sum(kept) + [False] * sum(let_in)))
    print("recall:", share(kept))
    groups = defaultdict(list)
    for sample, passed in zip(samples, kept, strict=True):
        groups[str(kind_of(sample.clip.sub_goal))].append(passed)
        groups[sample.opinion.verdict].append(passed)
    for name, passed in sorted(groups.items()):
        print(f"  {name}:", share(passed))

    clips = [case.clip.frames for case in cases]
    totals = {
        "raw, a frame a tick": footage.ticks * clips[0][0].nbytes,
        "raw, the frames drawn": footage.drawn * clips[0][0].nbytes,
        "H.264 of the frames drawn": footage.h264_bytes,
        "stored frames": sum(len(compress(frame)) for clip in clips for frame in clip),
        "stored keyframes": sum(len(compress(frame)) for clip in clips for frame in keyframes(clip)),
    }
    print(f"A clip stands for {footage.ticks / len(clips):.0f} ticks on average, and takes:")
    for name, total in totals.items():
        print(f"  {name}: {total / len(clips) / 1000:,.1f} kB")


if __name__ == "__main__":
    typer.run(main)
