"""Procedural 16x16 textures. Each pattern paints RGBA over a base, with its details drawn from the brush's seed."""

from dataclasses import dataclass

import cv2
import numpy as np

from optimus.core.kernel import Array

SIZE = 16
ROWS, COLUMNS = np.mgrid[:SIZE, :SIZE]
FROM_EDGE = np.minimum(np.minimum(ROWS, COLUMNS), SIZE - 1 - np.maximum(ROWS, COLUMNS))


@dataclass(frozen=True)
class Brush:
    rng: np.random.Generator
    contrast: float
    coarseness: float
    base: Array

    def noise(self, across: float = 0.4, down: float = 0.4) -> Array:
        """Tileable noise of unit variance, blurred by so many texels."""
        tiled = np.tile(self.rng.standard_normal((SIZE, SIZE)), (3, 3))
        blurred = cv2.GaussianBlur(tiled, (0, 0), sigmaX=across * self.coarseness, sigmaY=down * self.coarseness)
        field: Array = blurred[SIZE:-SIZE, SIZE:-SIZE]
        standard: Array = (field - field.mean()) / field.std()
        return standard

    def shade(self, colour: Array, field: Array, strength: float) -> Array:
        """`colour` in a few steps of brightness, as in pixel art."""
        texture = np.full((SIZE, SIZE, 4), 255.0)
        texture[..., :3] = colour * (1 + np.round(field.clip(-2, 2)) * strength * self.contrast)[..., None]
        return texture

    def grain(self, colour: Array, strength: float = 0.07) -> Array:
        return self.shade(colour, self.noise(), strength)

    def stones(self, count: int) -> tuple[Array, Array]:
        """A tileable Voronoi diagram: each texel's stone, and how far it is from the next one."""
        offsets = np.stack([ROWS, COLUMNS], -1)[..., None, :] - self.rng.uniform(0, SIZE, (count, 2))
        distances = np.linalg.norm((offsets + SIZE / 2) % SIZE - SIZE / 2, axis=-1)
        nearest = np.sort(distances, -1)
        return distances.argmin(-1), nearest[..., 1] - nearest[..., 0]


def over(mask: Array, top: Array, bottom: Array | float = 0.0) -> Array:
    return np.where(mask[..., None], top, bottom)


def grain(brush: Brush, colour: Array) -> Array:
    return brush.grain(colour)


def rock(brush: Brush, colour: Array) -> Array:
    return brush.shade(colour, brush.noise(across=1.2), 0.075)


def strata(brush: Brush, colour: Array) -> Array:
    return brush.shade(colour, brush.noise(across=3), 0.05)


def bark(brush: Brush, colour: Array) -> Array:
    return brush.shade(colour, brush.noise(down=2.5), 0.16)


def speckled(brush: Brush, colour: Array, specks: Array) -> Array:
    return over(brush.noise(0.6, 0.5) > 0.7, brush.grain(specks), brush.grain(colour))


def dashes(brush: Brush, colour: Array, marks: Array) -> Array:
    return over(brush.noise(across=1.5) > 1.25, brush.grain(marks), brush.grain(colour, 0.04))


def ripples(brush: Brush, colour: Array, crests: Array) -> Array:
    return over(brush.noise(1.6, 0.8) > 0.6, brush.grain(crests, 0.04), brush.grain(colour, 0.04))


def cobbles(brush: Brush, colour: Array, mortar: Array) -> Array:
    stone, margin = brush.stones(12)
    return over(margin < 0.7, brush.grain(mortar), brush.shade(colour, brush.noise().ravel()[stone * 17], 0.12))


def pebbles(brush: Brush, colour: Array, pale: Array) -> Array:
    stone, _ = brush.stones(60)
    tones = brush.rng.standard_normal(60)[stone]
    return over(stone % 4 == 0, brush.shade(pale, tones, 0.08), brush.shade(colour, tones, 0.14))


def nuggets(brush: Brush, colour: Array) -> Array:
    field = np.where(FROM_EDGE > 0, brush.noise(across=0.9, down=0.55), -np.inf)
    share = brush.rng.uniform(0.16, 0.26)
    return over(field > np.sort(field, None)[-int(share * SIZE**2)], brush.grain(colour, 0.1), brush.base)


def fringe(brush: Brush, colour: Array) -> Array:
    return over(brush.rng.integers(2, 5, SIZE) > ROWS, brush.grain(colour), brush.base)


