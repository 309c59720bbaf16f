"""Ranks skills by how well they fit a request, in meaning and in spelling."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from optimus.backbones import sentences
from optimus.core.skill import Skill
from optimus.memory.spelling import Spellings, words
from optimus.memory.store import Store

SPELLING_WEIGHT = 0.2  # against meaning. Chosen on the tuning requests of benchmarks/skill_search.py


def vectors_of(skills: Sequence[Skill]) -> NDArray[np.float16]:
    return sentences.embed([f"{words(skill.name)}: {skill.description}" for skill in skills]).astype("<f2")


class SkillIndex:
    """Of every version. Those never change, so it only has to catch up with new ones."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._ids: list[int] = []
        self._spellings = Spellings()
        self._vectors = np.empty((0, sentences.DIMENSIONS), np.float32)

    def ranked(self, text: str) -> Iterator[int]:
        """Their ids, best first."""
        self._catch_up()
        if self._ids:
            scores = self._vectors @ sentences.embed([text])[0] + SPELLING_WEIGHT * self._spellings.cosines(text)
            yield from (self._ids[place] for place in np.argsort(-scores, kind="stable"))

    def _catch_up(self) -> None:
        if not (rows := self._store.skills("id > ?", self._ids[-1] if self._ids else 0)):
            return
        usable = sentences.MODEL, 2 * sentences.DIMENSIONS
        vectors = [
            np.frombuffer(row.vector, "<f2") if (row.model, len(row.vector)) == usable else vectors_of([row.restore()])
            for row in rows.values()
        ]
        self._spellings.extend([row.restore().name for row in rows.values()])
        self._vectors = np.vstack([self._vectors, *vectors], dtype=np.float32)
        self._ids += rows
