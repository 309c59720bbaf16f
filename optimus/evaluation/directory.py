"""The files of an evaluation. An episode counts as finished once its line is in `episodes.jsonl`, and not before."""

import json
import lzma
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from optimus.core.editions import migrated
from optimus.core.errors import InputError
from optimus.core.files import append_line, locked, mend_lines, replacing, whole_lines, write_whole
from optimus.core.validation import validated
from optimus.evaluation.config import EvalConfig, Trial
from optimus.evaluation.records import Attempt, Fault, Result, Tape
from optimus.evaluation.report import Report, summarise
from optimus.evaluation.spreadsheet import as_csv
from optimus.memory.memory import Memory
from optimus.memory.places import FILE

CONFIG, EPISODES, ERRORS, TAPES = "config.json", "episodes.jsonl", "errors.jsonl", "tapes"
REPORT_JSON, REPORT_CSV = "report.json", "report.csv"
SNAPSHOT, LESSONS = "snapshot", "lessons"
OURS = EPISODES, ERRORS, REPORT_JSON, REPORT_CSV, SNAPSHOT, LESSONS

Record = TypeVar("Record", bound=Attempt)


@dataclass(frozen=True)
class EvalDirectory:
    path: Path

    def holds_evaluation(self) -> bool:
        return (self.path / EPISODES).exists()

    def has_begun(self) -> bool:
        return (self.path / CONFIG).is_file()

    @contextmanager
    def claimed(self, config: EvalConfig) -> Iterator[None]:
        """Starts or resumes `config` here, and keeps other processes out."""
        with locked(self.path, "evaluating"):
            self._prepare(config)
            yield

    def add_result(self, result: Result, tape: bytes, lesson: bytes | None = None) -> None:
        with self._access("write"):
            if lesson is not None:
                (self.path / LESSONS).mkdir(exist_ok=True)
                write_whole(self._lesson_path(result.world_seed), lesson)
            write_whole(self._tape_path(result), tape)
            append_line(self.path / EPISODES, result.model_dump_json())

    @property
    def snapshot(self) -> Path:
        """The file of the evaluation's own memory."""
        return self.path / SNAPSHOT / FILE

    def take_snapshot(self, memory: Memory, name: str | None) -> None:
        """Unless an earlier sitting did."""
        if self.snapshot.exists():
            return
        with self._access("write"):
            shutil.rmtree(self.snapshot.parent, ignore_errors=True)  # a copy that was cut short
            self.snapshot.parent.mkdir()
            with replacing(self.snapshot) as draft:
                memory.copy_to(draft)
                with Memory.open(draft, learns=False) as copy:
                    if copy.name != name:
                        raise InputError(f"the memory is no longer {name}. Choose a new directory.")

    def drop_snapshot(self) -> None:
        shutil.rmtree(self.snapshot.parent, ignore_errors=True)

    def pass_on_lessons(self, trials: Iterable[Trial], memories: Sequence[Memory]) -> None:
        """In order. A file goes once every memory has it, and a memory takes none twice, so a kill changes nothing."""
        for path in filter(Path.exists, (self._lesson_path(trial.world_seed) for trial in trials)):
            with Memory.open(path, learns=False) as lesson:
                for memory in memories:
                    memory.absorb(lesson)
            path.unlink()

    def add_fault(self, fault: Fault) -> None:
        with self._access("write"):
            append_line(self.path / ERRORS, fault.model_dump_json())

    def write_report(self, report: Report) -> None:
        with self._access("write"):
            write_whole(self.path / REPORT_JSON, f"{report.model_dump_json(indent=2)}\n".encode())
            write_whole(self.path / REPORT_CSV, as_csv(report).encode())

    def config(self) -> EvalConfig:
        with self._access("read", CONFIG):
            return validated(EvalConfig, migrated(json.loads((self.path / CONFIG).read_bytes())))

    def results(self) -> list[Result]:
        """In the order in which they finished."""
        open_keys = {trial.key for trial in self.config().trials()}
        results = self._records(EPISODES, Result)
        for result in results:
            if result.key not in open_keys:
                fault = f"{result.task} with seed {result.seed} is listed twice, or is not in {CONFIG}"
                raise InputError(f"Cannot read {self.path / EPISODES}: {fault}.")
            open_keys.remove(result.key)
        return results

    def faults(self) -> list[Fault]:
        return self._records(ERRORS, Fault)

    def tape(self, result: Result) -> Tape:
        with self._access("read", f"the tape of {result.task} with seed {result.seed}"):
            return Tape.unpack(self._tape_path(result).read_bytes())

    def report(self) -> Report:
        """From the logs alone, so also of an evaluation that is under way or was killed."""
        return summarise(self.config(), self.results(), self.faults())

    def _prepare(self, config: EvalConfig) -> None:
        if self.has_begun():
            if changes := self.config().differences(config):
                raise InputError(
                    f"{self.path} holds another evaluation ({'; '.join(changes)}). Choose a new directory."
                )
        elif taken := [name for name in OURS if (self.path / name).exists()]:
            raise InputError(f"{self.path} holds {taken[0]}, but no {CONFIG}. Choose a new directory.")
        with self._access("write"):
            if not (self.path / CONFIG).exists():
                write_whole(self.path / CONFIG, f"{config.model_dump_json(indent=2)}\n".encode())
            (self.path / TAPES).mkdir(exist_ok=True)
            mend_lines(self.path / EPISODES)
            mend_lines(self.path / ERRORS)

    def _records(self, name: str, kind: type[Record]) -> list[Record]:
        with self._access("read", name):
            lines = whole_lines(self.path / name)
        records = []
        for number, line in enumerate(lines, 1):
            if line.strip():
                with self._access("read", f"line {number} of {name}"):
                    records.append(validated(kind, json.loads(line)))
        return records

    def _lesson_path(self, world_seed: int) -> Path:
        return self.path / LESSONS / f"{world_seed}.sqlite"

    def _tape_path(self, result: Result) -> Path:
        return self.path / TAPES / f"{result.world_seed}.json.xz"  # a task's name may not be fit for a file

    @contextmanager
    def _access(self, verb: str, what: str = "results") -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, lzma.LZMAError) as error:
            raise InputError(f"Cannot {verb} {what} in the evaluation directory {self.path}: {error}") from None
