"""The one entry point to what the agent remembers: cases, plans and evidence for the graph."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Self

import numpy as np
import platformdirs

from optimus.backbones.clip_files import canonical
from optimus.core.errors import InputError
from optimus.core.experience import VERDICTS, Case, Clip, Evidence, Frame, Lesson, Match, PastPlan, Verdict
from optimus.core.goal import Goal
from optimus.memory import transfer
from optimus.memory.database import Database
from optimus.memory.embedding import Embedder
from optimus.memory.index import Index, Shelf
from optimus.memory.relevance import is_worth_keeping
from optimus.memory.rows import ClipRow, EvidenceRow, PlanRow, Rows, case_key, digest
from optimus.memory.store import Store

FILE = "memory.sqlite"
STARTER = Path(__file__).parents[1] / "data" / "memory" / "starter.sqlite"
REEMBEDDED_AT_ONCE = 32


def default_directory() -> Path:
    return Path(os.environ.get("OPTIMUS_MEMORY") or platformdirs.user_data_path("optimus") / "memory")


@dataclass(frozen=True, slots=True)
class Stats:
    name: str
    clips: int
    plans: int
    skills: int
    evidence: int
    frames: int
    verdicts: dict[str, int]
    sub_goals: dict[str, int]
    bytes: int
    max_mb: int
    clip_model: str


class Memory:
    def __init__(self, store: Store, lessons: Store | None = None) -> None:
        """It reads `store` and learns into `lessons`, which is usually the same. Without that it is frozen."""
        self._store, self._lessons = store, lessons
        self._embedder = Embedder(store.clip_model)
        self._index = Index(store.database, store.clip_model)

    @classmethod
    def open(
        cls, path: str | Path, *, learns: bool = True, clip_model: str | None = None, max_mb: int | None = None
    ) -> Self:
        """A directory or, if frozen, an export. `clip_model` and `max_mb` are remembered by a memory that learns."""
        path = Path(path)
        store = Store(_database_at(path, learns))
        if learns and path.resolve() == default_directory().resolve() and not store.count("lessons"):
            with cls.starter() as starter:
                store.take(b"starter", starter._store.rows())
        model = store.clip_model if clip_model is None else canonical(clip_model)
        if not learns and (model != store.clip_model or _stale(store, model)):
            store = Store(Database.in_memory(store.database.to_bytes()))
        if learns and max_mb is not None:
            if max_mb < 1:
                raise InputError(f"A memory needs at least 1 MB, not {max_mb}.")
            store.set("max_mb", max_mb)
            store.trim()
        _reembed(store, model)
        return cls(store, store if learns else None)

    @classmethod
    def empty(cls) -> Self:
        return cls(Store())

    @classmethod
    def starter(cls) -> Self:
        """The frozen memory that comes with the package."""
        return cls.open(STARTER, learns=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.database.close()

    @property
    def learns(self) -> bool:
        return self._lessons is not None

    @property
    def name(self) -> str:
        """A fingerprint of the content."""
        fingerprint = self._store.fingerprint()
        return fingerprint.hex()[:12] if fingerprint else "empty"

    def stats(self) -> Stats:
        store, query = self._store, self._store.database.query
        with store.database.transaction(writes=False):
            return Stats(
                name=self.name,
                skills=0,
                **{table: store.count(table) for table in ("clips", "plans", "evidence", "frames")},
                verdicts=dict.fromkeys(VERDICTS, 0) | dict(query("SELECT verdict, count(*) FROM clips GROUP BY 1")),
                sub_goals=dict(query("SELECT sub_goal, count(*) FROM clips GROUP BY 1 ORDER BY 2 DESC, 1")),
                bytes=store.database.size,
                max_mb=store.max_mb,
                clip_model=store.clip_model,
            )

    def recall(
        self, clip: Clip, count: int = 5, verdicts: Collection[Verdict] = VERDICTS, use_frames: bool = True
    ) -> list[Match]:
        """The nearest `count` cases of each verdict, nearest first: of the clip's sub-goal, or else of any."""
        shelves = [
            Shelf(verdict, clip.sub_goal if self._index.holds(verdict, clip.sub_goal) else None, use_frames)
            for verdict in VERDICTS
            if verdict in verdicts and self._index.holds(verdict)
        ]
        if not shelves or count < 1:
            return []
        vector = self._embedder.of_frames([clip.frames])[0] if use_frames else None
        matches = [match for shelf in shelves for match in self._index.nearest(shelf, clip.signs, vector, count)]
        return sorted(matches, key=lambda match: (match.distance, match.id))

    def search(self, query: str | Frame, count: int = 10) -> list[tuple[int, float]]:
        """The ids of the cases that look most like a text or a picture, each with its cosine."""
        rows = self._store.database.query("SELECT id, vector FROM clips WHERE model = ?", self._embedder.model)
        if not rows:
            return []
        wanted = (
            self._embedder.encoder.text(query) if isinstance(query, str) else self._embedder.of_frames([[query]])[0]
        )
        vectors = np.frombuffer(b"".join(row[1] for row in rows), "<f2").reshape(len(rows), -1)
        cosines = vectors @ wanted.astype(np.float32)
        return [(rows[place][0], float(cosines[place])) for place in np.argsort(-cosines, kind="stable")[:count]]

    def case(self, id: int) -> Case:
        if row := self._store.clip(id):
            return row.restore()
        raise InputError(f"The memory has no case {id}.")

    def cases(self) -> Iterator[Case]:
        """Oldest first."""
        return (row.restore() for row in self._store.clips())

    def similar_plan(self, task: str, goal: Goal) -> PastPlan | None:
        """A plan that succeeded: for the nearest item by name, then the nearest count and wording, then the fastest."""
        items = self._store.database.column("SELECT DISTINCT item FROM plans WHERE success ORDER BY item")
        item = max(items, key=lambda item: _likeness(item, goal.item), default=None)
        return min(
            (row.restore() for row in self._store.plans("success AND item = ?", item)),
            key=lambda plan: (abs(plan.goal.count - goal.count), -_likeness(plan.task, task), plan.ticks),
            default=None,
        )

    def evidence(self, game: str) -> list[Evidence]:
        """Oldest first."""
        return [row.restore() for row in self._store.evidence("game = ?", game)]

    def learn(self, lesson: Lesson, *, filters: bool = True) -> None:
        """In one transaction, and once however often it is given. `filters=False` skips the CLIP filter."""
        store = self._writable()
        key = digest(lesson.game, lesson.plans, lesson.evidence, *map(case_key, lesson.cases))
        if store.has_taken(key):
            return
        vectors = self._embedder.of_frames([case.clip.frames for case in lesson.cases])
        clips = [
            ClipRow.of(case, self._embedder.model, vector.tobytes())
            for case, vector in zip(lesson.cases, vectors, strict=True)
            if not filters or is_worth_keeping(case, vector, self._embedder)
        ]
        evidence = [EvidenceRow.of(seen, lesson.game, digest(key, place)) for place, seen in enumerate(lesson.evidence)]
        store.take(key, Rows(clips, map(PlanRow.of, lesson.plans), evidence))

    def export(self, path: str | Path, *, keyframes_only: bool = False) -> None:
        """To one file, which `open(path, learns=False)` reads as it is. Keyframes are enough to embed again."""
        transfer.export(self._store, Path(path), keyframes_only)

    def absorb(self, other: "Memory") -> None:
        """Adds what another memory holds, in one transaction."""
        transfer.merge(other._store, self._writable())
        _reembed(self._writable(), self._embedder.model)

    def _writable(self) -> Store:
        if self._lessons is None:
            raise InputError("This memory is frozen. Open it with learns=True to add to it.")
        return self._lessons


