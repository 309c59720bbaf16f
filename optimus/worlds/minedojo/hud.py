"""Where the game draws over its view. MineDojo has no setting that hides any of it."""

import numpy as np

from optimus.core.kernel import Array

SMALLEST_LAYOUT = (240, 320)  # the game doubles its HUD only if this much fits in twice
HALF_BAR, BARS, CROSSHAIR = 91, 49, 8  # before doubling; the bars are the hotbar, health, food, armour and air
HAND = 0.4, 0.62  # the shares of the picture above it and to its left, with a tool at rest


def hud_mask(image_size: tuple[int, int]) -> Array:
    """True for the pixels that may show the bars, the crosshair or the hand."""
    (height, width), mask = image_size, np.zeros(image_size, bool)
    scale = 2 if (np.array(image_size) // 2 >= SMALLEST_LAYOUT).all() else 1
    rows, columns = np.arange(height)[:, None] + 0.5, np.arange(width) + 0.5
    mask |= (rows > height - BARS * scale) & (abs(columns - width / 2) < HALF_BAR * scale)
    mask |= (abs(rows - height / 2) < CROSSHAIR * scale) & (abs(columns - width / 2) < CROSSHAIR * scale)
    mask |= (rows > HAND[0] * height) & (columns > HAND[1] * width)
    return mask
