"""Copies between stores. An export is a store in one file."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from optimus.core.errors import InputError
from optimus.core.experience import Signs
from optimus.core.files import explaining
from optimus.core.validation import validated
from optimus.memory.database import Database
from optimus.memory.pictures import compress, decode, keyframes
from optimus.memory.rows import ClipRow, EvidenceRow, PlanRow, Rows, RunRow, SkillRow
from optimus.memory.store import Store


def export(store: Store, path: Path, keyframes_only: bool, quality: int | None) -> None:
    """The file appears whole or not at all."""
    if path.resolve() == store.database.file:
        raise InputError(f"{path} is the memory itself. Export to another file.")
    if quality is not None and not 1 <= quality <= 100:
        raise InputError(f"Quality runs from 1 to 100, not {quality}.")

    def lighter(row: ClipRow) -> ClipRow:
        images = keyframes(row.images) if keyframes_only else row.images
        return row._replace(images=tuple(compress(decode(image), quality) if quality else image for image in images))

    with explaining(f"Cannot write {path}"), tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
        target = Store(Database.open(draft := Path(scratch, "draft"), writes=True))
        with closing(target.database), store.database.transaction(writes=False), target.database.transaction():
            target.set("clip_model", store.clip_model)
            target.insert(store.rows()._replace(clips=map(lighter, store.clips())))
        draft.replace(path)


def merge(source: Store, target: Store) -> None:
    """The source may be anybody's file, so each row must prove readable. One that is not undoes the whole merge."""
    if source.database.file and source.database.file == target.database.file:
        return  # or it would wait for itself to finish reading
    with source.database.transaction(writes=False):
        if (fingerprint := source.fingerprint()) is None:
            return
        try:
            plans = [validated(PlanRow, row) for row in source.plans()]
            evidence = [validated(EvidenceRow, row) for row in source.evidence()]
            for restore in (row.restore for rows in (plans, evidence) for row in rows):
                restore()
            runs = [validated(RunRow, row) for row in source.skill_runs()]
            target.take(
                fingerprint, Rows(_checked_clips(source, target), plans, evidence, _checked_skills(source), runs)
            )
        except (ValueError, TypeError) as error:
            raise InputError(f"Cannot import {source.database.label}: {error}") from None


def _checked_clips(source: Store, target: Store) -> Iterator[ClipRow]:
    for row in (validated(ClipRow, row) for row in source.clips()):
        signs, vector = np.frombuffer(row.signs, "<f8"), np.frombuffer(row.vector, "<f2")
        usual = target.database.value("SELECT length(vector) FROM clips WHERE model = ? LIMIT 1", row.model)
        if len(signs) != len(Signs._fields) or usual not in (None, len(row.vector)) or not len(vector):
            raise ValueError("a clip's vector or signs have the wrong length.")
        if not (np.isfinite(signs).all() and np.isfinite(vector).all() and row.restore().clip.frames):
            raise ValueError("a clip has no frames, or numbers that are not finite.")
        yield row


def _checked_skills(source: Store) -> Iterator[SkillRow]:
    """Each row is made anew from its skill, so that its key and shape are true to its code."""
    for row in (validated(SkillRow, row) for row in source.skills().values()):
        if not np.isclose(np.linalg.norm(np.frombuffer(row.vector, "<f2").astype(float)), 1, atol=0.01):
            raise ValueError(f"the vector of the skill {row.name!r} is not of unit length.")
        yield SkillRow.of(row.restore(), row.state, row.model, row.vector)
