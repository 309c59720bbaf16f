"""The view from behind the scenes of a world, for training and for checks. An agent is never handed one."""

from dataclasses import dataclass
from typing import Protocol

from optimus.core.contract import Observation
from optimus.core.geometry import Cell, Point
from optimus.core.kernel import Array


@dataclass(frozen=True, slots=True)
class Labels:
    """What some rays from the eye meet. They pass through plants, and through a liquid from inside it."""

    pixels: Array  # flat indices into a grid that spans the picture
    blocks: tuple[str, ...]  # "air" where a ray met nothing within the view distance
    distances: Array  # along the ray; infinite for air


class Stage(Protocol):
    def labels(self, pixels: Array, grid: tuple[int, int]) -> Labels:
        """Rays through the centres of `pixels`, with the present picture divided into `grid` rows and columns.

        A game whose rays are fixed answers only for those of `pixels` that one of them passes through.
        """

    def move_to(self, feet: Point, pitch: float, yaw: float) -> Observation:
        """Puts the player there, at rest, even in mid-air."""

    def fill(self, low: Cell, high: Cell, block: str) -> None:
        """Both corners are included. The next observation shows it."""

    def blocks(self, low: Cell, high: Cell) -> Array:
        """The names in a box near the player, by x, y and z."""
