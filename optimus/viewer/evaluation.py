"""The page of one evaluation, or of several side by side."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from optimus.core.errors import InputError
from optimus.core.rules import EMBEDDED_WORLD
from optimus.evaluation.comparison import compare
from optimus.evaluation.config import EvalConfig, format_seeds
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.records import Result
from optimus.evaluation.report import Report
from optimus.viewer.page import Page, render
from optimus.viewer.published import published
from optimus.viewer.story import Beat, story_of

PAPERS_SUITE = "optimus67"


@dataclass(frozen=True)
class Told:
    anchor: str
    result: Result
    story: list[Beat]  # empty if its tape is lost
    command: str | None  # to film it again, which a real game cannot


@dataclass(frozen=True)
class Side:
    letter: str
    path: Path
    config: EvalConfig
    report: Report
    seeds: str
    episodes: dict[str, list[Told]]  # by task, in the suite's order


def evaluation_page(paths: Mapping[str, Path]) -> Page:
    """`paths` are by the letter that stands for each. The others are compared with the first."""
    caveats: list[str] = []
    first, *others = sides = [_side(letter, EvalDirectory(path), caveats) for letter, path in paths.items()]
    comparisons = []
    for other in others:
        try:
            comparisons.append((other, compare(EvalDirectory(first.path), EvalDirectory(other.path))))
        except InputError as error:
            caveats.append(f"{other.letter} cannot be paired with {first.letter}: {error}")
    tasks = defaultdict[str, dict[str, None]](dict)
    for task in (task for side in sides for task in side.config.suite.tasks):
        tasks[task.group][task.name] = None
    reports = [side.report for side in sides]
    counts = {
        "Verdicts": _abreast(report.verdicts for report in reports),
        "The backbone's plans": _abreast(report.plans for report in reports),
        "Tokens": _abreast(report.tokens for report in reports),
        "Errors, which are never scored": _abreast(report.errors for report in reports),
    }
    return render(
        "evaluation",
        caveats,
        sides=sides,
        comparisons=comparisons,
        tasks=tasks,
        failures=_abreast(report.total.failures for report in reports),
        counts=counts,
        is_embedded=all(report.conditions.world == EMBEDDED_WORLD for report in reports),
        paper=published(PAPERS_SUITE) if any(report.suite == PAPERS_SUITE for report in reports) else None,
    )


def _side(letter: str, directory: EvalDirectory, caveats: list[str]) -> Side:
    config, report, faults = directory.config(), directory.report(), []
    replays = config.conditions.world == EMBEDDED_WORLD
    episodes: dict[str, list[Told]] = {task.name: [] for task in config.suite.tasks}
    for result in sorted(directory.results(), key=lambda result: result.seed):
        try:
            story = story_of(directory.tape(result).events)
        except InputError as error:
            story = []
            faults.append(error)
        options = f"--task={result.task}", f"--seed={result.seed}", "--out=replay.mp4"
        command = shlex.join(["optimus", "replay", str(directory.path.resolve()), *options])
        episodes[result.task].append(Told(f"{letter}-{result.world_seed}", result, story, command if replays else None))
    if report.unfinished:
        total = report.unfinished + report.total.episodes
        caveats.append(f"{directory.path} is incomplete: its figures lack {report.unfinished} of {total} episodes.")
    if faults:
        caveats.append(f"The story is missing for {len(faults)} of the episodes. {faults[0]}")
    return Side(letter, directory.path, config, report, format_seeds(config.seeds), episodes)


def _abreast(sides: Iterable[Mapping[str, int]]) -> dict[str, list[int]]:
    """Each side's count of everything that any has, the commonest first."""
    counts = list(map(Counter, sides))
    return {name: [each[name] for each in counts] for name, _ in sum(counts, Counter[str]()).most_common()}
