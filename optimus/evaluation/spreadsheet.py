"""A report as CSV: a row for each task and group, then the totals."""

import csv
import io
from collections.abc import Iterator

from optimus.evaluation.report import Report, Score
from optimus.evaluation.statistics import Estimate

COLUMNS = ("level", "name", "conditions", "success_rate", "low", "high")
FIGURES = ("episodes", "successes", "deaths", "mean_ticks", "mean_game_seconds")
FORMULA_STARTS = ("=", "+", "-", "@")


def as_csv(report: Report) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow((*COLUMNS, *FIGURES))
    for level, name, rate, score in _rows(report):
        rates = (rate.value, rate.low, rate.high) if rate else (None,) * 3
        figures = (getattr(score, figure) if score else None for figure in FIGURES)
        writer.writerow(map(_cell, (level, name, str(report.conditions), *rates, *figures)))
    return text.getvalue()


def _rows(report: Report) -> Iterator[tuple[str, str, Estimate | None, Score | None]]:
    for level, scores in (("task", report.tasks), ("group", report.groups), ("total", {report.suite: report.total})):
        for name, score in scores.items():
            yield level, name, score.success_rate, score
    if report.overall:
        yield "overall", report.suite, report.overall, None


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"  # or a spreadsheet would run it
    return round(value, 4) if isinstance(value, float) else value
