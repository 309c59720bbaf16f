"""What perception learns from. Any game that can cast rays can provide it."""

from dataclasses import dataclass

from optimus.core.geometry import Point
from optimus.core.kernel import Array


@dataclass(frozen=True, slots=True)
class Sample:
    """A frame, the pose that it was taken from, and some rays through the cells of the network's grid."""

    rgb: Array
    eye: Point
    pitch: float
    yaw: float
    field_of_view: float
    pixels: Array  # flat indices into the grid
    kinds: Array  # indices into the network's kinds; 0 where a ray met nothing
    distances: Array
