"""The one entry point to what the agent remembers: cases, plans, evidence for the graph, and skills."""

from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Self

import numpy as np

from optimus.backbones.clip_files import canonical
from optimus.core.errors import InputError
from optimus.core.experience import VERDICTS, Case, Clip, Evidence, Frame, Lesson, Match, PastPlan, Verdict
from optimus.core.goal import Goal
from optimus.memory import transfer
from optimus.memory.database import Database
from optimus.memory.embedding import Embedder
from optimus.memory.index import Index, Shelf
from optimus.memory.library import Library
from optimus.memory.places import STARTER, database_at, is_default
from optimus.memory.reembedding import is_embedded_by, reembed
from optimus.memory.relevance import is_worth_keeping
from optimus.memory.rows import ClipRow, EvidenceRow, PlanRow, Rows, RunRow, case_key, digest
from optimus.memory.skill_index import SkillIndex
from optimus.memory.store import Store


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
        self._skill_index = SkillIndex(store)

    @classmethod
    def open(
        cls, path: str | Path, *, learns: bool = True, clip_model: str | None = None, max_mb: int | None = None
    ) -> Self:
        """A directory or, if frozen, an export. `clip_model` and `max_mb` are remembered by a memory that learns."""
        if max_mb is not None and max_mb < 1:
            raise InputError(f"A memory needs at least 1 MB, not {max_mb}.")
        path, model = Path(path), None if clip_model is None else canonical(clip_model)
        store = Store(database_at(path, writes=learns))
        if learns and is_default(path) and not store.count("lessons"):
            with cls.starter() as starter:
                store.take(b"starter", starter._store.rows())
        if learns and max_mb:
            store.set("max_mb", max_mb)
            store.trim()
        if not is_embedded_by(model := model or store.clip_model, store):
            store = store if learns else Store(Database.in_memory(store.database.to_bytes()))
            reembed(store, model)
        return cls(store, store if learns else None)

    @classmethod
    def from_bytes(cls, content: bytes | memoryview) -> Self:
        """A frozen memory, from the content of its file."""
        return cls(Store(Database.in_memory(content)))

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
    def file(self) -> Path | None:
        return self._store.database.file

    @property
    def name(self) -> str:
        """A fingerprint of the content."""
        fingerprint = self._store.fingerprint()
        return fingerprint.hex()[:12] if fingerprint else "empty"

    @property
    def clip_model(self) -> str:
        return self._store.clip_model

    @property
    def skills(self) -> Library:
        return Library(self._store, self._skill_index, self._writable)

    def stats(self) -> Stats:
        store, query = self._store, self._store.database.query
        with store.database.transaction(writes=False):
            return Stats(
                name=self.name,
                skills=len(self.skills),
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
        if not any(map(self._index.holds, VERDICTS)):
            return []
        embedder = self._embedder
        wanted = embedder.encoder().text(query) if isinstance(query, str) else embedder.of_frames([[query]])[0]
        return self._index.most_alike(wanted.astype(np.float32), count)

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
        key = digest(lesson.game, lesson.plans, lesson.evidence, *map(case_key, lesson.cases), *lesson.skill_runs)
        if store.has_taken(key):
            return
        vectors = self._embedder.of_frames([case.clip.frames for case in lesson.cases])
        clips = [
            ClipRow.of(case, self._embedder.model, vector.tobytes())
            for case, vector in zip(lesson.cases, vectors, strict=True)
            if not filters or is_worth_keeping(case, vector, self._embedder)
        ]
        evidence = [EvidenceRow.of(seen, lesson.game, digest(key, place)) for place, seen in enumerate(lesson.evidence)]
        runs = [RunRow.of(run, digest(key, place)) for place, run in enumerate(lesson.skill_runs)]
        store.take(key, Rows(clips, map(PlanRow.of, lesson.plans), evidence, skill_runs=runs))

    def export(self, path: str | Path, *, keyframes_only: bool = False, quality: int | None = None) -> None:
        """To one file, which `open(path, learns=False)` reads as it is. `quality` compresses the frames again."""
        transfer.export(self._store, Path(path), keyframes_only, quality)

    def absorb(self, other: Memory) -> None:
        """Adds what another memory holds, in one transaction."""
        transfer.merge(other._store, self._writable())
        reembed(self._writable(), self._writable().clip_model)

    def copy_to(self, file: Path) -> None:
        """Exactly as it is at this moment, ids and settings included."""
        self._store.database.copy_to(file)

    def learning_aside(self) -> Aside:
        return Aside(self._store, Store())

    def _writable(self) -> Store:
        if self._lessons is None:
            raise InputError("This memory is frozen. Open it with learns=True to add to it.")
        return self._lessons


class Aside(Memory):
    """Reads one memory, and keeps what it learns apart from it."""

    def hand_in(self) -> bytes:
        """What it learned since the last call, for `from_bytes` and then `absorb`."""
        learned, self._lessons = self._writable(), Store()
        with closing(learned.database):
            learned.set("clip_model", self._embedder.model)
            return learned.database.to_bytes()


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()
