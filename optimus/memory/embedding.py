"""A clip's CLIP vector. It is made from the frames as stored, so embedding them again gives the very same one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from optimus.core.errors import InputError
from optimus.core.experience import Frame
from optimus.memory.pictures import compress, decode, keyframes
from optimus.memory.rows import digest

if TYPE_CHECKING:
    from optimus.backbones.clip import ClipEncoder

type Vector = NDArray[np.float16]
WATCHED = 2  # of the keyframes. CLIP is the costliest step, and the earlier ones made no verdict better
REMEMBERED = 4096  # clips: more than an episode has


class Embedder:
    """Loads CLIP when it is first needed, and embeds no clip twice."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._known: dict[bytes, Vector] = {}

    def encoder(self) -> ClipEncoder:
        from optimus.backbones.clip import load_clip

        return load_clip(self.model)

    def of_frames(self, clips: Sequence[Sequence[Frame]]) -> list[Vector]:
        if not all(clips):
            raise InputError("A clip needs at least one frame.")
        chosen = [keyframes(frames)[-WATCHED:] for frames in clips]
        keys = [digest(*frames) for frames in chosen]
        if len(self._known) > REMEMBERED:
            self._known.clear()
        new = {key: frames for key, frames in zip(keys, chosen, strict=True) if key not in self._known}
        vectors = self.of_images([[compress(frame) for frame in frames] for frames in new.values()])
        self._known.update(zip(new, vectors, strict=True))
        return [self._known[key] for key in keys]

    def of_images(self, clips: Sequence[Sequence[bytes]]) -> list[Vector]:
        groups = [[decode(image) for image in keyframes(images)[-WATCHED:]] for images in clips]
        return [_pooled(vectors) for vectors in self.encoder().images(groups)] if groups else []


def _pooled(vectors: NDArray[np.float32]) -> Vector:
    """Later frames count for more, as a verdict is about how things stand now."""
    mean: NDArray[np.float64] = np.average(vectors, axis=0, weights=np.arange(1, len(vectors) + 1))
    return (mean / np.linalg.norm(mean)).astype(np.float16)
