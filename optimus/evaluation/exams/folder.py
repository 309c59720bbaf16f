"""The files of an exam. A question counts as answered once its line is in `answers.jsonl`, and not before."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import partial
from typing import Any

from pydantic import BaseModel

from optimus.core.directory import Directory, changes
from optimus.core.events import Consulted, Event
from optimus.core.validation import validated
from optimus.evaluation.exams.marking import ExamReport
from optimus.evaluation.exams.paper import Answer, Paper

ANSWERS, TRANSCRIPT, REPORT = "answers.jsonl", "transcript.jsonl", "report.json"


class _Line(BaseModel):
    question: str
    event: str


class ExamFolder(Directory):
    KIND, CONFIG, FORMAT = "exam", "exam.json", 1
    LOGS, OUTPUTS = (ANSWERS, TRANSCRIPT), (REPORT,)

    def claimed(self, settings: Mapping[str, object]) -> AbstractContextManager[None]:
        """Starts or resumes the exam with these `settings`, and keeps other processes out."""
        settings = {"format": self.FORMAT, **settings}
        config = json.dumps(settings, indent=2)
        return self._claimed("evaluating", config, lambda: changes(self._config(dict), settings))

    def add(self, answer: Answer, events: Iterable[Event]) -> None:
        for event in events:
            line = {"question": answer.question, "event": type(event).__name__, **asdict(event)}
            self._append(TRANSCRIPT, json.dumps(line))
        self._append(ANSWERS, answer.model_dump_json())

    def write_report(self, report: ExamReport) -> None:
        self._write(REPORT, f"{report.model_dump_json(indent=2)}\n".encode())

    def is_finished(self) -> bool:
        return (self.path / REPORT).exists()

    def paper(self) -> Paper:
        return self._config(lambda held: validated(Paper, {name: held.get(name) for name in Paper.model_fields}))

    def answers(self) -> dict[str, Answer]:
        return {answer.question: answer for answer in self._records(ANSWERS, partial(validated, Answer))}

    def exchanges(self) -> Mapping[str, list[Consulted]]:
        """By question."""
        exchanges = defaultdict[str, list[Consulted]](list)

        def note(row: Any) -> None:
            if (line := validated(_Line, row)).event == Consulted.__name__:
                exchanges[line.question].append(validated(Consulted, row))

        self._records(TRANSCRIPT, note)
        return exchanges
