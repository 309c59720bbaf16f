"""What the directories of runs, evaluations, exams and explorations share: a config, logs in JSON Lines, and a lock."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from optimus.core.errors import InputError
from optimus.core.files import append_line, explaining, locked, mend_lines, parse_json, whole_lines, write_whole
from optimus.core.validation import validated

TELLTALES = {
    "events.jsonl": "run",
    "episodes.jsonl": "evaluation",
    "exam.json": "exam",
    "exploration.json": "exploration",
}


def kinds_in(path: Path) -> list[str]:
    return [kind for name, kind in TELLTALES.items() if (path / name).exists()]


def changes(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    """Each as 'setting: old, then new'."""
    return [f"{name}: {old.get(name)}, then {value}" for name, value in new.items() if old.get(name) != value]


@dataclass(frozen=True)
class Directory:
    path: Path

    KIND: ClassVar[str]
    CONFIG: ClassVar[str]
    FORMAT: ClassVar[int]  # the latest
    LOGS: ClassVar[tuple[str, ...]] = ()  # that each sitting adds to. One that is missing is empty
    OUTPUTS: ClassVar[tuple[str, ...]] = ()  # all else that it writes

    def has_begun(self) -> bool:
        with self._access("read", self.CONFIG):
            return (self.path / self.CONFIG).is_file()

    @contextmanager
    def _claimed(self, activity: str, config: str, differences: Callable[[], list[str]]) -> Iterator[None]:
        """Starts here with the JSON `config`, or resumes if the stored one has no `differences` from it."""
        self._check_kind()
        with locked(self.path, activity):
            if not self.has_begun():
                if taken := self._present():
                    raise InputError(f"{self.path} holds {taken}, but no {self.CONFIG}. Choose a new directory.")
                self._write(self.CONFIG, f"{config}\n".encode())
            elif changes := "; ".join(differences()):
                raise InputError(f"{self.path} holds another {self.KIND} ({changes}). Choose a new directory.")
            for name in self.LOGS:
                self._records(name, lambda row: row)  # one that is spoilt is left as it is
                with self._access("write", name):
                    mend_lines(self.path / name)
            yield

    def _present(self) -> str | None:
        """The first of its own files that is there."""
        return next((name for name in (self.CONFIG, *self.LOGS, *self.OUTPUTS) if (self.path / name).exists()), None)

    def _check_kind(self) -> None:
        with explaining(f"Cannot use {self.path}"):
            kinds = kinds_in(self.path)
        if kinds and self.KIND not in kinds:
            raise InputError(f"{self.path} is a directory of another kind: {kinds[0]}, not {self.KIND}.")

    def _config[T](self, read: Callable[[dict[str, Any]], T]) -> T:
        self._check_kind()
        with self._access("read", self.CONFIG):
            stored = validated(dict[str, Any], parse_json((self.path / self.CONFIG).read_bytes()))
            if isinstance(found := stored.get("format"), int) and found > self.FORMAT:
                raise InputError(f"it has format {found}, and this Optimus reads up to {self.FORMAT}. Upgrade it")
            return read(stored)

    def _records[T](self, name: str, read: Callable[[Any], T]) -> list[T]:
        with self._access("read", name):
            lines = [] if name in self.LOGS and not (self.path / name).exists() else whole_lines(self.path / name)
        records = []
        for number, line in enumerate(lines, 1):
            if line.strip():
                with self._access("read", f"line {number} of {name}"):
                    records.append(read(parse_json(line)))
        return records

    def _write(self, name: str, content: bytes) -> None:
        with self._access("write", name):
            (self.path / name).parent.mkdir(exist_ok=True)
            write_whole(self.path / name, content)

    def _append(self, name: str, line: str, *, syncs: bool = True) -> None:
        with self._access("write", name):
            append_line(self.path / name, line, syncs=syncs)

    def _access(self, verb: str, what: str) -> AbstractContextManager[None]:
        return explaining(f"Cannot {verb} {what} in the {self.KIND} directory {self.path}")
