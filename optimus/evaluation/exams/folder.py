"""The files of an exam. A question counts as answered once its line is in `answers.jsonl`, and not before."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from optimus.core.errors import InputError
from optimus.core.events import Event
from optimus.core.files import append_line, mend_lines, whole_lines, write_whole
from optimus.core.validation import validated
from optimus.evaluation.exams.marking import ExamReport
from optimus.evaluation.exams.paper import Answer

SETTINGS, ANSWERS, TRANSCRIPT, REPORT, LOCK = "exam.json", "answers.jsonl", "transcript.jsonl", "report.json", ".lock"
FORMAT = 1  # of all those files


@dataclass(frozen=True)
class ExamFolder:
    path: Path

    @contextmanager
    def claimed(self, settings: Mapping[str, object]) -> Iterator[None]:
        """Starts or resumes the exam with these `settings`, and keeps other processes out."""
        with self._access():
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock = FileLock(self.path / LOCK, blocking=False).acquire()
            except Timeout:
                raise InputError("another process is evaluating there") from None
        with lock:
            with self._access():
                self._prepare({"format": FORMAT, **settings})
            yield

    def answers(self) -> dict[str, Answer]:
        with self._access():
            answers = [validated(Answer, json.loads(line)) for line in whole_lines(self.path / ANSWERS)]
        return {answer.question: answer for answer in answers}

    def add(self, answer: Answer, events: Iterable[Event]) -> None:
        with self._access():
            for event in events:
                line = {"question": answer.question, "event": type(event).__name__, **asdict(event)}
                append_line(self.path / TRANSCRIPT, json.dumps(line))
            append_line(self.path / ANSWERS, answer.model_dump_json())

    def write_report(self, report: ExamReport) -> None:
        with self._access():
            write_whole(self.path / REPORT, f"{report.model_dump_json(indent=2)}\n".encode())

    def _prepare(self, settings: Mapping[str, object]) -> None:
        if (self.path / SETTINGS).exists():
            held = dict(json.loads((self.path / SETTINGS).read_bytes()))
            if changes := [f"{k}: {held.get(k)}, then {new}" for k, new in settings.items() if held.get(k) != new]:
                raise InputError(f"it holds another exam ({'; '.join(changes)}). Choose a new directory")
        elif taken := [name for name in (ANSWERS, TRANSCRIPT, REPORT, "config.json") if (self.path / name).exists()]:
            raise InputError(f"it holds {taken[0]}, but no {SETTINGS}. Choose a new directory")
        write_whole(self.path / SETTINGS, f"{json.dumps(settings, indent=2)}\n".encode())
        mend_lines(self.path / ANSWERS)
        mend_lines(self.path / TRANSCRIPT)

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot keep the exam in {self.path}: {error}.") from None
