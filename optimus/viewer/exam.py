"""The page of exams: the evaluations that score a backbone without playing."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from optimus.core.errors import InputError
from optimus.core.events import Consulted
from optimus.core.files import whole_lines
from optimus.core.validation import validated
from optimus.evaluation.exams.folder import REPORT, SETTINGS, TRANSCRIPT, ExamFolder
from optimus.evaluation.exams.marking import ExamReport, summarise
from optimus.evaluation.exams.paper import Answer, Paper
from optimus.viewer.page import Page, render


@dataclass(frozen=True)
class Side:
    letter: str
    path: Path
    report: ExamReport
    answers: list[Answer]
    exchanges: Mapping[str, list[Consulted]]  # by question


def exam_page(paths: Mapping[str, Path]) -> Page:
    sides = [_side(letter, path) for letter, path in paths.items()]
    if len({side.report.paper.suite for side in sides}) > 1:
        raise InputError("An exam in planning and one in reflection cannot go side by side.")
    unfinished = (side for side in sides if not (side.path / REPORT).exists())
    return render(
        "exam",
        [f"{side.path} is incomplete: its figures are of the answers so far." for side in unfinished],
        sides=sides,
        groups=dict.fromkeys(group for side in sides for group in side.report.groups),
        checks=dict.fromkeys(check for side in sides for check in side.report.rates),
    )


def _side(letter: str, path: Path) -> Side:
    if not (answers := list(ExamFolder(path).answers().values())):
        raise InputError(f"The exam in {path} has no answers yet.")
    exchanges, exchange = defaultdict[str, list[Consulted]](list), TypeAdapter(Consulted)
    try:
        settings = json.loads((path / SETTINGS).read_bytes())
        paper = validated(Paper, {name: settings[name] for name in Paper.model_fields})
        for row in map(json.loads, whole_lines(path / TRANSCRIPT)):
            if row["event"] == Consulted.__name__:
                exchanges[row["question"]].append(exchange.validate_python(row))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"Cannot read the exam in {path}: {error}") from None
    return Side(letter, path, summarise(paper, answers), answers, exchanges)
