"""From questions to answers, and from answers to figures."""

import time
from collections.abc import Iterable, Sequence

from optimus.core.events import Consulted, Event
from optimus.core.validation import Frozen
from optimus.evaluation.exams.paper import Answer, Paper, Question
from optimus.evaluation.grouping import grouped
from optimus.evaluation.statistics import Estimate, mean_of, wilson


class Rate(Frozen):
    count: int
    of: int
    share: Estimate


class ExamReport(Frozen):
    paper: Paper
    memory: str | None  # its fingerprint
    measure: str
    score: Estimate
    groups: dict[str, Rate]
    rates: dict[str, Rate]
    prompt_tokens: int
    reply_tokens: int
    seconds: float


def answer(question: Question) -> tuple[Answer, list[Event]]:
    events: list[Event] = []
    began = time.perf_counter()
    marks = question.ask(events.append)
    exchanges = [event for event in events if isinstance(event, Consulted)]
    return Answer(
        **dict(marks),
        question=question.name,
        group=question.group,
        prompt_tokens=sum(exchange.prompt_tokens for exchange in exchanges),
        reply_tokens=sum(exchange.reply_tokens for exchange in exchanges),
        seconds=round(time.perf_counter() - began, 3),
    ), events


def summarise(paper: Paper, answers: Sequence[Answer], memory: str | None = None) -> ExamReport:
    groups = _rates((each.group, each.correct) for each in answers)
    if paper.suite == "reflection":
        measure, score = "balanced accuracy", mean_of([rate.share for rate in groups.values()])
    else:
        measure, score = "valid without repair", wilson(sum(each.correct for each in answers), len(answers))
    return ExamReport(
        paper=paper,
        memory=memory,
        measure=measure,
        score=score,
        groups=groups,
        rates=_rates(check for each in answers for check in each.checks.items()),
        prompt_tokens=sum(each.prompt_tokens for each in answers),
        reply_tokens=sum(each.reply_tokens for each in answers),
        seconds=round(sum(each.seconds for each in answers), 3),
    )


def _rates(outcomes: Iterable[tuple[str, bool]]) -> dict[str, Rate]:
    by_name = grouped(outcomes, lambda outcome: outcome[0])
    return {name: _rate(sum(passed for _, passed in each), len(each)) for name, each in by_name.items()}


def _rate(count: int, of: int) -> Rate:
    return Rate(count=count, of=of, share=wilson(count, of))
