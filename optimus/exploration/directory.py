"""The files of an exploration. An iteration has happened once its line is in `iterations.jsonl`, and not before."""

from contextlib import AbstractContextManager
from functools import partial

from optimus.core.directory import Directory
from optimus.core.errors import InputError
from optimus.core.validation import validated
from optimus.evaluation.records import Tape
from optimus.exploration.config import ExploreConfig
from optimus.exploration.records import Iteration

CONFIG, ITERATIONS, TAPES = "exploration.json", "iterations.jsonl", "tapes"


class ExploreDirectory(Directory):
    KIND, CONFIG, FORMAT = "exploration", CONFIG, ExploreConfig.model_fields["format"].default
    LOGS, OUTPUTS = (ITERATIONS,), (TAPES,)

    def claimed(self, config: ExploreConfig) -> AbstractContextManager[None]:
        """Starts or resumes `config` here, and keeps other processes out."""
        return self._claimed("exploring", config.model_dump_json(indent=2), lambda: self.config().differences(config))

    def add(self, iteration: Iteration, tape: Tape) -> None:
        self._write(_tape_name(iteration), tape.packed())
        self._append(ITERATIONS, iteration.model_dump_json())

    def config(self) -> ExploreConfig:
        return self._config(partial(validated, ExploreConfig))

    def iterations(self) -> list[Iteration]:
        iterations = self._records(ITERATIONS, partial(validated, Iteration))
        if [each.number for each in iterations] != list(range(1, len(iterations) + 1)):
            raise InputError(f"Cannot read {self.path / ITERATIONS}: an iteration is missing, or is listed twice.")
        return iterations

    def tape(self, iteration: Iteration) -> Tape:
        with self._access("read", f"the tape of iteration {iteration.number}"):
            return Tape.unpack((self.path / _tape_name(iteration)).read_bytes())


def _tape_name(iteration: Iteration) -> str:
    return f"{TAPES}/{iteration.number:05}.json.xz"
