"""The training loop."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from optimus.backbones.precision import cpu_dtype
from optimus.controller.network import GRID, Layer, Network, Prediction, encode_frame, encode_rays
from optimus.core.camera import pixel_rays
from optimus.training.muon import Muon
from optimus.training.overlays import distort
from optimus.training.samples import Sample

BATCH = 16
MUON_RATE, ADAM_RATE, WARM_UP = 0.012, 0.003, 60
DISTORTION_ODDS = 0.3
FOCUS = 7.0  # grid cells
MOST_SHAPE_WEIGHT = 2.0  # what is small must be noticed, but its exact depth matters little
ON_PLANE = 1e-3  # blocks, for each block of distance: a real game rounds its angles


class Batch(NamedTuple):
    frames: Tensor
    geometry: Tensor
    pixels: Tensor
    kinds: Tensor
    axes: Tensor
    planes: Tensor
    distances: Tensor


def fit(
    network: Network,
    stream: Iterator[Sample],
    steps: range,
    rng: np.random.Generator,
    weights: Mapping[str, float],
    distortion: float = DISTORTION_ODDS,
) -> Iterator[float]:
    """Train in place, on the network's device, and yield each step's loss.

    `stream` comes shuffled. `steps` may start late, to resume. `weights` has the kinds that count for more.
    """
    device = next(network.parameters()).device
    kernels = [layer.conv.weight for layer in network.modules() if isinstance(layer, Layer)]
    muon = Muon(kernels)
    adam = torch.optim.AdamW([p for p in network.parameters() if all(p is not k for k in kernels)], weight_decay=0)
    importance = torch.tensor([weights.get(kind, 1.0) for kind in network.kinds], device=device)
    network.train()
    for step in steps:
        batch = collate(list(itertools.islice(stream, BATCH)), rng, distortion)
        network.zero_grad()
        loss = _loss(network, Batch(*(tensor.to(device) for tensor in batch)), importance)
        loss.backward()  # type: ignore[no-untyped-call]
        pace = min((step - steps.start + 1) / WARM_UP, 1, 1.4 * (1 - step / steps.stop))
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        muon.step(MUON_RATE * pace)
        yield loss.item()


def collate(samples: Sequence[Sample], rng: np.random.Generator, distortion: float = DISTORTION_ODDS) -> Batch:
    rows = []
    for sample in samples:
        eye, grid = np.array(sample.eye), pixel_rays(*GRID, sample.field_of_view, sample.pitch, sample.yaw)
        distances = np.where(sample.kinds > 0, sample.distances, 1)
        offsets = grid.reshape(-1, 3)[sample.pixels] * distances[:, None]
        hits = eye + offsets
        # A ray ends on a grid plane, unless it meets an animal or a plant. Those are taken to face the eye.
        gaps = np.abs(hits - hits.round())
        axes = np.where(gaps.min(1) < ON_PLANE * distances.clip(1), gaps.argmin(1), np.abs(offsets).argmax(1))
        planes = np.log(np.abs(offsets[np.arange(len(axes)), axes]).clip(0.05))
        frame = encode_frame(distort(sample.rgb, rng, distortion))
        rows.append((frame, encode_rays(eye, grid), sample.pixels, sample.kinds, axes, planes, distances))
    return Batch(*(torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)))


def _loss(network: Network, batch: Batch, importance: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=cpu_dtype() == torch.bfloat16):
        output = network(batch.frames, batch.geometry)
    output = output[torch.arange(len(output))[:, None], batch.pixels].flatten(0, 1).float()
    prediction, kinds, axes = Prediction.split(output), batch.kinds.flatten(), batch.axes.flatten()
    error = (prediction.planes.gather(1, axes[:, None])[:, 0] - batch.planes.flatten()).abs()
    log_spread = prediction.spreads.gather(1, axes[:, None])[:, 0].clamp(-6, 2)
    # The spread learns from the error but does not scale it, or hard pixels would be given up.
    calibration = error.detach() * (-log_spread).exp() + log_spread
    shape = cross_entropy(prediction.axes, axes, reduction="none") + 5 * error + 0.1 * calibration
    naming, weights = cross_entropy(prediction.kinds, kinds, reduction="none"), importance[kinds]
    losses = naming * weights + shape * (kinds > 0) * weights.clamp(max=MOST_SHAPE_WEIGHT)
    # A near wall fills many pixels with one block; the rays that end a few blocks away have more to teach.
    worth = (batch.distances.flatten() / 2).clamp(0.4, 1)
    # The agent turns to what it is about to dig or stand on, so the middle of the frame matters most.
    rows, columns = batch.pixels.flatten() // GRID[1] - GRID[0] / 2, batch.pixels.flatten() % GRID[1] - GRID[1] / 2
    focus = 0.7 + 3 * torch.exp(-(rows**2 + columns**2) / (2 * FOCUS**2))
    return (losses * worth * focus).mean()
