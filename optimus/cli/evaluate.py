"""`optimus eval`, `optimus report` and `optimus compare`"""

import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from optimus.cli.exam import EXAMS, examine
from optimus.cli.shared import (
    INTERRUPTED,
    AsJson,
    BackboneName,
    Repair,
    TokenCap,
    Without,
    WorldName,
    console,
    print_json,
)
from optimus.core.errors import InputError, ServiceError

if TYPE_CHECKING:
    from optimus.evaluation.cluster import RayWorkers
    from optimus.evaluation.local import LocalWorkers
    from optimus.evaluation.report import Report

Results = Annotated[Path, typer.Argument(help="A directory written by 'optimus eval'.")]
ByTask = Annotated[bool, typer.Option("--by-task", help="Add a row for each task to the table.")]


def evaluate(
    out: Annotated[Path, typer.Option(help="Where results go. The same command on it again resumes.")],
    suite: Annotated[str, typer.Option(help="A built-in suite, or a TOML file.")] = "optimus67",
    world: WorldName = "overworld",
    group: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this group. Repeat for more.")] = None,
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this task. Repeat for more.")] = None,
    seeds: Annotated[str, typer.Option(help="Such as 7, 0-4 or 0-4,10. Each is one pass of the suite.")] = "0",
    workers: Annotated[int | None, typer.Option(min=1, help="Episodes at once.", show_default="one a core")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Ray cluster: HOST:PORT or auto.")] = None,
    assist: Annotated[str | None, typer.Option(metavar="ore", help="Plant ore underfoot, as Optimus-1 does.")] = None,
    biome: Annotated[str | None, typer.Option(help="Start here, or in 'any', whatever the suite says.")] = None,
    true_labels: Annotated[bool, typer.Option("--true-labels", help="A diagnostic: bypass perception.")] = False,
    agent: Annotated[str, typer.Option(metavar="MODULE:NAME", help="What to call for an agent.")] = "optimus:Agent",
    memory: Annotated[Path | None, typer.Option(help="A memory or an export.", show_default="the starter")] = None,
    learn: Annotated[bool, typer.Option("--learn", help="Add each pass to the memory before the next.")] = False,
    backbone: BackboneName = None,
    without: Without = None,
    repair: Repair = True,
    token_cap: TokenCap = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Questions a group, in planning or reflection.")] = None,
    by_task: ByTask = False,
    as_json: AsJson = False,
) -> None:
    """Play a suite of tasks on many seeds, and report success with intervals."""
    from optimus.cli.meter import metering
    from optimus.core.validation import validated
    from optimus.evaluation import runner
    from optimus.evaluation.config import Conditions, EvalConfig, parse_seeds
    from optimus.evaluation.directory import ERRORS, EvalDirectory
    from optimus.evaluation.suite_file import load_suite
    from optimus.memory.memory import Memory

    makeup: dict[str, Any] = {"backbone": backbone, "without": without or (), "repair": repair}
    play = {"world": world, "assist": assist, "biome": biome, "true_labels": true_labels}
    play |= {"agent": agent, "learn": learn}
    conditions = validated(Conditions, makeup | play)
    if suite in EXAMS:
        if needless := [*conditions.model_dump(include=set(play), exclude_defaults=True), *["ray"] * bool(ray)]:
            raise InputError(f"The suite {suite} plays no episode, so it takes no --{needless[0].replace('_', '-')}.")
        subset = {"groups": group or (), "tasks": task or (), "seeds": parse_seeds(seeds), "limit": limit}
        examine({"suite": suite} | makeup | subset, out, memory, token_cap, as_json)
        return
    if limit:
        raise InputError(f"--limit is for the suites {' and '.join(EXAMS)}. Choose tasks with --group or --task.")
    chosen = load_suite(suite, world).select(group or (), task or ())
    config = EvalConfig(suite=chosen, seeds=parse_seeds(seeds), conditions=conditions, token_cap=token_cap)
    conditions.check()  # before a new memory is made
    try:
        with (
            redirect_stdout(sys.stderr),  # Ray announces a dead node on stdout, which is for the report alone
            _executor(ray, workers) as executor,
            Memory.open(memory, learns=learn) if memory else Memory.starter() as opened,
            metering(console(stderr=True)) as meter,
        ):
            figures = runner.evaluate(config, EvalDirectory(out), executor, meter, opened)
    except KeyboardInterrupt:
        console(stderr=True).print("Interrupted. The same command again resumes.")
        raise typer.Exit(INTERRUPTED) from None
    _show(figures, by_task, as_json)
    if figures.unfinished:
        advice = f"{out / ERRORS} has the details, and the same command again retries them."
        lack = f"Episodes that broke down {runner.ATTEMPTS} times{', or wait on those that did' * learn}"
        raise ServiceError(f"{lack}: {figures.unfinished}. {advice}")


def report(directory: Results, by_task: ByTask = False, as_json: AsJson = False) -> None:
    """Print the figures of an evaluation, finished or not, without playing."""
    from optimus.evaluation.directory import EvalDirectory

    _refuse_exams(directory)
    _show(EvalDirectory(directory).report(), by_task, as_json)


def compare(first: Results, second: Results, by_task: ByTask = False, as_json: AsJson = False) -> None:
    """Compare two evaluations, paired by episode."""
    from optimus.cli.scores import print_comparison
    from optimus.evaluation import comparison
    from optimus.evaluation.directory import EvalDirectory

    _refuse_exams(first, second)
    figures = comparison.compare(EvalDirectory(first), EvalDirectory(second))
    if as_json:
        print_json(figures.model_dump())
    else:
        print_comparison(figures, (first, second), by_task)


def _refuse_exams(*directories: Path) -> None:
    from optimus.core.directory import kinds_in

    if any("exam" in kinds_in(directory) for directory in directories):
        raise InputError(f"An exam has no episodes. See it with: optimus view {shlex.join(map(str, directories))}")


def _executor(ray: str | None, workers: int | None) -> LocalWorkers | RayWorkers:
    if ray is None:
        from optimus.evaluation.local import LocalWorkers

        return LocalWorkers(workers)
    try:
        from optimus.evaluation.cluster import RayWorkers
    except ImportError as error:
        raise InputError(f"--ray needs the extra 'ray' ({error}). In the clone: pip install -e '.[ray]'") from None
    return RayWorkers(ray, workers)


def _show(figures: Report, by_task: bool, as_json: bool) -> None:
    from optimus.cli.scores import print_report

    if as_json:
        print_json(figures.model_dump())
    else:
        print_report(figures, by_task)
