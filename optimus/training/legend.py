"""The kinds that perception tells apart in one game, and what each is like in the embedded world."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from optimus.controller.weights import SHIPPED
from optimus.core.contract import EMPTY
from optimus.core.game import Game
from optimus.core.kernel import Array
from optimus.core.rules import DEFAULT_GAME, load_game
from optimus.core.tables import Names
from optimus.training.labels import KINDS, WEIGHTS
from optimus.training.samples import RAYS

NO_KIND = -1


@dataclass(frozen=True)
class Legend:
    game: Game
    like: Mapping[str, tuple[str, ...]]  # by kind, air first: kinds of the embedded world
    same: Mapping[str, str] = field(default_factory=dict)  # other blocks -> the kind that they count as
    frames: int = 6000  # this and the rest say how to calibrate
    steps: int = 2500
    rays: int = RAYS
    rehearsal: float = 0

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.like)

    @property
    def weights(self) -> dict[str, float]:
        return {kind: WEIGHTS.get(like[0], 1.0) for kind, like in self.like.items()}

    def cast(self, roles: Collection[str]) -> list[str]:
        """The kinds that are like any of some embedded ones."""
        return [kind for kind, like in self.like.items() if like[0] in roles]

    def index(self, blocks: Iterable[str]) -> Array:
        return np.array([self._indices.get(block, NO_KIND) for block in blocks], np.int64)

    @cached_property
    def from_embedded(self) -> Array:
        """For each embedded kind, the index of the first kind that is like it."""
        return self.index(next((kind for kind, like in self.like.items() if old in like), "") for old in KINDS)

    @cached_property
    def _indices(self) -> dict[str, int]:
        own = {kind: index for index, kind in enumerate(self.kinds)}
        return {block: own[kind] for block, kind in self.same.items()} | own


@cache
def load_legend(name: str = DEFAULT_GAME) -> Legend:
    game = load_game(name)
    if name == DEFAULT_GAME:
        return Legend(game, {kind: (kind,) for kind in KINDS})
    table = tomllib.loads((SHIPPED / f"{name}.toml").read_text(encoding="utf-8"))
    like = {kind: Names(KINDS, {})(pattern) for kind, pattern in table.pop("kinds").items()}
    same = {block: kind for kind, pattern in table.pop("same").items() for block in Names(game.blocks, {})(pattern)}
    return Legend(game, {EMPTY: (EMPTY,), **like}, same, **table)
