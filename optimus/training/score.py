"""How well perception reads frames that it was not trained on."""

from collections.abc import Iterable

import numpy as np

from optimus.controller.perception import Perception
from optimus.core.kernel import Array
from optimus.training.labels import ORES
from optimus.training.legend import Legend
from optimus.training.overlays import distort
from optimus.training.samples import Sample

RANGES = {"within_reach": (0, 4.5), "to_12_blocks": (4.5, 12), "beyond": (12, np.inf)}


Scores = dict[str, dict[str, float]]


def score(perception: Perception, legend: Legend, samples: Iterable[Sample], distortion: float = 0) -> Scores:
    """Shares of rays, by how far away they end. `distortion` is the odds of each overlay."""
    rng, rows = np.random.default_rng(0), []
    for sample in samples:
        frame = distort(sample.rgb, rng, distortion)
        seen = perception.see(frame, sample.eye, sample.pitch, sample.yaw, sample.field_of_view)
        met = sample.kinds > 0
        pixels, true = sample.pixels[met], sample.distances[met]
        guessed = seen.distances[pixels]
        ends = [np.floor(sample.eye + seen.rays[pixels] * (distance[:, None] + 1e-3)) for distance in (true, guessed)]
        rows.append((true, guessed, sample.kinds[met], seen.kinds[pixels], (ends[0] == ends[1]).all(1)))
    true, guessed, kinds, guesses, right_cell = map(np.concatenate, zip(*rows, strict=True))
    is_ore = np.isin(perception.kinds, legend.cast(ORES))

    def shares(rays: Array) -> dict[str, float]:
        right_kind = kinds == guesses
        return {
            "rays": int(rays.sum()),
            "right_kind": _mean(right_kind[rays]),
            "right_cell": _mean(right_cell[rays]),
            "mean_depth_error": _mean(np.abs(guessed - true)[rays] / true[rays].clip(0.3)),
            "ore_recall": _mean(right_kind[rays & is_ore[kinds]]),
            "ore_precision": _mean(right_kind[rays & is_ore[guesses]]),
        }

    return {name: shares((true >= near) & (true < far)) for name, (near, far) in RANGES.items()}


def _mean(values: Array) -> float:
    return round(float(values.sum() / max(len(values), 1)), 4)
