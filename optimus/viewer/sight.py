"""What the perception network makes of a frame, as pictures."""

from typing import NamedTuple

import cv2
import numpy as np

from optimus.controller.network import GRID
from optimus.controller.perception import Perception
from optimus.core.experience import Frame
from optimus.core.game import Body
from optimus.recording.moments import Moment
from optimus.viewer.pictures import diagram, distinct_colours, photograph

FARTHEST = 32  # blocks; all beyond has one colour
SHADES = 32  # of distance. Few make a small file
NAMED = 8  # kinds in a key
SPECK = 3  # rays; a kind with fewer is left out of the key


class Sight(NamedTuple):
    tick: int
    frame: str
    kinds: str
    distances: str
    key: list[tuple[str, str]]  # the commonest kinds, with their colours


def sight_of(now: Moment, frame: Frame, perception: Perception, body: Body) -> Sight:
    x, y, z = now.position
    percept = perception.see(frame, (x, y + body.eye_height, z), now.pitch, now.yaw, body.field_of_view)

    nearness = np.where(percept.kinds, 1 - np.log1p(percept.distances.clip(0, FARTHEST)) / np.log1p(FARTHEST), 0)
    shades = ((nearness * SHADES).round() * 255 / SHADES).astype(np.uint8).reshape(GRID)
    distances = cv2.applyColorMap(shades, cv2.COLORMAP_MAGMA)[..., ::-1].astype(np.uint8)
    colours, rays = distinct_colours(perception.kinds), np.bincount(percept.kinds)
    kinds = colours[percept.kinds].reshape(*GRID, 3)
    commonest = [kind for kind in np.argsort(-rays)[:NAMED] if rays[kind] >= SPECK]
    key = [(perception.kinds[kind], colours[kind].tobytes().hex()) for kind in commonest]
    return Sight(now.tick, photograph(frame), diagram(kinds), diagram(distances), key)
