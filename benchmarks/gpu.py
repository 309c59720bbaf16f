"""Each path that uses a GPU, timed and set against the same work on the CPU: `python benchmarks/gpu.py`.

Each side runs in a process of its own, and the CPU's is shown no GPU. Times are medians, but for training's mean.
"""

import itertools
import os
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import typer

from optimus.backbones.backbone import Form, Message, Request
from optimus.backbones.clip import load_clip
from optimus.backbones.clip_files import DEFAULT_CLIP, canonical
from optimus.backbones.load import load_backbone
from optimus.core.experience import Frame
from optimus.training.embedded import samples
from optimus.training.train import HELD_OUT_SEED, HELD_OUT_STYLES, assess, train

CLIP_FRAMES, CLIPS, QUESTIONS = 6, 50, 20
COLOURS = Form({"colour": ("Red", "Green", "Blue", "Grey", "Brown")})


class Measured(NamedTuple):
    work: str
    seconds: float
    result: Any
    compare: Callable[[Any, Any], str]


def least_cosine(ours: np.ndarray, theirs: np.ndarray) -> str:
    return f"Least cosine {(ours * theirs).sum(-1).min():.5f}"


def same_replies(ours: list[str], theirs: list[str]) -> str:
    return f"{np.equal(ours, theirs).sum()} of {len(ours)} replies are the same"


def right_kinds(ours: float, theirs: float) -> str:
    return f"Right kind within reach: {ours:.1%} and {theirs:.1%}"


def median_seconds(work: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=6)[1:])


def embedding(name: str, frames: list[Frame]) -> Iterator[Measured]:
    clip, clips = load_clip(canonical(name)), list(itertools.batched(frames, CLIP_FRAMES, strict=False))
    for work, groups in ((f"CLIP, a clip of {CLIP_FRAMES} frames", clips[:1]), (f"CLIP, {CLIPS} clips", clips)):
        seconds = median_seconds(lambda groups=groups: clip.images(groups))
        yield Measured(work, seconds, np.concatenate(clip.images(groups)), least_cosine)


def answering(name: str, frames: list[Frame]) -> Iterator[Measured]:
    backbone = load_backbone(name, cache=False)
    for work, form in (("Backbone, a choice about a frame", COLOURS), ("Backbone, 16 tokens about a frame", None)):
        replies, seconds = [], []
        for frame in frames[:: len(frames) // QUESTIONS]:
            start = time.perf_counter()
            replies.append(backbone.answer(Request((Message("user", (frame, "What colour is this?")),), 16, form)).text)
            seconds.append(time.perf_counter() - start)
        yield Measured(work, statistics.median(seconds), replies, same_replies)


def training(steps: int) -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as folder:
        path, times = Path(folder, "weights.safetensors"), []
        train(path, steps, on_step=lambda step, loss: times.append(time.perf_counter()))
        scores = assess(path, 500)["held_out_styles"]["within_reach"]
    yield Measured(f"Training, a step of {steps}", np.diff(times).mean(), scores["right_kind"], right_kinds)


def measure(clip: str, backbone: str, steps: int) -> list[Measured]:
    frames = [sample.rgb for sample in itertools.islice(samples(HELD_OUT_SEED, HELD_OUT_STYLES), CLIPS * CLIP_FRAMES)]
    return [*embedding(clip, frames), *answering(backbone, frames), *training(steps)]


def apart(*arguments: Any) -> list[Measured]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def main(clip: str = DEFAULT_CLIP, backbone: str = "hf/HuggingFaceTB/SmolVLM-256M-Instruct", steps: int = 300) -> None:
    if not torch.cuda.is_available():
        raise SystemExit("torch sees no GPU.")
    print(f"{torch.cuda.get_device_name()}, {torch.get_num_threads()} threads, torch {torch.__version__}\n")
    on_gpu = apart(clip, backbone, steps)
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    print("| Work | CPU, ms | GPU, ms | Agreement |\n|---|---|---|---|")
    for cpu, gpu in zip(apart(clip, backbone, steps), on_gpu, strict=True):
        agreement = cpu.compare(cpu.result, gpu.result)
        print(f"| {cpu.work} | {1000 * cpu.seconds:,.1f} | {1000 * gpu.seconds:,.1f} | {agreement} |")


if __name__ == "__main__":
    typer.run(main)
