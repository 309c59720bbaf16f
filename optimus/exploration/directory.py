"""The files of an exploration. An iteration has happened once its line is in `iterations.jsonl`, and not before."""

import json
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from optimus.core.errors import InputError
from optimus.core.files import append_line, locked, mend_lines, whole_lines, write_whole
from optimus.core.validation import validated
from optimus.evaluation.records import Tape
from optimus.exploration.config import ExploreConfig
from optimus.exploration.records import Iteration

CONFIG, ITERATIONS, TAPES = "exploration.json", "iterations.jsonl", "tapes"


@dataclass(frozen=True)
class ExploreDirectory:
    path: Path

    def has_begun(self) -> bool:
        return (self.path / CONFIG).is_file()

    @contextmanager
    def claimed(self, config: ExploreConfig) -> Iterator[None]:
        """Starts or resumes `config` here, and keeps other processes out."""
        with locked(self.path, "exploring"):
            if self.has_begun():
                if changes := self.config().differences(config):
                    raise InputError(
                        f"{self.path} holds another exploration ({'; '.join(changes)}). Choose a new directory."
                    )
            elif taken := [name for name in (ITERATIONS, TAPES) if (self.path / name).exists()]:
                raise InputError(f"{self.path} holds {taken[0]}, but no {CONFIG}. Choose a new directory.")
            with self._access("write"):
                if not self.has_begun():
                    write_whole(self.path / CONFIG, f"{config.model_dump_json(indent=2)}\n".encode())
                (self.path / TAPES).mkdir(exist_ok=True)
                mend_lines(self.path / ITERATIONS)
            yield

    def add(self, iteration: Iteration, tape: Tape) -> None:
        with self._access("write"):
            write_whole(self._tape_path(iteration), tape.packed())
            append_line(self.path / ITERATIONS, iteration.model_dump_json())

    def config(self) -> ExploreConfig:
        with self._access("read", CONFIG):
            return validated(ExploreConfig, json.loads((self.path / CONFIG).read_bytes()))

    def iterations(self) -> list[Iteration]:
        with self._access("read", ITERATIONS):
            lines = filter(bytes.strip, whole_lines(self.path / ITERATIONS))
            iterations = [validated(Iteration, json.loads(line)) for line in lines]
            if [each.number for each in iterations] != list(range(1, len(iterations) + 1)):
                raise ValueError("an iteration is missing, or is listed twice")
            return iterations

    def tape(self, iteration: Iteration) -> Tape:
        with self._access("read", f"the tape of iteration {iteration.number}"):
            return Tape.unpack(self._tape_path(iteration).read_bytes())

    def _tape_path(self, iteration: Iteration) -> Path:
        return self.path / TAPES / f"{iteration.number:05}.json.xz"

    @contextmanager
    def _access(self, verb: str, what: str = "results") -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, lzma.LZMAError) as error:
            raise InputError(f"Cannot {verb} {what} in the exploration directory {self.path}: {error}") from None
