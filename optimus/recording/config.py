"""Everything that decides an episode."""

from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, Literal

import gymnasium
from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, field_validator

from optimus.backbones.load import check_backbone, load_backbone
from optimus.controller.weights import weights_for
from optimus.core.ablation import ABLATIONS, Ablation
from optimus.core.editions import LATEST, Edition
from optimus.core.errors import InputError
from optimus.core.goal import MAX_TICKS
from optimus.core.rules import EMBEDDED_WORLD
from optimus.core.validation import Frozen
from optimus.memory.places import default_directory
from optimus.planner.task import parse_goal
from optimus.worlds.catalogue import check_world_name, game_of, make_world, own_task

WorldName = Annotated[str, AfterValidator(check_world_name)]


class Makeup(Frozen):
    """How the agent is put together."""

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
            parts["backbone"] = _backbone(self.backbone, token_cap=token_cap)
        return parts


_backbone = lru_cache(maxsize=1)(load_backbone)


def _usual_budget(fields: dict[str, Any]) -> int:
    try:
        return parse_goal(fields["task"], game_of(fields["world"])).usual_budget
    except InputError, KeyError:  # a wish for a backbone, a world's own task, or a fault that is reported elsewhere
        return MAX_TICKS


class RunConfig(Makeup):
    format: Literal[2] = 2  # of every file in the run's directory
    edition: Edition = LATEST  # of the embedded world
    version: str = Field(default_factory=lambda: metadata.version("optimus"))
    task: str
    world: WorldName = EMBEDDED_WORLD
    seed: NonNegativeInt = 0
    biome: str | None = None
    max_ticks: PositiveInt = Field(default_factory=_usual_budget)
    video: bool = True
    memory: Path = Field(default_factory=default_directory)
    memory_name: str | None = None  # its fingerprint when the episode began
    learn: bool = True
    token_cap: NonNegativeInt | None = None  # None leaves it to the environment

    @property
    def options(self) -> dict[str, Any]:
        """For the environment's `reset`."""
        return own_task(self.world, self.task) | ({} if self.biome is None else {"biome": self.biome})

    def check_task(self) -> None:
        """Raises `InputError` unless the agent can read the task and see the world. This loads neither of them."""
        game = game_of(self.world)
        if not (self.backbone or "task" in self.options):
            parse_goal(self.task, game)
        weights_for(game.name)

    def make_env(self, render_size: tuple[int, int] | None = None) -> gymnasium.Env[Any, Any]:
        return make_world(self.world, render_size, self.edition)