def rings(brush: Brush, colour: Array, rim: Array) -> Array:
    return over(FROM_EDGE == 0, brush.grain(rim), brush.shade(colour, FROM_EDGE % 2 * -2 + brush.noise() / 2, 0.08))


def boards(brush: Brush, colour: Array) -> Array:
    seams = (ROWS % 4 == 3) | (brush.rng.integers(0, SIZE, 4)[ROWS // 4] == COLUMNS)
    return over(seams, brush.grain(colour * 0.68), brush.shade(colour, brush.noise(across=2), 0.06))


def plate(brush: Brush, colour: Array) -> Array:
    return over(FROM_EDGE == 0, brush.grain(colour * 0.8), brush.grain(colour, 0.03))


def framed(brush: Brush, colour: Array) -> Array:
    return over((FROM_EDGE == 0) | (ROWS < 3) | (abs(COLUMNS - 7.5) < 1), brush.grain(colour), brush.base)


def grid(brush: Brush, colour: Array, lines: Array) -> Array:
    return over((ROWS % 5 == 0) | (COLUMNS % 5 == 0), brush.grain(lines), brush.grain(colour))


def hearth(brush: Brush, colour: Array) -> Array:
    mouth = (abs(COLUMNS - 7.5) < 4.5) & ((abs(ROWS - 12) < 2.5) | (abs(ROWS - 4.5) < 1))
    return over(mouth, brush.grain(colour), brush.base)


def foliage(brush: Brush, colour: Array) -> Array:
    return over(brush.noise(0.55, 0.55) > -brush.rng.uniform(0.4, 0.9), brush.grain(colour, 0.2))


def pane(brush: Brush, colour: Array) -> Array:
    return over((FROM_EDGE == 0) | ((ROWS + COLUMNS == 8) & (FROM_EDGE > 2)), brush.grain(colour, 0.03))


def blades(brush: Brush, colour: Array) -> Array:
    tips = brush.rng.integers(2, 11, SIZE) + np.arange(SIZE) % 2 * 5
    return over(tips < ROWS, brush.shade(colour, brush.noise(down=2), 0.13))


def twigs(brush: Brush, colour: Array) -> Array:
    spread = abs(COLUMNS - 7.5)
    return over((ROWS > 2) & ((spread < 1) | ((ROWS + spread) % 5 < 1) & (spread < 6)), brush.grain(colour, 0.15))


def flame(brush: Brush, stick: Array, fire: Array) -> Array:
    return over((abs(COLUMNS - 7.5) < 1) & (ROWS > 5), over(ROWS < 8, brush.grain(fire), brush.grain(stick)))


def powder(brush: Brush, colour: Array) -> Array:
    return brush.shade(colour, brush.noise(0.8, 0.8), 0.025)


def patches(brush: Brush, colour: Array, spots: Array) -> Array:
    return over(brush.noise(1.8, 1.8) > 0.75, brush.grain(spots, 0.03), brush.grain(colour))


def stalks(brush: Brush, colour: Array) -> Array:
    joints = (ROWS + COLUMNS // 4 * 2) % 5 == 0
    return over((COLUMNS + 3) % 4 < 2, over(joints, brush.grain(colour * 0.7), brush.grain(colour)))


def bloom(brush: Brush, stem: Array, petals: Array, heart: Array) -> Array:
    from_heart = np.hypot(ROWS - brush.rng.integers(5, 8), COLUMNS - 7.5)
    head = over(from_heart < 1.2, brush.grain(heart), brush.grain(petals, 0.05))
    return over(from_heart < brush.rng.uniform(2.6, 3.4), head, _stem(brush, stem))


def cup(brush: Brush, stem: Array, petals: Array) -> Array:
    head = (abs(COLUMNS - 7.5) < 2.5) & (abs(ROWS - brush.rng.integers(4, 7)) < 2.5)
    return over(head, brush.grain(petals, 0.05), _stem(brush, stem))


def bells(brush: Brush, stem: Array, petals: Array) -> Array:
    hanging = (abs(ROWS - 6.5) < 4) & (abs(abs(COLUMNS - 7.5) - 2) < 1.5) & ((ROWS + 2 * (COLUMNS > 7)) % 4 < 2)
    return over(hanging, brush.grain(petals, 0.03), _stem(brush, stem))


def _stem(brush: Brush, colour: Array) -> Array:
    spread = abs(COLUMNS - 7.5)
    return over((ROWS > 6) & ((spread < 1) | (abs(ROWS + spread - 15) < 1) & (spread < 4)), brush.grain(colour, 0.12))
