"""Words for a compiled skill: how it gets its item, and what that is good for."""

import fnmatch
import functools
import tomllib
from collections.abc import Sequence
from importlib.resources import files

from optimus.memory.graph import Need
from optimus.memory.ways import Way

OPENINGS = {"kill": "Hunt for", "fill": "Fill a"}


def description(word: str, way: Way, needs: Sequence[Need], needed: Sequence[str]) -> str:
    """`word` is what is obtained, and `needed` has the word for each need."""

    def of(role: str) -> str:
        return " and ".join(each for need, each in zip(needs, needed, strict=True) if need.role == role)

    source = way.source if way.source not in (None, way.item) else ""
    phrases = {"from": source or of("ingredient"), "with": of("tool"), "at a": of("station")}
    parts = (f"{preposition} {things}" for preposition, things in phrases.items() if things)
    how = " ".join([OPENINGS.get(way.action, way.action.capitalize()), word, *parts]).replace("_", " ")
    return f"{how}. {_gloss(way.item)}".rstrip()


def _gloss(item: str) -> str:
    rows = reversed(_glossary().items())
    return next((text for key, text in rows if any(fnmatch.fnmatch(item, part) for part in key.split("|"))), "")


@functools.cache
def _glossary() -> dict[str, str]:
    return tomllib.loads((files("optimus") / "data" / "glossary.toml").read_text("utf-8"))
