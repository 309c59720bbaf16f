"""Everything that decides an exploration, but for how long it goes on."""

from importlib import metadata
from pathlib import Path
from typing import Any, Literal, Self

import gymnasium
from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from optimus.core.directory import changes
from optimus.core.editions import LATEST, Edition
from optimus.core.rules import EMBEDDED_WORLD
from optimus.memory.places import default_directory
from optimus.recording.config import Makeup
from optimus.worlds.catalogue import make_world

type CurriculumName = Literal["auto", "frontier", "random", "person"]  # "auto" is the backbone, if there is one
type CriticName = Literal["auto", "none", "person"]


class ExploreConfig(Makeup):
    format: Literal[1] = 1  # of every file in the exploration's directory
    version: str = Field(default_factory=lambda: metadata.version("optimus"))
    edition: Edition = LATEST
    seed: NonNegativeInt = 0
    biome: str | None = None
    memory: Path = Field(default_factory=default_directory)
    curriculum: CurriculumName = "auto"
    critic: CriticName = "auto"
    teacher: tuple[str, ...] = ()  # its tasks
    tasks: tuple[str, ...] = ()  # in place of a curriculum
    max_ticks: PositiveInt = 12_000  # for each iteration
    token_cap: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _has_one_source_of_tasks(self) -> Self:
        if self.tasks and (self.teacher or self.curriculum != "auto"):
            raise ValueError("given tasks take the place of a curriculum and a teacher")
        return self

    @property
    def options(self) -> dict[str, Any]:
        return {} if self.biome is None else {"biome": self.biome}

    def make_env(self) -> gymnasium.Env[Any, Any]:
        return make_world(EMBEDDED_WORLD, edition=self.edition)

    def differences(self, other: ExploreConfig) -> list[str]:
        """Those that would make it another exploration."""
        return changes(dict(self), {name: value for name, value in other if name not in ("version", "token_cap")})
