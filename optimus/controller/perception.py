"""From a frame and a pose to rays that end in blocks."""

import math
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np
import torch

from optimus.backbones.threads import repeatable_inference
from optimus.controller.network import FRAME, GRID, Network, encode_frame, encode_rays, load_network
from optimus.controller.weights import EMBEDDED
from optimus.core.camera import pixel_rays
from optimus.core.geometry import Point
from optimus.core.kernel import Array, kernel


class Percept(NamedTuple):
    """One row for each ray."""

    rays: Array
    kinds: Array  # 0 where a ray meets nothing
    kind_odds: Array  # the probability that the kind is right
    distances: Array
    cell_odds: Array  # the probability that the ray ends in the right cell


class Perception(Protocol):
    @property
    def kinds(self) -> tuple[str, ...]:
        """The blocks that it tells apart; the first is air."""

    def see(self, rgb: Array, eye: Point, pitch: float, yaw: float, field_of_view: float) -> Percept: ...


class LearnedPerception:
    def __init__(self, network: Network) -> None:
        self.kinds = network.kinds
        self._network = network.fused()
        self._device = next(network.parameters()).device

    @classmethod
    def load(cls, path: Path = EMBEDDED) -> LearnedPerception:
        return cls(load_network(path)[0])

    def see(self, rgb: Array, eye: Point, pitch: float, yaw: float, field_of_view: float) -> Percept:
        rays = pixel_rays(*GRID, field_of_view, pitch, yaw)
        inputs = encode_frame(_fitted(rgb)), encode_rays(np.array(eye), rays)
        with repeatable_inference():
            output = self._network(*(torch.from_numpy(part)[None].to(self._device) for part in inputs))
        rays = rays.reshape(-1, 3)
        return Percept(rays, *_decode(output[0].cpu().numpy(), eye, rays))


def _fitted(rgb: Array) -> Array:
    """The frame at the network's size. The vertical field of view is kept, so the sides are cut or padded."""
    if rgb.shape[:2] == FRAME:
        return np.ascontiguousarray(rgb)
    width = 2 * max(round(rgb.shape[1] * FRAME[0] / rgb.shape[0] / 2), 1)
    scaled, spare = cv2.resize(rgb, (width, FRAME[0])), (width - FRAME[1]) // 2
    if spare < 0:
        return np.pad(scaled, ((0, 0), (-spare, -spare), (0, 0)), "symmetric")
    return np.ascontiguousarray(scaled[:, spare : spare + FRAME[1]])


@kernel
def _decode(output: Array, eye: Point, rays: Array) -> tuple[Array, Array, Array, Array]:
    count, channels = len(rays), output.shape[1] - 9
    kinds, (kind_odds, distances, cell_odds) = np.empty(count, np.uint8), np.empty((3, count), np.float32)
    for ray in range(count):
        kinds[ray], kind_odds[ray] = _best(output, ray, 0, channels)
        axis, axis_odds = _best(output, ray, channels, 3)
        slope, inside = rays[ray, axis], eye[axis] % 1
        plane, spread = math.exp(output[ray, channels + 3 + axis]), math.exp(output[ray, channels + 6 + axis])
        snapped, plane_odds = _snap(plane, spread, 1 - inside if slope > 0 else inside)
        distances[ray], cell_odds[ray] = snapped / max(abs(slope), 1e-3), axis_odds * plane_odds
    return kinds, kind_odds, distances, cell_odds


@kernel
def _best(output: Array, ray: int, first: int, count: int) -> tuple[int, float]:
    """The largest of some logits, and its probability against the runner-up."""
    best, top, second = 0, -math.inf, -math.inf
    for index in range(count):
        logit = output[ray, first + index]
        best, top, second = index if logit > top else best, max(top, logit), max(second, min(top, logit))
    return best, 1 / (1 + math.exp(second - top))


@kernel
def _snap(plane: float, spread: float, gap: float) -> tuple[float, float]:
    """The nearest of the grid planes at `gap`, `gap` + 1, ..., and the probability that it is the true one."""
    snapped = gap + max(round(plane - gap), 0)
    scale = spread * plane + 0.02
    # The mass of a Laplace distribution about `plane` that lies within half a block of `snapped`.
    miss = min(abs(plane - snapped), 0.5)
    return snapped, 1 - (math.exp((miss - 0.5) / scale) + math.exp((-0.5 - miss) / scale)) / 2
