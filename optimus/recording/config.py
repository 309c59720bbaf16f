"""Everything that decides an episode."""

from importlib import metadata
from typing import Any, Literal

import gymnasium
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, field_validator

from optimus.core.rules import load_game
from optimus.planner.task import parse_task

WORLDS = {"overworld": "optimus/Overworld-v0"}
MAX_TICKS = 36_000  # half an hour of play


class RunConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1  # of every file in the run's directory
    version: str = Field(default_factory=lambda: metadata.version("optimus"))
    task: str
    world: str = "overworld"
    seed: NonNegativeInt = 0
    biome: str | None = None
    max_ticks: PositiveInt = MAX_TICKS
    video: bool = True

    @field_validator("world")
    @classmethod
    def _is_known(cls, world: str) -> str:
        if world not in WORLDS:
            raise ValueError(f"there is no world {world!r}; choose from {', '.join(WORLDS)}")
        return world

    @property
    def options(self) -> dict[str, Any]:
        """For the environment's `reset`."""
        return {} if self.biome is None else {"biome": self.biome}

    def check_task(self) -> None:
        """Raises `InputError` unless the task names an item. This loads neither the agent nor the world."""
        parse_task(self.task, load_game())

    def make_env(self, render_size: tuple[int, int] | None = None) -> gymnasium.Env[Any, Any]:
        return gymnasium.make(WORLDS[self.world], render_mode="rgb_array", render_size=render_size)
