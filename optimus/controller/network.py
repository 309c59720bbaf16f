"""The perception network: from a frame, the block behind each cell of a coarse grid, and the plane of its face.

Depth is not regressed directly. A face lies in a grid plane, and the distance from the eye to that plane is the same
all over a wall or floor, so the network names the face's axis and that distance. The pose then snaps it to the grid.
"""

import copy
import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from optimus.core.errors import InputError
from optimus.core.files import write_whole
from optimus.core.kernel import Array

FORMAT = "1"
FRAME = (160, 256)
GRID = (40, 64)
WIDTHS = (32, 48, 80, 128)
GEOMETRY_CHANNELS = 9
UNSEEN_LOGIT = -3

# On a log scale, dimmer light only shifts the input.
_BRIGHTNESS = (np.log(np.arange(256) + 8) * 2 - 9).astype(np.float32)


class Prediction(NamedTuple):
    """Views of the network's last axis."""

    kinds: Tensor  # logits
    axes: Tensor  # logits of x, y, z
    planes: Tensor  # for each axis: log distance to the face's plane
    spreads: Tensor  # for each axis: log of the expected error of that

    @classmethod
    def split(cls, output: Tensor) -> Prediction:
        return cls(*output.tensor_split([-9, -6, -3], -1))


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu_(self.norm(self.conv(features)))


class Network(nn.Module):
    """A small U-Net. `kinds` names the blocks that it tells apart; the first is air."""

    def __init__(self, kinds: Sequence[str]) -> None:
        super().__init__()
        self.kinds = tuple(kinds)
        first, steps = WIDTHS[0], list(itertools.pairwise(WIDTHS))
        self.stem = Layer(3, first, kernel=6, stride=4)
        self.geometry = nn.Conv2d(GEOMETRY_CHANNELS, first, 1)
        self.entry = Layer(first, first)
        self.down = nn.ModuleList(Layer(narrow, wide, stride=2) for narrow, wide in steps)
        self.across = nn.ModuleList(Layer(wide, wide) for _, wide in steps)
        self.squeeze = nn.ModuleList(nn.Conv2d(wide, narrow, 1) for narrow, wide in reversed(steps))
        self.up = nn.ModuleList(Layer(narrow, narrow) for narrow, _ in reversed(steps))
        self.context = nn.Linear(WIDTHS[-1], WIDTHS[-1])
        self.head = nn.Conv2d(first, len(kinds) + 9, 1)
        self.to(memory_format=torch.channels_last)

    def forward(self, frames: Tensor, geometry: Tensor) -> Tensor:
        """From batches of `encode_frame` and `encode_rays` to (batch, grid cell, channel)."""
        features = self.entry(self.stem(frames.permute(0, 3, 1, 2)) + self.geometry(geometry.permute(0, 3, 1, 2)))
        skips = []
        for down, across in zip(self.down, self.across, strict=True):
            skips.append(features)
            features = down(features)
            features = features + across(features)
        features = features + self.context(features.mean((2, 3)))[..., None, None]
        for squeeze, up in zip(self.squeeze, self.up, strict=True):
            features = skips.pop() + nn.functional.interpolate(squeeze(features), scale_factor=2)
            features = features + up(features)
        output: Tensor = self.head(features).permute(0, 2, 3, 1).flatten(1, 2)
        return output

    def knowing(self, kinds: Sequence[str], like: Mapping[str, Sequence[str]] | None = None) -> Network:
        """A copy for these kinds, to train further. A new one starts from those that it is `like`, or else as rare."""
        network, state = Network(kinds), self.state_dict()
        parents = [[kind] if kind in self.kinds else (like or {}).get(kind, ()) for kind in kinds]
        for key, blank in (("head.weight", 0), ("head.bias", UNSEEN_LOGIT)):
            old = state[key]
            rows = [old[list(map(self.kinds.index, each))].mean(0).nan_to_num(blank) for each in parents]
            state[key] = torch.cat([torch.stack(rows), old[len(self.kinds) :]])
        network.load_state_dict(state)
        return network

    def fused(self) -> Network:
        """A faster copy, for inference only."""
        network = copy.deepcopy(self).eval().requires_grad_(False)
        for layer in network.modules():
            if isinstance(layer, Layer) and isinstance(layer.norm, nn.BatchNorm2d):
                layer.conv, layer.norm = fuse_conv_bn_eval(layer.conv, layer.norm), nn.Identity()
        return network


def encode_frame(rgb: Array) -> Array:
    encoded: Array = cv2.LUT(rgb, _BRIGHTNESS)
    return encoded


def plane_gaps(eye: Array, rays: Array) -> Array:
    """For each ray and axis, the distance from the eye to the first grid plane ahead."""
    inside = (eye % 1).astype(np.float32)
    return np.where(rays > 0, 1 - inside, inside)


def encode_rays(eye: Array, rays: Array) -> Array:
    size = np.abs(rays)
    encoded = np.concatenate([size * 2, np.log(size + 0.03) + 1, np.log(plane_gaps(eye, rays) + 0.1) * 2 + 1], -1)
    encoded[..., 1] = rays[..., 1] * 2  # up and down differ; east and west do not
    return encoded


def save_network(network: Network, path: Path, notes: Mapping[str, str]) -> None:
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in network.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, save(tensors, {"format": FORMAT, "kinds": json.dumps(network.kinds), **notes}))


def load_network(path: Path) -> tuple[Network, dict[str, str]]:
    """The network, and the notes that were saved with it."""
    try:
        with safe_open(path, "pt") as stored:
            notes, tensors = stored.metadata() or {}, {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot read perception weights from {path}: {error}") from None
    if notes.get("format") != FORMAT or "kinds" not in notes:
        raise InputError(f"{path} does not hold perception weights of format {FORMAT}")
    try:
        network = Network(json.loads(notes["kinds"]))
        network.load_state_dict(tensors)
    except RuntimeError, TypeError, ValueError:
        raise InputError(f"the perception weights in {path} do not fit the network") from None
    return network, notes
