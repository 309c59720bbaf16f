"""Everything that decides an evaluation's results, and the episodes that follow from it."""

import hashlib
import pkgutil
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, Self

import gymnasium
from pydantic import Field, NonNegativeInt, computed_field, field_validator

from optimus.controller.weights import weights_for
from optimus.core.directory import changes
from optimus.core.editions import LATEST, Edition
from optimus.core.errors import InputError
from optimus.core.rules import EMBEDDED_WORLD, GAMES_OF_WORLDS
from optimus.core.validation import Frozen
from optimus.evaluation.suite import Suite, Task
from optimus.recording.config import Makeup, WorldName
from optimus.worlds.catalogue import check_start, make_world

PACKAGE = Path(__file__).parents[1]
OUR_AGENT = "optimus:Agent"
MOST_SEEDS = 10_000


class Conditions(Makeup):
    """Departures from the plain benchmark. Every result names them."""

    world: WorldName = EMBEDDED_WORLD
    assist: Literal["ore"] | None = None
    biome: str | None = None  # in place of the suite's
    true_labels: bool = False
    agent: str = OUR_AGENT  # what to call for one, as `module:name`
    memory: str | None = None  # its fingerprint, which `evaluate` fills in. In a result, as that pass found it
    learn: bool = False

    def __str__(self) -> str:
        phrases = {
            "DIAGNOSTIC with true labels": self.true_labels,
            f"in {self.world}": self.world != EMBEDDED_WORLD,
            f"assisted with {self.assist}": self.assist,
            "no assistance": not self.assist,
            f"biome {self.biome}": self.biome,
            f"agent {self.agent}": self.agent != OUR_AGENT,
            f"backbone {self.backbone}": self.backbone,
            f"without {' and '.join(self.without)}": self.without,
            "no repair": not self.repair,
            f"{'learning from ' * self.learn}memory {self.memory}": self.memory,
        }
        return ", ".join(phrase for phrase, applies in phrases.items() if applies)

    def reading(self, memory: str) -> Self:
        return self.model_copy(update={"memory": memory})

    def check(self) -> None:
        """Raises `InputError` for what would otherwise fail in every episode."""
        if self.world != EMBEDDED_WORLD and (self.assist or self.true_labels):
            raise InputError(f"Assistance and true labels need the embedded world, and not {self.world}.")
        check_start(self.world, {"biome": self.biome} if self.biome else {})
        try:
            if self.agent != OUR_AGENT:  # which would load torch for nothing
                pkgutil.resolve_name(self.agent)
        except (ValueError, ImportError, AttributeError) as error:
            raise InputError(f"Cannot import the agent {self.agent!r}, given as module:name: {error}") from None

    def make_env(
        self, render_size: tuple[int, int] | None = None, edition: Edition = LATEST
    ) -> gymnasium.Env[Any, Any]:
        from optimus.worlds.overworld.assist import PlantOre  # with numba, which reading results does not need

        env = make_world(self.world, render_size, edition)
        return PlantOre(env) if self.assist else env


class Build(Frozen):
    """The installation that plays. Results from two of them do not belong in one table."""

    version: str
    code: str
    perception: str

    @classmethod
    def installed(cls, world: str = EMBEDDED_WORLD) -> Self:
        code = {*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.toml"), *PACKAGE.glob("data/prompts/*")}
        code -= {path for aside in ("cli", "viewer", "data/suites") for path in (PACKAGE / aside).rglob("*")}
        return cls(
            version=metadata.version("optimus"),
            code=_fingerprint(map(Path.read_bytes, sorted(code))),
            perception=_fingerprint([weights_for(GAMES_OF_WORLDS[world]).read_bytes()]),
        )


class Trial(Frozen):
    """An episode to be played. With a snapshot of the memory, it is all that a worker needs."""

    task: Task
    seed: int
    conditions: Conditions
    token_cap: int | None = None

    @property
    def key(self) -> tuple[str, int]:
        return self.task.name, self.seed

    @property
    def world_seed(self) -> int:
        """The same in any suite and under any conditions. 48 bits survive readers that hold numbers as doubles."""
        return int.from_bytes(hashlib.sha256(f"{self.task.name}/{self.seed}".encode()).digest()[:6])

    @property
    def start(self) -> dict[str, Any]:
        if self.conditions.biome and "position" not in self.task.start:
            return self.task.start | {"biome": self.conditions.biome}
        return self.task.start


class EvalConfig(Frozen, extra="ignore"):  # so that the computed field reads back
    format: Literal[2] = 2  # of every file in the evaluation's directory
    edition: Edition = LATEST  # of the world. Only a replay plays in an earlier one
    conditions: Conditions = Conditions()
    build: Build = Field(default_factory=lambda fields: Build.installed(fields["conditions"].world))
    seeds: tuple[NonNegativeInt, ...] = Field(min_length=1)
    suite: Suite
    learns_into: Path | None = None  # a memory outside the directory, which `evaluate` fills in
    token_cap: NonNegativeInt | None = None  # it changes no result, so it may be raised to resume

    @field_validator("seeds")
    @classmethod
    def _each_once(cls, seeds: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(seeds)))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def suite_fingerprint(self) -> str:
        return _fingerprint([self.suite.model_dump_json(exclude={"name", "not_applicable"}).encode()])

    def trials(self) -> list[Trial]:
        return [
            Trial(task=task, seed=seed, conditions=self.conditions, token_cap=self.token_cap)
            for task in self.suite.tasks
            for seed in self.seeds
        ]

    def passes(self) -> list[list[Trial]]:
        """The trials of each seed."""
        trials = self.trials()
        return [trials[place :: len(self.seeds)] for place in range(len(self.seeds))]

    def differences(self, other: EvalConfig) -> list[str]:
        return changes(self._settings(), other._settings())

    def _settings(self) -> dict[str, object]:
        suite = f"{len(self.suite.tasks)} tasks ({self.suite_fingerprint})"
        scope = {"suite": suite, "seeds": format_seeds(self.seeds), "learns_into": self.learns_into}
        conditions = dict(self.conditions) | {"without": " and ".join(self.conditions.without) or None}
        return scope | conditions | dict(self.build)


def parse_seeds(text: str) -> tuple[int, ...]:
    """As in `7`, `0-4` or `0-4,10`. A range includes both ends."""
    seeds: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,15})\s*(?:-\s*(\d{1,15})\s*)?", part, re.ASCII)
        if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise InputError(f"Seeds are whole numbers or rising ranges, as in 7, 0-4 or 0-4,10, not {text!r}.")
        seeds.update(span[: MOST_SEEDS + 1])
        if len(seeds) > MOST_SEEDS:
            raise InputError(f"{text!r} is more than {MOST_SEEDS:,} seeds.")
    return tuple(sorted(seeds))


def format_seeds(seeds: Iterable[int]) -> str:
    given = set(seeds)
    firsts, lasts = (sorted(seed for seed in given if seed + side not in given) for side in (-1, 1))
    return ",".join(
        f"{first}-{last}" if first < last else str(first) for first, last in zip(firsts, lasts, strict=True)
    )


def _fingerprint(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
