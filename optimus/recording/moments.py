"""What a run keeps of its observations where no replay can bring them back."""

import base64
from typing import Self

from pydantic import Base64Bytes, BaseModel, NonNegativeInt

from optimus.core.contract import Observation, items_in, pose_in
from optimus.core.experience import Frame
from optimus.core.geometry import Point
from optimus.memory.pictures import compress

QUALITY = 90  # perception is shown what it makes of these frames


class Moment(BaseModel):
    tick: NonNegativeInt
    position: Point
    pitch: float
    yaw: float
    inventory: dict[str, int]
    in_hand: str
    health: int
    food: int
    picture: Base64Bytes | None = None  # WebP

    @classmethod
    def of(cls, seen: Observation, tick: int, frame: Frame | None = None) -> Self:
        (position, pitch, yaw), life = pose_in(seen), seen["life_stats"]
        return cls(
            tick=tick,
            position=position,
            pitch=pitch,
            yaw=yaw,
            inventory=dict(sorted(items_in(seen).items())),
            in_hand=seen["equipment"]["name"][0],
            health=round(life["life"].item()),
            food=round(life["food"].item()),
            picture=None if frame is None else base64.b64encode(compress(frame, QUALITY)),
        )
