"""What is wanted, and the steps that lead there."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from optimus.core.geometry import Cell

MAX_TICKS = 36_000  # half an hour of play


@dataclass(frozen=True, slots=True)
class Goal:
    """Hold `count` of `item`. Any of `alternatives` counts as well: "a log" is met by birch as by oak.

    For a set, such as a suit of armour, as many of each item in `besides` are wanted too.
    """

    item: str
    count: int = 1
    alternatives: tuple[str, ...] = ()
    besides: tuple[str, ...] = ()

    @property
    def items(self) -> tuple[str, ...]:
        return self.item, *self.alternatives

    @property
    def pieces(self) -> tuple[tuple[str, ...], ...]:
        """For each, the items that will do."""
        return self.items, *((item,) for item in self.besides)

    @property
    def name(self) -> str:
        return " and ".join((self.item, *self.besides))

    @property
    def usual_budget(self) -> int:
        return MAX_TICKS * len(self.pieces)

    def held(self, inventory: Mapping[str, int]) -> int:
        return min(sum(inventory.get(name, 0) for name in items) for items in self.pieces)

    def is_met(self, inventory: Mapping[str, int]) -> bool:
        return self.held(inventory) >= self.count

    def on_top_of(self, inventory: Mapping[str, int]) -> Goal:
        """The goal of gaining `count` more than are held."""
        return replace(self, count=self.held(inventory) + self.count)


@dataclass(frozen=True, slots=True)
class Step:
    """One sub-goal: gain `count` more of `item` by `action` (mine, kill, shear, fill, craft, smelt).

    A skill can also ask for steps that gain nothing: eat, store, take, place, equip and explore.
    A world may want an item used.
    """

    action: str
    item: str
    count: int
    source: str | None = None  # the block or animal
    inputs: Mapping[str, int] = field(default_factory=dict)  # totals for the whole step
    fuel: Mapping[str, int] = field(default_factory=dict)
    tool: str | None = None
    station: str | None = None
    alternatives: tuple[str, ...] = ()  # items that would serve the rest of the plan as well as `item`
    wear: Mapping[str, int] = field(default_factory=dict)  # expected uses of each tool, tunnelling included
    ticks: int = field(default=0, compare=False)  # expected
    cell: Cell | None = None  # where to place

    def __str__(self) -> str:
        return f"{self.action} {self.count} {self.item}"
