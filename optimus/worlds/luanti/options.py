"""What a user may choose: the arguments of `gymnasium.make`."""

from pydantic import Field

from optimus.worlds.options import GameSettings


class Settings(GameSettings):
    view_distance: int = Field(ge=20, le=128)
    night_vision: bool
    lockstep: bool | None