def _database_at(path: Path, writes: bool) -> Database:
    try:
        if writes:
            path.mkdir(parents=True, exist_ok=True)
        elif path.is_file():
            return Database.open(path, writes=False)
        elif not (path / FILE).exists():
            if path.is_dir() and not any(path.iterdir()):
                return Database.in_memory()
            raise InputError(f"There is no memory in {path}.")
    except FileExistsError:
        raise InputError(f"{path} is a file. A memory that learns is a directory.") from None
    except OSError as error:
        raise InputError(f"Cannot use {path}: {error.strerror}.") from None
    return Database.open(path / FILE, writes=writes)


def _stale(store: Store, model: str) -> list[int]:
    sql = "SELECT id FROM clips WHERE model < ?1 OR model > ?1 LIMIT ?2"  # unlike !=, this can use the index
    return store.database.column(sql, model, REEMBEDDED_AT_ONCE)


def _reembed(store: Store, model: str) -> None:
    """Each batch is committed, and each row names its model, so the next opening carries on after an interruption."""
    embedder = Embedder(model)
    if model != store.clip_model:
        embedder.encoder  # noqa: B018  one that cannot be loaded must not become the memory's
        store.set("clip_model", model)
    while ids := _stale(store, model):
        rows = list(filter(None, map(store.clip, ids)))
        vectors = embedder.of_images([row.images for row in rows])
        with store.database.transaction():
            for row, vector in zip(rows, vectors, strict=True):
                sql = "UPDATE clips SET model = ?, vector = ? WHERE key = ?"
                store.database.query(sql, model, vector.tobytes(), row.key)


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()
