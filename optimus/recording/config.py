"""Everything that decides an episode."""

from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

import gymnasium
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, field_validator

from optimus.backbones.backbone import Backbone
from optimus.backbones.load import check_backbone, load_backbone
from optimus.core.ablation import ABLATIONS, Ablation
from optimus.core.editions import LATEST, Edition
from optimus.core.rules import load_game
from optimus.memory.places import default_directory
from optimus.planner.task import parse_task

WORLDS = {"overworld": "optimus/Overworld-v0"}
MAX_TICKS = 36_000  # half an hour of play


class Makeup(BaseModel):
    """How the agent is put together."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    backbone: str | None = None
    without: tuple[Ablation, ...] = ()
    repair: bool = True

    @field_validator("backbone")
    @classmethod
    def _is_well_formed(cls, backbone: str | None) -> str | None:
        if backbone is not None:
            check_backbone(backbone)
        return backbone

    @field_validator("without")
    @classmethod
    def _in_order(cls, without: tuple[Ablation, ...]) -> tuple[Ablation, ...]:
        return tuple(part for part in ABLATIONS if part in without)

    def parts(self, token_cap: int | None = None) -> dict[str, Any]:
        """The arguments of `Agent` that differ from its defaults. This loads the backbone."""
        parts = self.model_dump(include=set(Makeup.model_fields), exclude_defaults=True)
        if self.backbone:
            parts["backbone"] = _backbone(self.backbone, token_cap)
        return parts


@lru_cache(maxsize=1)
def _backbone(name: str, token_cap: int | None) -> Backbone:
    return load_backbone(name) if token_cap is None else load_backbone(name, token_cap=token_cap)


class RunConfig(Makeup):
    format: Literal[2] = 2  # of every file in the run's directory
    edition: Edition = LATEST  # of the embedded world
    version: str = Field(default_factory=lambda: metadata.version("optimus"))
    task: str
    world: str = "overworld"
    seed: NonNegativeInt = 0
    biome: str | None = None
    max_ticks: PositiveInt = MAX_TICKS
    video: bool = True
    memory: Path = Field(default_factory=default_directory)
    memory_name: str | None = None  # its fingerprint when the episode began
    learn: bool = True
    token_cap: NonNegativeInt | None = None  # None leaves it to the environment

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
        """Raises `InputError` unless the task names an item or a backbone can read it. This loads no agent or world."""
        if not self.backbone:
            parse_task(self.task, load_game())

    def make_env(self, render_size: tuple[int, int] | None = None) -> gymnasium.Env[Any, Any]:
        return gymnasium.make(
            WORLDS[self.world], render_mode="rgb_array", render_size=render_size, edition=self.edition
        )
