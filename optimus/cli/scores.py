"""Reports and comparisons as tables."""

from collections.abc import Mapping
from pathlib import Path

from optimus.cli.shared import console, print_table
from optimus.evaluation.comparison import Comparison, Contrast
from optimus.evaluation.config import format_seeds
from optimus.evaluation.report import Report, Score
from optimus.evaluation.statistics import Estimate
from optimus.recording.progress import clock

SCORE_HEADINGS = ("Won", "Success % (95%)", "Mean ticks", "Game time", "Deaths")
CONTRAST_HEADINGS = ("Pairs", "Won A, B", "Gain % (95%)", "p", "Ticks A, B", "p")
NOTHING = "-"


def print_report(report: Report, by_task: bool) -> None:
    title = f"{report.suite}, seeds {format_seeds(report.seeds)}, {report.conditions}"
    if by_task:
        print_table(title, ("Task", *SCORE_HEADINGS), (_score_row(*entry) for entry in report.tasks.items()))
        print()
    groups = [*report.groups.items(), ("all", report.total)]
    print_table(title, ("Group", *SCORE_HEADINGS), (_score_row(*entry) for entry in groups))
    if report.overall:
        _say(f"\nOverall, the mean of {', '.join(report.overall_groups)}: {_percent(report.overall)}")
    if report.conditions.learn:
        passes = (_score_row(str(seed), score) for seed, score in report.passes.items())
        print_table("\nPass by pass", ("Seed", *SCORE_HEADINGS), passes)
    if report.not_applicable:
        print_table("\nNot applicable, and in no figure", ("Task", "Why"), report.not_applicable.items())
    _print_counts("Verdicts", "Verdict", report.verdicts)
    _print_counts("The backbone's plans", "Standing", report.plans)
    _print_counts("Tokens", "Kind", report.tokens)
    _print_counts("Lost episodes", "Ending and cause", report.total.failures)
    _print_counts("Errors, which are never scored", "Error", report.errors)
    _say(f"\n{report.ticks:,} ticks in {report.seconds:,.0f} s, with up to {report.peak_memory_mb:,.0f} MB a worker.")
    if report.unfinished:
        total = report.unfinished + report.total.episodes
        _say(f"INCOMPLETE: the figures lack {report.unfinished} of {total} episodes.")


def print_comparison(comparison: Comparison, paths: tuple[Path, Path], by_task: bool) -> None:
    for side, path, conditions, unpaired in zip("AB", paths, comparison.conditions, comparison.unpaired, strict=True):
        _say(f"{side}: {path}, {conditions}" + (f"; unpaired episodes left out: {unpaired}" if unpaired else ""))
    _say(f"What differs: {'; '.join(comparison.differences) or 'nothing'}")
    if by_task:
        print_table("", ("Task", *CONTRAST_HEADINGS), (_contrast_row(*entry) for entry in comparison.tasks.items()))
    groups = [*comparison.groups.items(), ("all", comparison.total)]
    print_table("", ("Group", *CONTRAST_HEADINGS), (_contrast_row(*entry) for entry in groups))
    if comparison.overall_gain:
        _say(f"\nOverall gain: {_percent(comparison.overall_gain, sign='+')}")


def _score_row(name: str, score: Score) -> tuple[object, ...]:
    ticks = score.mean_ticks
    time = (NOTHING, NOTHING) if ticks is None else (f"{ticks:,.0f}", clock(round(ticks)))
    return name, f"{score.successes}/{score.episodes}", _percent(score.success_rate), *time, score.deaths


def _contrast_row(name: str, contrast: Contrast) -> tuple[object, ...]:
    success = "{}, {}".format(*contrast.successes), _percent(contrast.gain, sign="+"), f"{contrast.p_value:.2g}"
    ticks = contrast.mean_ticks
    time = ("{:.0f}, {:.0f}".format(*ticks), f"{contrast.ticks_p_value:.2g}") if ticks else (NOTHING, NOTHING)
    return name, contrast.pairs, *success, *time


def _percent(rate: Estimate | None, sign: str = "") -> str:
    return NOTHING if rate is None else rate.as_percent(sign)


def _print_counts(title: str, heading: str, counts: Mapping[str, int]) -> None:
    if counts:
        print_table(f"\n{title}", ("Count", heading), ((count, name) for name, count in counts.items()))


def _say(text: str) -> None:
    console().print(text, soft_wrap=True)
