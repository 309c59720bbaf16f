"""Sits an exam, or the rest of one. An outage stops it, and the question under way is not scored."""

from collections.abc import Callable
from pathlib import Path

from optimus.backbones.backbone import Backbone
from optimus.backbones.load import load_backbone
from optimus.core.errors import InputError
from optimus.core.experience import VERDICTS
from optimus.evaluation.config import Build
from optimus.evaluation.exams.folder import ExamFolder
from optimus.evaluation.exams.marking import ExamReport, answer, summarise
from optimus.evaluation.exams.paper import Paper, Question, sample
from optimus.evaluation.exams.planning import PlanningExam, planning_trials
from optimus.evaluation.exams.reflection import held_out, reflection_questions
from optimus.memory.memory import Memory
from optimus.reflector.cases import CaseJudge
from optimus.reflector.model import ModelJudge


def sit(
    paper: Paper, out: Path, memory: Path | None, token_cap: int | None, say: Callable[[str], object]
) -> ExamReport:
    """`memory` is read and never written. None is the starter."""
    folder = ExamFolder(out)
    with Memory.open(memory, learns=False) if memory else Memory.starter() as recollection:
        questions = sample(_questions(paper, recollection, token_cap), paper.limit)
        settings = {**paper.model_dump(mode="json"), "memory": recollection.name}
        with folder.claimed(settings | dict(Build.installed())):
            answers = folder.answers()
            for number, question in enumerate(questions, 1):
                if question.name not in answers:
                    given, events = answer(question)
                    folder.add(given, events)
                    answers[question.name] = given
                    say(f"{number}/{len(questions)}  {question.name}: {'right' if given.correct else 'wrong'}")
            report = summarise(paper, [answers[question.name] for question in questions], recollection.name)
            folder.write_report(report)
    return report


def _questions(paper: Paper, memory: Memory, token_cap: int | None) -> list[Question]:
    """Bad input is refused before a model takes its time to load."""
    if "reflection" in paper.without:
        raise InputError(f"The suite {paper.suite} plays nothing, so it cannot be run without reflection.")
    if paper.suite == "planning":
        trials = planning_trials(paper)
        return PlanningExam(paper, _backbone(paper, token_cap), memory).questions(trials)
    if paper.tasks or not set(paper.groups) <= set(VERDICTS):
        raise InputError(f"The suite reflection has no tasks, and its groups are {', '.join(VERDICTS)}.")
    judge = ModelJudge(backbone, memory) if (backbone := _backbone(paper, token_cap)) else CaseJudge()
    questions = reflection_questions(judge, held_out(), memory, paper.without)
    return [question for question in questions if question.group in (paper.groups or VERDICTS)]


def _backbone(paper: Paper, token_cap: int | None) -> Backbone | None:
    return load_backbone(paper.backbone, token_cap=token_cap) if paper.backbone else None
