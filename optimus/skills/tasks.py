"""What a curriculum can ask for, and how things stand when it is asked and when it is judged."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

from optimus.core.contract import EMPTY
from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.geometry import Cell, cell_at
from optimus.core.goal import Goal
from optimus.planner.task import MAX_LENGTH, parse_task

if TYPE_CHECKING:  # they load torch, which reading an exploration does not need
    from optimus.controller.avatar import Avatar
    from optimus.controller.controller import Controller

type Kind = Literal["gain", "eat", "equip", "place", "store", "free"]
KINDS: dict[str, Kind] = {"eat": "eat", "equip": "equip", "wear": "equip", "place": "place", "store": "store"}
HUNTING = "hunt", "kill"


@dataclass(frozen=True)
class Task:
    """The inventory and the body show whether a task was done, unless it is "free", as building a hut is."""

    text: str
    kind: Kind
    goals: tuple[Goal, ...]  # what is to be gained, eaten, equipped, placed or stored
    by: str = ""  # who set it
    context: str = ""  # how to go about it

    @property
    def gain(self) -> Goal | None:
        return self.goals[0] if self.kind == "gain" else None

    @classmethod
    def to_get(cls, goal: Goal, by: str) -> Self:
        kind = goal.item.rpartition("_")[2] if goal.alternatives else goal.item
        return cls(f"get {goal.count} {kind.replace('_', ' ')}", "gain", (goal,), by)

    @classmethod
    def read(cls, text: str, game: Game, by: str, *, may_be_free: bool = False) -> Self:
        """Unless it `may_be_free`, what is about no item raises `InputError`."""
        text = " ".join(text.split())
        try:
            return cls._about_an_item(text, game, by)
        except InputError:
            if not (may_be_free and 0 < len(text) <= MAX_LENGTH):
                raise
            return cls(text, "free", (), by)

    @classmethod
    def _about_an_item(cls, text: str, game: Game, by: str) -> Self:
        verb, _, rest = text.lower().partition(" ")
        if verb in KINDS:
            return cls(text, KINDS[verb], (parse_task(rest, game),), by)
        if verb in HUNTING:
            for name, animal in game.animals.items():  # a kill shows as what it drops
                rest = re.sub(rf"\b{name}s?\W*$", animal.drops[0].item, rest) if animal.drops else rest
        return cls(text, "gain", (parse_task(rest if verb in HUNTING else text, game),), by)


@dataclass(frozen=True)
class Situation:
    inventory: Mapping[str, int]
    uses_left: Mapping[str, int]
    in_hand: str
    worn: tuple[str, ...]
    slots_used: int
    position: Cell
    health: float
    food: float
    surroundings: str
    outdoors: bool
    nearby: tuple[str, ...]  # blocks, plants and animals
    stations: tuple[str, ...]  # that stand by
    chests: tuple[tuple[Cell, Mapping[str, int]], ...]
    tick: int

    @classmethod
    def of(cls, avatar: Avatar, controller: Controller) -> Self:
        surroundings = controller.surroundings()
        return cls(
            inventory=dict(avatar.inventory),
            uses_left=dict(avatar.uses_left()),
            in_hand=avatar.held,
            worn=tuple(item for item in avatar.observation["equipment"]["name"][1:] if item != EMPTY),
            slots_used=avatar.game.body.slots - avatar.free_slots,
            position=cell_at(avatar.position),
            health=avatar.health,
            food=avatar.food,
            surroundings=str(surroundings),
            outdoors=surroundings.outdoors,
            nearby=tuple(controller.nearby()),
            stations=tuple(controller.holdings() - avatar.inventory),
            chests=tuple((cell, dict(held)) for cell, held in controller.stored.items()),
            tick=avatar.tick,
        )

    @property
    def holdings(self) -> dict[str, int]:
        return dict.fromkeys(self.stations, 1) | dict(self.inventory)

    def stored(self, goal: Goal) -> int:
        return sum(goal.held(held) for _, held in self.chests)
