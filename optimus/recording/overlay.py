"""Draws the state of an episode over a frame. Lengths are in pixels of a 640x360 frame, and scale with it."""

import functools
from collections.abc import Iterable

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from optimus.core.contract import Observation, items_in
from optimus.core.experience import Frame
from optimus.recording.progress import Progress, clock, outcome, spoken, wording

Colour = tuple[int, int, int]
Span = tuple[str, Colour]

WHITE, GREY, GOLD, GREEN, RED = (255, 255, 255), (196, 202, 212), (255, 208, 96), (126, 226, 142), (255, 96, 96)
PANEL, LINE = (12, 14, 20, 175), (255, 255, 255, 210)
MARGIN, GAP, PADDING, SMALL, LARGE = 10, 4, 6, 12, 18
SUPERSAMPLING = 4  # Pillow draws shapes with hard edges
FULL_HEALTH = 20

_font = functools.lru_cache(maxsize=8)(ImageFont.load_default)


class Sprite:
    def __init__(self, image: Image.Image) -> None:
        self.width, self.height = image.size
        premultiplied = np.asarray(image.convert("RGBa"))
        self._colour, self._showing = premultiplied[..., :3].copy(), 255 - premultiplied[..., 3:].repeat(3, -1)

    def paste(self, picture: Frame, x: int, y: int) -> None:
        """What lies beyond the picture's edges is cut off."""
        under = picture[max(y, 0) : max(y + self.height, 0), max(x, 0) : max(x + self.width, 0)]
        if under.size:
            part = np.s_[max(-y, 0) : max(-y, 0) + under.shape[0], max(-x, 0) : max(-x, 0) + under.shape[1]]
            under[:] = cv2.add(cv2.multiply(under, self._showing[part], scale=1 / 255), self._colour[part])


def annotate(frame: Frame, progress: Progress, seen: Observation, tick: int, speed: int) -> Frame:
    picture, (height, width, _) = frame.copy(), frame.shape
    scale = min(width / 640, height / 360)
    margin, gap = round(MARGIN * scale), round(GAP * scale)

    def label(*spans: Span, size: int = SMALL) -> Sprite:
        return _label(spans, size, scale)

    task, headline = label((_shortened(progress.task), GREY)), label(*_headline(progress), size=LARGE)
    task.paste(picture, margin, margin)
    headline.paste(picture, margin, margin + task.height + gap)

    time = label((clock(tick), WHITE), (f"  {speed}x" if speed > 1 else "", GREY))
    health = _hearts(round(seen["life_stats"]["life"].item()), scale)
    time.paste(picture, width - margin - time.width, margin)
    health.paste(picture, width - margin - time.width - gap - health.width, margin)

    held = seen["equipment"]["name"][0]
    items = sorted(items_in(seen).items())
    chips = [label((f"{count} ", WHITE), (spoken(item), GOLD if item == held else GREY)) for item, count in items]
    for chip, x, row in _flowed(chips, width - 2 * margin, gap):
        chip.paste(picture, margin + x, height - margin - chip.height - row * (chip.height + gap))

    crosshair = _crosshair(scale)
    crosshair.paste(picture, (width - crosshair.width) // 2, (height - crosshair.height) // 2)
    return picture


def _headline(progress: Progress) -> list[Span]:
    if episode := progress.episode:
        return [(_shortened(outcome(episode)), GREEN if episode.success else RED)]
    if not progress.ahead:
        return [("Planning", GREY)]
    done = len(progress.done)
    return [(f"{done + 1}/{done + len(progress.ahead)}  ", GOLD), (wording(progress.ahead[0]).capitalize(), WHITE)]


def _shortened(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 3] + "..."


def _flowed(sprites: Iterable[Sprite], width: int, gap: int) -> Iterable[tuple[Sprite, int, int]]:
    """Each sprite with its x and row, laid out like words."""
    x = row = 0
    for sprite in sprites:
        if x and x + sprite.width > width:
            x, row = 0, row + 1
        yield sprite, x, row
        x += sprite.width + gap


@functools.lru_cache(maxsize=256)
def _label(spans: tuple[Span, ...], size: int, scale: float) -> Sprite:
    unit = scale * SUPERSAMPLING
    font = _font(max(size * unit, 1))
    widths = [font.getlength(text) for text, _ in spans]
    sprite, draw = _panel(sum(widths) / unit + 2 * PADDING, size + 1.5 * PADDING, scale)
    for index, (text, colour) in enumerate(spans):
        draw.text((PADDING * unit + sum(widths[:index]), sprite.height / 2), text, colour, font, anchor="lm")
    return Sprite(sprite.reduce(SUPERSAMPLING))


@functools.lru_cache(maxsize=32)
def _hearts(health: int, scale: float) -> Sprite:
    """Ten hearts, each half of which is a point of health."""
    unit, pitch = scale * SUPERSAMPLING, 11
    sprite, draw = _panel(FULL_HEALTH / 2 * pitch + 2 * PADDING, SMALL + 1.5 * PADDING, scale)
    turn = np.linspace(0, np.pi, 24)
    across = 4.6 * np.sin(turn) ** 3
    down = -0.29 * (13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)) - 0.7
    for point in range(FULL_HEALTH):
        xs = (PADDING + (point // 2 + 0.5) * pitch + across * (1 if point % 2 else -1)) * unit
        outline = np.stack([xs, sprite.height / 2 + down * unit], axis=1).ravel().tolist()
        draw.polygon(outline, RED if point < health else (96, 100, 110))
    return Sprite(sprite.reduce(SUPERSAMPLING))


@functools.lru_cache(maxsize=4)
def _crosshair(scale: float) -> Sprite:
    arm, half = max(round(6 * scale), 2), max(round(scale), 1)
    sprite = Image.new("RGBA", (2 * arm, 2 * arm))
    sprite.paste(LINE, (0, arm - half, 2 * arm, arm + half))
    sprite.paste(LINE, (arm - half, 0, arm + half, 2 * arm))
    return Sprite(sprite)


def _panel(width: float, height: float, scale: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """A dark rounded box, at `SUPERSAMPLING` times its final size."""
    right, bottom = (max(round(length * scale), 1) * SUPERSAMPLING for length in (width, height))
    sprite = Image.new("RGBA", (right, bottom))
    draw = ImageDraw.Draw(sprite)
    draw.rounded_rectangle((0, 0, right - 1, bottom - 1), GAP * scale * SUPERSAMPLING, PANEL)
    return sprite, draw
