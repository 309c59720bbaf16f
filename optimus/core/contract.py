"""What a world shows and accepts. Any Gymnasium environment that keeps to this can be played."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from optimus.core.geometry import Point

if TYPE_CHECKING:  # or `optimus --help` would wait for it
    import numpy as np
    from numpy.typing import NDArray

KEYS = ("forward", "back", "left", "right", "jump", "sneak", "sprint", "attack", "use")
ITEM_VERBS = ("discard", "store", "take", "equip", "craft", "smelt", "place")  # in the order in which they apply
LONGEST_HOLD = 20
TICKS_PER_SECOND = 20
EMPTY = "air"


class Slots(TypedDict):
    name: tuple[str, ...]
    quantity: NDArray[np.int32]
    durability: NDArray[np.int32]  # uses left; 0 for what does not wear


class LocationStats(TypedDict):
    pos: NDArray[np.float64]  # of the feet
    pitch: NDArray[np.float64]
    yaw: NDArray[np.float64]


class LifeStats(TypedDict):
    life: NDArray[np.float32]
    food: NDArray[np.float32]
    oxygen: NDArray[np.float32]


class Observation(TypedDict):
    rgb: NDArray[np.uint8]
    inventory: Slots  # slot 0 is the main hand
    equipment: Slots  # main hand, feet, legs, chest, head, off hand
    location_stats: LocationStats
    life_stats: LifeStats


class Action(TypedDict, total=False):
    """Keys are held for `ticks`; the camera and the item verbs apply once, on the first of them."""

    forward: int
    back: int
    left: int
    right: int
    jump: int
    sneak: int
    sprint: int
    attack: int
    use: int
    camera: Sequence[float]  # change of pitch and yaw, in degrees
    discard: str
    store: str
    take: str
    equip: str
    craft: str
    smelt: str
    place: str
    ticks: int


def items_in(observation: Observation) -> Counter[str]:
    """Everything carried or worn."""
    inventory, equipment = observation["inventory"], observation["equipment"]
    counts: Counter[str] = Counter(name for name in equipment["name"][1:] if name != EMPTY)
    for name, quantity in zip(inventory["name"], inventory["quantity"].tolist(), strict=True):
        if quantity:
            counts[name] += quantity
    return counts


def pose_in(observation: Observation) -> tuple[Point, float, float]:
    """The feet, the pitch and the yaw."""
    location = observation["location_stats"]
    x, y, z = location["pos"].tolist()
    return (x, y, z), location["pitch"].item(), location["yaw"].item()
