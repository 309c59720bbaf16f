"""Any open_clip model, as unit vectors of frames and texts."""

import itertools
import json
import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import open_clip
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch.overrides import TorchFunctionMode

from optimus.backbones.clip_files import CONFIG, WEIGHTS, fetch
from optimus.backbones.precision import cpu_dtype
from optimus.backbones.threads import repeatable_inference
from optimus.core.errors import InputError
from optimus.core.experience import Frame

type Vectors = NDArray[np.float32]
GPU_BATCH = 256


@cache
def load_clip(name: str) -> ClipEncoder:
    """One copy of each model serves the whole process. The name is a canonical one."""
    return ClipEncoder(name)


class ClipEncoder:
    def __init__(self, name: str, dtype: torch.dtype | None = None) -> None:
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.dtype = dtype or _fastest_dtype(self._device)
        folder = fetch(name)
        try:
            self._model = _load(folder, self.dtype).to(self._device)
            self._tokenizer = open_clip.get_tokenizer(name if _needs_hub(name, folder) else f"local-dir:{folder}")
        except (ValueError, TypeError, KeyError, RuntimeError, OSError, ImportError, SafetensorError) as error:
            raise InputError(f"The CLIP model {name} cannot be loaded: {error}") from None
        recipe = self._model.visual.preprocess_cfg
        self._size = tuple(np.broadcast_to(recipe["size"], 2)[::-1].tolist())
        self._mean, self._std = (255 * torch.tensor(recipe[part], device=self._device) for part in ("mean", "std"))
        self._texts: dict[str, Vectors] = {}

    def images(self, groups: Sequence[Sequence[Frame]]) -> list[Vectors]:
        """For each group, a vector for each frame. On a CPU a group is a batch, so that no other affects its bits."""
        if self._device.type == "cpu" or not groups:
            return [self._encode(group) for group in groups]
        frames = [frame for group in groups for frame in group]
        batches = [self._encode(batch) for batch in itertools.batched(frames, GPU_BATCH, strict=False)]
        return np.split(np.concatenate(batches), np.cumsum([len(group) for group in groups[:-1]], dtype=int))

    def text(self, text: str) -> Vectors:
        if text not in self._texts:
            with repeatable_inference():
                self._texts[text] = _unit(self._model.encode_text(self._tokenizer([text]).to(self._device)))[0]
        return self._texts[text]

    def _encode(self, frames: Sequence[Frame]) -> Vectors:
        # Squashed rather than cropped: water or a wall at the side of the view matters.
        pixels = np.stack([cv2.resize(frame, self._size, interpolation=cv2.INTER_CUBIC) for frame in frames])
        with repeatable_inference():
            batch = (torch.from_numpy(pixels).to(self._device) - self._mean) / self._std
            return _unit(self._model.encode_image(batch.to(self.dtype).permute(0, 3, 1, 2)))


def _fastest_dtype(device: torch.device) -> torch.dtype:
    return torch.float16 if device.type == "cuda" else cpu_dtype()


def _load(folder: Path, dtype: torch.dtype) -> Any:
    """Mapped, or converted tensor by tensor. open_clip alone would hold two whole copies in float32 on the way."""
    logging.getLogger("open_clip.factory").setLevel(logging.ERROR)  # it would warn that the weights are random
    with _Uninitialised():
        model = open_clip.create_model(f"local-dir:{folder}", load_weights=False, pretrained_text=False)
    for parameter in model.parameters():
        parameter.data = torch.empty_like(parameter, dtype=dtype)  # converting would touch every page, for a second
    model.to(dtype)
    tensors = model.state_dict()
    mapped = load_file(folder / WEIGHTS)
    if {name: each.shape for name, each in mapped.items()} != {name: each.shape for name, each in tensors.items()}:
        open_clip.load_checkpoint(model, str(folder / WEIGHTS))  # an older layout, which it can convert
    elif all(mapped[name].dtype == tensor.dtype for name, tensor in tensors.items()):
        model.load_state_dict(mapped, assign=True)  # workers then share one copy, and read only what they use
    else:
        for name, tensor in tensors.items():
            with safe_open(folder / WEIGHTS, "pt") as file:  # anew, since what is read stays mapped while it is open
                tensor.copy_(file.get_tensor(name))
    return model.eval()


def _needs_hub(name: str, folder: Path) -> bool:
    """Whether the tokenizer has files of its own to download."""
    config = json.loads((folder / CONFIG).read_bytes())
    return name != str(folder) and "hf_tokenizer_name" in config["model_cfg"].get("text_cfg", {})


class _Uninitialised(TorchFunctionMode):
    """Skips drawing random weights that are about to be overwritten, which takes seconds."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "") in ("normal_", "uniform_", "kaiming_uniform_"):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **kwargs or {})


def _unit(features: torch.Tensor) -> Vectors:
    return torch.nn.functional.normalize(features.float(), dim=-1).cpu().numpy()
