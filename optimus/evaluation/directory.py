"""The files of an evaluation. An episode counts as finished once its line is in `episodes.jsonl`, and not before."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from optimus.core.directory import Directory
from optimus.core.editions import migrated
from optimus.core.errors import InputError
from optimus.core.files import replacing
from optimus.core.validation import validated
from optimus.evaluation.config import EvalConfig, Trial
from optimus.evaluation.records import Fault, Result, Tape
from optimus.evaluation.report import Report, summarise
from optimus.evaluation.spreadsheet import as_csv
from optimus.memory.places import FILE

if TYPE_CHECKING:  # it loads faiss and OpenCV, which reading results does not need
    from optimus.memory.memory import Memory

CONFIG, EPISODES, ERRORS, TAPES = "config.json", "episodes.jsonl", "errors.jsonl", "tapes"
REPORT_JSON, REPORT_CSV = "report.json", "report.csv"
SNAPSHOT, LESSONS = "snapshot", "lessons"


class EvalDirectory(Directory):
    KIND, CONFIG, FORMAT = "evaluation", CONFIG, EvalConfig.model_fields["format"].default
    LOGS, OUTPUTS = (EPISODES, ERRORS), (REPORT_JSON, REPORT_CSV, SNAPSHOT, LESSONS)

    def claimed(self, config: EvalConfig) -> AbstractContextManager[None]:
        """Starts or resumes `config` here, and keeps other processes out."""
        return self._claimed("evaluating", config.model_dump_json(indent=2), lambda: self.config().differences(config))

    def add_result(self, result: Result, tape: bytes, lesson: bytes | None = None) -> None:
        if lesson is not None:
            self._write(_lesson_name(result.world_seed), lesson)
        self._write(_tape_name(result), tape)
        self._append(EPISODES, result.model_dump_json())

    @property
    def snapshot(self) -> Path:
        """The file of the evaluation's own memory."""
        return self.path / SNAPSHOT / FILE

    def take_snapshot(self, memory: Memory, name: str | None) -> None:
        """Unless an earlier sitting did."""
        from optimus.memory.memory import Memory

        if self.snapshot.exists():
            return
        with self._access("write", "the snapshot"):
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
        from optimus.memory.memory import Memory

        for path in filter(Path.exists, (self.path / _lesson_name(trial.world_seed) for trial in trials)):
            with Memory.open(path, learns=False) as lesson:
                for memory in memories:
                    memory.absorb(lesson)
            path.unlink()

    def add_fault(self, fault: Fault) -> None:
        self._append(ERRORS, fault.model_dump_json())

    def write_report(self, report: Report) -> None:
        self._write(REPORT_JSON, f"{report.model_dump_json(indent=2)}\n".encode())
        self._write(REPORT_CSV, as_csv(report).encode())

    def config(self) -> EvalConfig:
        return self._config(lambda stored: validated(EvalConfig, migrated(stored)))

    def results(self) -> list[Result]:
        """In the order in which they finished."""
        open_keys = {trial.key for trial in self.config().trials()}
        results = self._records(EPISODES, partial(validated, Result))
        for result in results:
            if result.key not in open_keys:
                fault = f"{result.task} with seed {result.seed} is listed twice, or is not in {CONFIG}"
                raise InputError(f"Cannot read {self.path / EPISODES}: {fault}.")
            open_keys.remove(result.key)
        return results

    def faults(self) -> list[Fault]:
        return self._records(ERRORS, partial(validated, Fault))

    def tape(self, result: Result) -> Tape:
        with self._access("read", f"the tape of {result.task} with seed {result.seed}"):
            return Tape.unpack((self.path / _tape_name(result)).read_bytes())

    def report(self) -> Report:
        """From the logs alone, so also of an evaluation that is under way or was killed."""
        return summarise(self.config(), self.results(), self.faults())


def _lesson_name(world_seed: int) -> str:
    return f"{LESSONS}/{world_seed}.sqlite"


def _tape_name(result: Result) -> str:
    return f"{TAPES}/{result.world_seed}.json.xz"  # a task's name may not be fit for a file
