"""The skill library: every version of every skill, with its record. One version of each name is live."""

import difflib
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import Literal

from optimus.backbones import sentences
from optimus.core.errors import InputError
from optimus.core.skill import Skill, reachable
from optimus.memory.rows import SkillRow, SkillState
from optimus.memory.skill_index import SkillIndex, vectors_of
from optimus.memory.store import Store

type Results = Sequence[tuple[bool, int]]  # success and ticks, in each world
type Trial = Callable[[Skill], Results]
type Standing = SkillState | Literal["retired"]

FAILURES_TO_RETIRE = 4  # in a row
SLOWER = 1.25  # a new version may take this many times the ticks of the old,
SLACK = 20  # and this many more in each world
LIVE = "state = 'live'"
ORIGINAL = f"{LIVE} AND id = (SELECT min(id) FROM skills AS twin WHERE twin.shape = skills.shape AND twin.{LIVE})"
RUNS = """
    SELECT success, ticks FROM skills JOIN skill_runs ON skill = skills.key WHERE shape = ? ORDER BY skill_runs.id DESC
"""


@dataclass(frozen=True, slots=True)
class Entry:
    """A version, and the latest runs of it and its duplicates."""

    skill: Skill
    version: int  # from 1, for each name
    standing: Standing
    runs: int
    successes: int
    mean_ticks: float | None  # of the successes


@dataclass(frozen=True, slots=True)
class Admission:
    outcome: Literal["new", "duplicate", "replaced", "rejected"]
    skill: Skill  # the live one that now serves


class Library:
    def __init__(self, store: Store, index: SkillIndex, writable: Callable[[], Store]) -> None:
        self._store, self._index, self._writable = store, index, writable

    def __len__(self) -> int:
        """As many as `entries` lists."""
        return int(self._store.database.value(f"SELECT count(DISTINCT shape) FROM skills WHERE {LIVE}"))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def get(self, name: str) -> Skill | None:
        """The live version, even if it is retired or a duplicate."""
        row = self._store.live_skill(name)
        return row.restore() if row else None

    def named(self, name: str) -> Skill:
        if skill := self.get(name):
            return skill
        close = difflib.get_close_matches(name, self._store.database.column(f"SELECT name FROM skills WHERE {LIVE}"))
        raise InputError(f"The library has no skill named {name!r}." + f" Try {', '.join(close)}." * bool(close))

    def entry(self, skill: Skill) -> Entry:
        """Of a version that is in the library."""
        return self._entries("key = ?", skill.key)[0]

    def entries(self) -> list[Entry]:
        """The live versions by name, with those retired and without duplicates."""
        return sorted(self._entries(ORIGINAL), key=lambda entry: entry.skill.name)

    def versions(self, name: str) -> list[Entry]:
        """Oldest first."""
        return self._entries("name = ?", name)

    def callees(self, skill: Skill) -> list[Skill]:
        return reachable(skill, self.get)

    def goals(self) -> list[str]:
        """As the skills word them."""
        return self._store.database.column(f"SELECT DISTINCT goal FROM skills WHERE goal IS NOT NULL AND {LIVE}")

    def obtaining(self, goals: Collection[str]) -> list[Skill]:
        """Those on offer for any of these goals: the likeliest to succeed first, and then the quickest."""
        rows = self._store.skills(f"goal IN (SELECT value FROM json_each(?)) AND {LIVE}", json.dumps(list(goals)))
        # A duplicate stands in for an original that names another goal.
        firsts = {row.shape: id for id, row in reversed(rows.items())}
        entries = [self._entry(id, rows[id]) for id in sorted(firsts.values()) if not self._is_retired(rows[id])]
        entries.sort(key=lambda entry: (-(entry.successes + 1) / (entry.runs + 2), entry.mean_ticks or 0))
        return [entry.skill for entry in entries]

    def search(self, text: str, count: int = 5) -> list[Skill]:
        """Those on offer that best fit a request, best first."""
        rows = (
            row for id in self._index.ranked(text) for row in self._store.skills(f"id = ? AND {ORIGINAL}", id).values()
        )
        return list(islice((row.restore() for row in rows if not self._is_retired(row)), max(count, 0)))

    def add(self, skill: Skill, trial: Trial | None) -> Admission:
        """A new name is live at once. A new version takes over only if `trial` shows it doing as well as the old."""
        store = self._writable()
        if store is not self._store:  # it learns aside, and a clash is settled when that is absorbed
            return Library(store, SkillIndex(store), self._writable).add(skill, trial)
        row = SkillRow.of(skill, "live", sentences.MODEL, vectors_of([skill])[0].tobytes())
        while True:
            old = store.live_skill(skill.name)
            state = self._state_earned(row, old, trial) if old else "live"
            with store.database.transaction():
                if store.live_skill(skill.name) == old:  # or another writer got in during the trial
                    return self._admit(row._replace(state=state), old)

    def _state_earned(self, new: SkillRow, old: SkillRow, trial: Trial | None) -> SkillState:
        if new.shape == old.shape:
            return "duplicate"
        if trial is None:
            return "untried"
        results = trial(new.restore())
        if not any(success for success, _ in results) and not self._is_retired(old):
            return "rejected"
        return "live" if _does_as_well(results, trial(old.restore())) else "rejected"

    def _admit(self, new: SkillRow, old: SkillRow | None) -> Admission:
        if old and new.state != "live":
            if new.key != old.key:
                self._store.put_skill(new, overwrites=new.state != "untried")
            return Admission("duplicate" if new.state == "duplicate" else "rejected", old.restore())
        if old:
            self._store.put_skill(old._replace(state="replaced"), overwrites=True)
        self._store.put_skill(new, overwrites=True)
        if old:
            return Admission("replaced", new.restore())
        original = self._original(new)
        return Admission("new" if original.key == new.key else "duplicate", original.restore())

    def _entries(self, where: str, *parameters: object) -> list[Entry]:
        with self._store.database.transaction(writes=False):
            return [self._entry(id, row) for id, row in self._store.skills(where, *parameters).items()]

    def _entry(self, id: int, row: SkillRow) -> Entry:
        database = self._store.database
        version = database.value("SELECT count(*) FROM skills WHERE name = ? AND id <= ?", row.name, id)
        runs = database.query(RUNS, row.shape)
        ticks = [ticks for success, ticks in runs if success]
        return Entry(
            row.restore(), version, self._standing(row), len(runs), len(ticks), fmean(ticks) if ticks else None
        )

    def _standing(self, row: SkillRow) -> Standing:
        if row.state != "live":
            return row.state
        if self._original(row).key != row.key:
            return "duplicate"
        return "retired" if self._is_retired(row) else "live"

    def _original(self, row: SkillRow) -> SkillRow:
        return next(iter(self._store.skills(f"shape = ? AND {LIVE}", row.shape).values()), row)

    def _is_retired(self, row: SkillRow) -> bool:
        latest = self._store.database.column(f"{RUNS} LIMIT ?", row.shape, FAILURES_TO_RETIRE)
        return len(latest) == FAILURES_TO_RETIRE and not any(latest)


def _does_as_well(new: Results, old: Results) -> bool:
    """Ticks are compared in the worlds where both succeeded, if any: a hard world won must not count against it."""
    new_ticks, old_ticks = ([ticks for success, ticks in results if success] for results in (new, old))
    both = [(mine, theirs) for (won, mine), (also, theirs) in zip(new, old, strict=True) if won and also]
    pairs = both or zip(new_ticks, old_ticks, strict=False)
    return len(new_ticks) >= len(old_ticks) and sum(mine - SLOWER * theirs - SLACK for mine, theirs in pairs) <= 0
