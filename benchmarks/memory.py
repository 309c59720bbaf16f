"""The speed of CLIP, and of retrieval in a large store: `python benchmarks/memory.py`.

No agent has played 100,000 clips, so each made-up one blends two real ones and adds noise, scaled to lie about as far
from them as real clips lie from their nearest neighbour. Times are this process's CPU time, on one thread.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import cv2
import faiss
import numpy as np
import torch
import typer

from optimus.backbones.clip import ClipEncoder
from optimus.core.experience import VERDICTS, Case, Signs
from optimus.memory.database import Database
from optimus.memory.embedding import Embedder
from optimus.memory.index import points_of
from optimus.memory.memory import Memory
from optimus.memory.pictures import keyframes
from optimus.memory.places import FILE, STARTER
from optimus.memory.rows import ClipRow, Rows, digest
from optimus.memory.store import Store

QUERIES = 200
COUNT = 5
COMMON = "mine iron_ore"
OTHERS = [f"mine item_{number}" for number in range(20)]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def clip_speed(cases: list[Case], model: str) -> None:
    groups, vectors = [keyframes(case.clip.frames) for case in cases[:12]], []
    for dtype in (torch.float32, None):
        encoder = ClipEncoder(model, dtype)
        encoder.images(groups[:1])
        encoded, seconds = timed(lambda encoder=encoder: np.concatenate(encoder.images(groups)))
        vectors.append(encoded)
        cosine = (encoded * vectors[0]).sum(axis=1).min()
        print(f"CLIP in {encoder.dtype}: {1000 * seconds / len(encoded):.0f} ms a frame, least cosine {cosine:.4f}")


def made_up(real: list[ClipRow], count: int, share: float, spacing: float) -> Iterator[ClipRow]:
    """`share` of them have one sub-goal and one verdict."""
    random = np.random.default_rng(0)
    vectors = np.array([np.frombuffer(row.vector, "<f2") for row in real], np.float32)
    for number in range(count):
        first, second = random.integers(len(real), size=2)
        noise = random.normal(0, spacing / np.sqrt(vectors.shape[1]), vectors.shape[1])
        vector = vectors[first] + random.uniform(0, 0.5) * (vectors[second] - vectors[first]) + noise
        signs = np.clip(np.frombuffer(real[first].signs, "<f8") + random.normal(0, 0.03, len(Signs._fields)), 0, 1)
        is_common = random.random() < share
        yield real[first]._replace(
            key=digest(number),
            sub_goal=COMMON if is_common or random.random() < 0.2 else OTHERS[random.integers(len(OTHERS))],
            verdict="continue" if is_common else VERDICTS[random.integers(len(VERDICTS))],
            signs=signs.tobytes(),
            vector=(vector / np.linalg.norm(vector)).astype("<f2").tobytes(),
            images=real[first].images[-1:],
        )


def retrieval(folder: Path, rows: list[ClipRow], queries: list[Case], embedder: Embedder, sub_goal: str) -> str:
    clips = [replace(case.clip, sub_goal=sub_goal) for case in queries]
    memory, opening = timed(lambda: Memory.open(folder, learns=False))
    memory._embedder = embedder  # which has seen these clips: CLIP is timed apart
    with memory:
        _, first = timed(lambda: memory.recall(clips[0], COUNT))
        answers, seconds = zip(*(timed(lambda clip=clip: memory.recall(clip, COUNT)) for clip in clips), strict=True)

    vectors = embedder.of_frames([clip.frames for clip in clips])
    points = points_of([(np.array(c.signs, "<f8").tobytes(), v.tobytes()) for c, v in zip(clips, vectors, strict=True)])
    recalls = []
    for verdict in VERDICTS:
        every = [place for place, row in enumerate(rows) if row.verdict == verdict]
        places = np.array([place for place in every if rows[place].sub_goal == sub_goal] or every)
        _, exact = faiss.knn(points, points_of([(rows[place].signs, rows[place].vector) for place in places]), COUNT)
        found = [
            {match.id for match in answer} & set(ids) for answer, ids in zip(answers, places[exact] + 1, strict=True)
        ]
        recalls.append(np.mean([len(ids) for ids in found]) / COUNT)
    median, slow = 1000 * np.quantile(seconds, [0.5, 0.99])
    return f"{1000 * opening:.1f} ms | {first:.2f} s | {median:.2f} ms | {slow:.2f} ms | {min(recalls):.3f}"


def main(
    clips: Annotated[int, typer.Option(min=1000)] = 100_000,
    source: Annotated[Path, typer.Option(help="A memory file with real clips.")] = STARTER,
) -> None:
    cv2.setNumThreads(1)
    faiss.omp_set_num_threads(1)
    with closing(Database.open(source, writes=False)) as database:
        real, model = list(Store(database).clips()), Store(database).clip_model
    # No stored clip is made from a query.
    queries, real = [row.restore() for row in real[::3][:QUERIES]], [row for at, row in enumerate(real) if at % 3]
    clip_speed(queries, model)
    embedder = Embedder(model)
    embedder.of_frames([case.clip.frames for case in queries])
    vectors = np.array([np.frombuffer(row.vector, "<f2") for row in real], np.float32)
    spacing = float(np.sqrt(np.median(faiss.knn(vectors, vectors, 2)[0][:, 1])))

    print(f"\n{clips:,} clips from {len(real)} real ones, {len(queries)} real queries, noise {spacing:.2f}\n")
    print("| In one sub-goal and verdict | Query | Open | First recall | Median | 99% | Least recall@5 of a verdict |")
    print("|---|---|---|---|---|---|---|")
    for share in (0, 0.9):
        with tempfile.TemporaryDirectory() as folder:
            rows = list(made_up(real, clips, share, spacing))
            with closing(Database.open(Path(folder, FILE), writes=True)) as database, database.transaction():
                Store(database).set("clip_model", model)
                Store(database).insert(Rows(rows))
            largest = sum((row.sub_goal, row.verdict) == (COMMON, "continue") for row in rows) / clips
            for name, sub_goal in (("That sub-goal", COMMON), ("A new one", "mine something_new")):
                print(f"| {largest:.0%} | {name} | {retrieval(Path(folder), rows, queries, embedder, sub_goal)} |")


if __name__ == "__main__":
    typer.run(main)
