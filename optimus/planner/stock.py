"""The books of a plan in the making: its jobs, and who takes what from whom."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from optimus.core.game import Item
from optimus.memory.ways import Way


@dataclass(frozen=True, slots=True)
class Inventory:
    counts: Mapping[str, int]  # all above zero
    uses: Mapping[str, int]  # left in all the tools of each kind


@dataclass(eq=False, slots=True)
class Job:
    """A step that can still grow, so that later demands for its item share the trip and the batch."""

    way: Way
    tool: str | None = None
    gain: int = 0
    runs: int = 0
    inputs: Counter[str] = field(default_factory=Counter)
    fuel: Counter[str] = field(default_factory=Counter)
    tunnel: Counter[str] = field(default_factory=Counter)  # tool -> blocks of rock
    heat_owed: int = 0
    rock_owed: int = 0
    after: set[Job] = field(default_factory=set)
    takers: list[tuple[Job, tuple[str, ...]]] = field(default_factory=list)  # each with the items it would accept

    def grow(self, wanted: int) -> tuple[int, int]:
        """Yield at least `wanted` more. Returns the further items and runs."""
        way = self.way
        # What a block or animal drops beyond the amount wanted is luck, and no plan counts on it.
        gained = wanted if way.source else math.ceil(wanted / way.count) * int(way.count)
        runs = math.ceil(round((self.gain + gained) / way.count, 6)) - self.runs
        self.rock_owed += runs * way.rock + (0 if self.gain else way.descent)
        self.heat_owed += runs * way.heat
        self.gain += gained
        self.runs += runs
        return gained, runs

    def waits_for(self, other: Job) -> bool:
        """Whether this is `other`, or cannot start before it."""
        seen, pending = {self}, [self]
        while pending and other not in seen:
            earlier = pending.pop().after - seen
            seen |= earlier
            pending += earlier
        return other in seen

    @property
    def wear(self) -> Counter[str]:
        return Counter({self.tool: self.runs}) + self.tunnel if self.tool else self.tunnel


@dataclass(eq=False, slots=True)
class Lot:
    """Items that nothing has claimed yet: held from the start, or left over from `maker`."""

    item: Item
    count: int = 0
    uses: int = 0
    maker: Job | None = None
    borrowers: list[Job] = field(default_factory=list)  # use it as a station, so whoever uses it up comes later


class Stock:
    """Hands out lots, but never to a job that their maker waits for. That keeps the jobs free of cycles."""

    def __init__(self, items: Mapping[str, Item], start: Inventory) -> None:
        self._items = items
        self._held = {name: Lot(items[name], count, start.uses[name]) for name, count in start.counts.items()}
        self._made: dict[str, dict[Job, Lot]] = defaultdict(dict)

    @property
    def is_empty(self) -> bool:
        """Whether nothing was held at the start."""
        return not self._held

    def held(self, items: Iterable[str]) -> int:
        return sum(self._held[item].count for item in items if item in self._held)

    def held_uses(self, tool: str) -> int:
        return self._held[tool].uses if tool in self._held else 0

    def is_known(self, item: str) -> bool:
        """Whether `item` was held at the start or is being made."""
        return item in self._held or item in self._made

    def count(self, items: Iterable[str], job: Job) -> int:
        return sum(lot.count for lot in self._lots(items, job))

    def uses(self, tool: str, job: Job) -> int:
        return sum(lot.uses for lot in self._lots([tool], job))

    def inventory(self) -> Inventory:
        """Everything that is unclaimed."""
        counts: Counter[str] = Counter()
        uses: Counter[str] = Counter()
        for lot in (*self._held.values(), *(lot for lots in self._made.values() for lot in lots.values())):
            counts[lot.item.name] += lot.count
            uses[lot.item.name] += lot.uses
        return Inventory(+counts, uses)

    def add(self, maker: Job, count: int) -> None:
        item = self._items[maker.way.item]
        lot = self._made[item.name].setdefault(maker, Lot(item, maker=maker))
        lot.count += count
        lot.uses += count * item.durability

    def take(self, items: tuple[str, ...], count: int, job: Job, into: Counter[str]) -> None:
        for lot in list(self._lots(items, job)):
            if taken := min(count, lot.count):
                count -= taken
                lot.count -= taken
                lot.uses = min(lot.uses, lot.count * lot.item.durability)
                into[lot.item.name] += taken
                job.after.update(borrower for borrower in lot.borrowers if not borrower.waits_for(job))
                if lot.maker:
                    job.after.add(lot.maker)
                    lot.maker.takers.append((job, items))

    def wear(self, tool: str, uses: int, job: Job) -> None:
        for lot in list(self._lots([tool], job)):
            if spent := min(uses, lot.uses):
                uses -= spent
                lot.uses -= spent
                lot.count = min(lot.count, math.ceil(lot.uses / lot.item.durability))
                if lot.maker:
                    job.after.add(lot.maker)

    def borrow(self, station: str, job: Job) -> None:
        lot = next(self._lots([station], job))
        lot.borrowers.append(job)
        if lot.maker:
            job.after.add(lot.maker)

    def _lots(self, items: Iterable[str], job: Job) -> Iterator[Lot]:
        for item in items:
            if item in self._held and self._held[item].count:
                yield self._held[item]
        for item in items:
            for maker, lot in self._made.get(item, {}).items():
                if lot.count and (maker in job.after or not maker.waits_for(job)):
                    yield lot
