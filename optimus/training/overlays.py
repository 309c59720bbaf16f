"""What a real game's screen adds to the view: dim light, a vignette, a hand and a HUD."""

import cv2
import numpy as np

from optimus.core.kernel import Array


def distort(rgb: Array, rng: np.random.Generator, odds: float) -> Array:
    """A copy of the frame, with each effect applied at the given odds."""
    frame = rgb.copy()
    for effect in (_relight, _vignette, _hand, _hud):
        if rng.random() < odds:
            effect(frame, rng)
    return frame


def _relight(frame: Array, rng: np.random.Generator) -> None:
    gain, gamma = np.exp(rng.uniform(-0.9, 0.35) + rng.normal(0, 0.025, 3)), np.exp(rng.uniform(-0.25, 0.2))
    curve = 255 * (np.arange(256)[:, None, None] / 255) ** gamma * gain
    cv2.LUT(frame, curve.clip(0, 255).astype(np.uint8), frame)


def _vignette(frame: Array, rng: np.random.Generator) -> None:
    steps = np.linspace(-1, 1, 9)
    shade = 255 * (1 - rng.uniform(0.2, 0.8) * (steps[:, None] ** 2 + steps**2) / 2)
    mask = cv2.resize(np.dstack([shade.astype(np.uint8)] * 3), frame.shape[1::-1])
    cv2.multiply(frame, mask, frame, scale=1 / 255)


def _hand(frame: Array, rng: np.random.Generator) -> None:
    """An arm, a held block or a tool, somewhere in its swing."""
    arm = [(0.71, 1.1), (0.70, 0.78), (0.77, 0.70), (0.86, 0.80), (0.90, 1.1)]
    block = [(0.66, 1.1), (0.68, 0.76), (0.82, 0.68), (0.98, 0.76), (0.98, 1.1)]
    tool = [(0.84, 1.1), (0.80, 0.60), (0.66, 0.58), (0.80, 0.44), (0.98, 0.56), (0.86, 0.60), (0.92, 1.1)]
    outline = np.array((arm, block, tool)[rng.integers(3)])
    corners = (outline + rng.normal(0, 0.012, outline.shape) + rng.uniform(-0.08, 0.03, 2)) * frame.shape[1::-1]
    colour = rng.uniform(50, 200) * (np.array([1.0, 0.7, 0.5]) if rng.random() < 0.5 else rng.uniform(0.7, 1.1, 3))
    cv2.fillPoly(frame, [corners.astype(np.int32)], colour.tolist())
    cv2.fillPoly(frame, [corners[:3].astype(np.int32)], (colour * 0.75).tolist())


def _hud(frame: Array, rng: np.random.Generator) -> None:
    height, width = frame.shape[:2]
    slot = int(rng.integers(8, 28))  # the bar's size in pixels is fixed, so small frames give it more of the picture
    left, top = (width - 9 * slot) // 2, height - slot
    frame[top:, left : left + 9 * slot] //= 3
    for x in range(left, left + 9 * slot, slot):
        cv2.rectangle(frame, (x, top), (x + slot, height - 1), (140, 140, 140))
        if rng.random() < 0.5:
            cv2.circle(frame, (x + slot // 2, top + slot // 2), slot // 3, rng.uniform(30, 220, 3).tolist(), -1)
    for index in range(10):
        offset, y = round((index + 0.5) * slot * 0.4), top - slot * 2 // 3
        cv2.circle(frame, (left + offset, y), slot // 5, (220, 25, 25), -1)
        cv2.circle(frame, (left + 9 * slot - offset, y), slot // 6, (170, 105, 55), -1)
    cv2.drawMarker(frame, (width // 2, height // 2), (220, 220, 220), cv2.MARKER_CROSS, slot // 2)
