"""Our own rule tables in `data/games`, and the name patterns that they are written in."""

import fnmatch
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from optimus.core.errors import InputError

Row = Mapping[str, Any]

_FOLDER = files("optimus") / "data" / "games"
_SHARED = "common"


def game_names() -> list[str]:
    return sorted({table.name.removesuffix(".toml") for table in _FOLDER.iterdir()} - {_SHARED})


def read_tables(game: str) -> Mapping[str, Row]:
    """The shared sections, with the game's own rows laid over them. A section that neither has is empty."""
    if game not in game_names():
        raise InputError(f"Unknown game {game!r}. The games are {', '.join(game_names())} and luanti.")
    sections: dict[str, Row] = defaultdict(dict)
    for name in (_SHARED, game):
        for section, rows in tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")).items():
            sections[section] = {key: row for key, row in {**sections[section], **rows}.items() if row is not False}
    return sections


class Names:
    """Expands `a|b`, `*_log` and `#tag` to the names that they stand for, in the order written."""

    def __init__(self, known: Iterable[str], tags: Mapping[str, str]) -> None:
        self._known = {name: index for index, name in enumerate(dict.fromkeys(known))}
        self._tags = tags

    def __call__(self, pattern: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in pattern.split("|") if part for name in self._expand(part)))

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """Each of `names` once, in the game's order, which puts oak first."""
        return tuple(sorted(set(names), key=self._known.__getitem__))

    def rows(self, section: Row) -> Iterator[tuple[str, Any]]:
        """Each row of a section keyed by patterns, once for every name that its key stands for."""
        return ((name, row) for pattern, row in section.items() for name in self(pattern))

    def _expand(self, part: str) -> Iterable[str]:
        if part.startswith("#"):
            return self(self._tags[part[1:]])
        if part in self._known:
            return [part]
        if matches := fnmatch.filter(self._known, part):
            return matches
        raise LookupError(f"A rule table names {part!r}, which the game does not have.")
