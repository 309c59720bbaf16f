"""The page of exams: the evaluations that score a backbone without playing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from optimus.core.errors import InputError
from optimus.core.events import Consulted
from optimus.evaluation.exams.folder import ExamFolder
from optimus.evaluation.exams.marking import ExamReport, summarise
from optimus.evaluation.exams.paper import Answer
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
    unfinished = (side for side in sides if not ExamFolder(side.path).is_finished())
    return render(
        "exam",
        [f"{side.path} is incomplete: its figures are of the answers so far." for side in unfinished],
        sides=sides,
        groups=dict.fromkeys(group for side in sides for group in side.report.groups),
        checks=dict.fromkeys(check for side in sides for check in side.report.rates),
    )


def _side(letter: str, path: Path) -> Side:
    folder = ExamFolder(path)
    paper, answers = folder.paper(), list(folder.answers().values())
    if not answers:
        raise InputError(f"The exam in {path} has no answers yet.")
    return Side(letter, path, summarise(paper, answers), answers, folder.exchanges())
