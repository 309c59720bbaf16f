"""Trains perception in the embedded world, and scores it on worlds and styles that it has not seen."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch

from optimus.controller.network import Network, load_network
from optimus.controller.perception import LearnedPerception
from optimus.core.errors import InputError
from optimus.training.embedded import samples
from optimus.training.fit import BATCH, fit
from optimus.training.labels import KINDS, WEIGHTS
from optimus.training.legend import load_legend
from optimus.training.output import check_output, store
from optimus.training.samples import Sample
from optimus.training.score import Scores, score

# Style 0, the world's default, is in neither range: the agent plays in a look that it never trained on.
TRAINING_STYLES, HELD_OUT_STYLES = range(1, 1000), range(1000, 2000)
HELD_OUT_SEED = 2**40
POOL, SAVE_EVERY = 10_000, 250


def train(
    path: Path, steps: int, device: str = "auto", on_step: Callable[[int, float], None] = lambda step, loss: None
) -> None:
    """Train until the weights at `path` have had `steps` steps. A run that was stopped goes on from its last save."""
    processor = choose_device(device)
    check_output(path)
    torch.manual_seed(0)
    network, done = _load(path) if path.exists() else (Network(KINDS), 0)
    rng = np.random.default_rng(done)
    stream = _shuffled(samples(done, TRAINING_STYLES), min(POOL, BATCH * (steps - done)), rng)
    losses = fit(network.to(processor), stream, range(done, steps), rng, WEIGHTS)
    for step, loss in enumerate(losses, done + 1):
        if step % SAVE_EVERY == 0 or step == steps:
            store(network, path, {"steps": str(step)})
        on_step(step, loss)


def assess(path: Path, frames: int) -> dict[str, Scores]:
    perception, legend = LearnedPerception(_load(path)[0]), load_legend()
    held_out = list(itertools.islice(samples(HELD_OUT_SEED, HELD_OUT_STYLES), frames))
    return {
        "default_style": score(perception, legend, itertools.islice(samples(HELD_OUT_SEED, [0]), frames)),
        "held_out_styles": score(perception, legend, held_out),
        "held_out_styles_with_overlays": score(perception, legend, held_out, distortion=1),
    }


def _load(path: Path) -> tuple[Network, int]:
    """The network with the embedded world's kinds in the order of its labels, and the steps that it has had."""
    network, notes = load_network(path)
    if not set(network.kinds) <= set(KINDS):
        raise InputError(f"{path} holds weights for another game's blocks")
    return network.knowing(KINDS), int(notes.get("steps", 0))


def _shuffled(stream: Iterator[Sample], size: int, rng: np.random.Generator) -> Iterator[Sample]:
    """Neighbours in the stream show the same place, so frames are drawn from a pool that it keeps fresh."""
    pool = list(itertools.islice(stream, size))
    for fresh in stream:
        kept, spent = rng.integers(size, size=2)
        yield from (pool[kept], pool[spent])
        pool[spent] = fresh


def choose_device(name: str) -> torch.device:
    has_gpu = torch.cuda.is_available()
    if name not in ("auto", "cpu", "cuda") or (name == "cuda" and not has_gpu):
        raise InputError(f"device {name!r} is not available: choose from auto, cpu{', cuda' * has_gpu}")
    return torch.device("cuda" if name != "cpu" and has_gpu else "cpu")
