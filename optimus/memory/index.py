"""Nearest cases by faiss. Indexes are built from the store when first asked for, so none is ever stale on disk."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from optimus.core.experience import Match, Opinion, Signs, Verdict
from optimus.core.files import explaining
from optimus.memory.database import Database
from optimus.memory.embedding import Vector
from optimus.memory.rows import DAMAGED

type Points = NDArray[np.float32]

SIGNS_WEIGHT = 0.5  # signs are multiplied by this before they join the unit CLIP vector
EXACT_UP_TO = 8000  # clips in one index; beyond, they are clustered and only the nearest clusters are searched
PROBES = 16
TRAINING_POINTS = 40  # for each cluster


class Shelf(NamedTuple):
    """The clips that one index holds."""

    verdict: Verdict
    sub_goal: str | None  # None for all
    use_frames: bool


class Index:
    def __init__(self, database: Database, model: str) -> None:
        self._database, self._model = database, model
        self._revision: object = None
        self._shelves: dict[Shelf, tuple[list[int], Any]] = {}

    def holds(self, verdict: Verdict, sub_goal: str | None = None) -> bool:
        return bool(self._select("1", Shelf(verdict, sub_goal, False), "LIMIT 1"))

    def nearest(self, shelf: Shelf, signs: Signs, vector: Vector | None, count: int) -> list[Match]:
        point = points_of([(np.array(signs, "<f8").tobytes(), b"" if vector is None else vector.tobytes())])
        with self._database.transaction(writes=False), _one_thread():
            ids, index = self._shelf(shelf)
            if not ids:
                return []
            distances, places = index.search(point, min(count, len(ids)))
            found = zip(distances[0].tolist(), places[0].tolist(), strict=True)
            return [self._match(ids[place], distance) for distance, place in found if place >= 0]

    def most_alike(self, vector: Points, count: int) -> list[tuple[int, float]]:
        """Ids and cosines by the frames alone, over every clip. It is asked once, so it builds nothing."""
        rows = self._database.query("SELECT id, vector FROM clips WHERE model = ?", self._model)
        cosines = _stacked([row[1] for row in rows], "<f2", len(vector)) @ vector
        return [(rows[place][0], float(cosines[place])) for place in np.argsort(-cosines, kind="stable")[:count]]

    def _shelf(self, shelf: Shelf) -> tuple[list[int], Any]:
        if self._revision != (revision := self._database.revision):
            self._revision, self._shelves = revision, {}
        if shelf not in self._shelves:
            rows = self._select("signs, vector, id" if shelf.use_frames else "signs, x'', id", shelf, "")
            rows.sort(key=lambda row: row[2])  # SQLite would sort the vectors along with the ids
            self._shelves[shelf] = [row[2] for row in rows], _build(points_of(rows)) if rows else None
        return self._shelves[shelf]

    def _select(self, columns: str, shelf: Shelf, tail: str) -> list[Any]:
        sql = f"SELECT {columns} FROM clips WHERE model = ? AND verdict = ?"
        if shelf.sub_goal is None:
            return self._database.query(f"{sql} {tail}", self._model, shelf.verdict)
        return self._database.query(f"{sql} AND sub_goal = ? {tail}", self._model, shelf.verdict, shelf.sub_goal)

    def _match(self, id: int, distance: float) -> Match:
        opinion = self._database.query("SELECT verdict, predicament FROM clips WHERE id = ?", id)[0]
        return Match(id, Opinion(*opinion), max(distance, 0.0))


def points_of(rows: Sequence[Sequence[bytes]]) -> Points:
    """From rows that begin with stored signs and a stored vector."""
    signs = _stacked([row[0] for row in rows], "<f8", len(Signs._fields))
    vectors = _stacked([row[1] for row in rows], "<f2", len(rows[0][1]) // 2)
    return np.concatenate([vectors, SIGNS_WEIGHT * signs], axis=1, dtype=np.float32)


def _stacked(blobs: Sequence[bytes], kind: str, width: int) -> NDArray[Any]:
    with explaining(DAMAGED.format("its vectors")):
        return np.frombuffer(b"".join(blobs), kind).reshape(len(blobs), width)


def _build(points: Points) -> Any:
    import faiss  # here, as it takes 250 MB that most uses of a memory can do without

    count, width = points.shape
    index: Any
    if faiss.get_num_gpus():
        config = faiss.GpuIndexFlatConfig()
        config.useFloat16 = True
        index = faiss.GpuIndexFlatL2(_gpu(), width, config)
    elif count <= EXACT_UP_TO or width == len(Signs._fields):
        index = faiss.IndexFlatL2(width)
    else:
        index = faiss.index_factory(width, f"IVF{math.isqrt(count)},Flat")  # half precision is 8 times slower to scan
        index.nprobe = PROBES
        index.cp.niter, index.cp.max_points_per_centroid = 5, TRAINING_POINTS
        index.train(points)
    index.add(points)
    return index


@cache
def _gpu() -> Any:
    import faiss

    resources = faiss.StandardGpuResources()
    resources.setTempMemory(64 << 20)  # its default is over 1 GB, for each worker
    return resources


@contextmanager
def _one_thread() -> Iterator[None]:
    """One query gains nothing from threads, and their number could change the clusters."""
    with _thread_pools().limit(limits=1):
        yield


_thread_pools = cache(ThreadpoolController)  # finding them takes milliseconds
