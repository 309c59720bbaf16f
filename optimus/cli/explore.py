"""`optimus explore`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optimus.cli.shared import (
    INTERRUPTED,
    NOT_ACHIEVED,
    AsJson,
    BackboneName,
    MemoryPath,
    TokenCap,
    Without,
    console,
    print_json,
)
from optimus.recording.progress import clock, spoken

if TYPE_CHECKING:
    from optimus.exploration.records import Iteration, Summary


def explore(
    iterations: Annotated[int, typer.Option(min=1, help="In all. Each is one try at a task.")] = 160,
    seed: Annotated[int, typer.Option(help="Which world to play in.")] = 0,
    out: Annotated[
        Path | None,
        typer.Option(help="Where to record. Name it again to resume.", show_default="a new folder in runs/"),
    ] = None,
    memory: MemoryPath = None,
    backbone: BackboneName = None,
    curriculum: Annotated[str, typer.Option(help="auto (the backbone, if any), frontier, random or person.")] = "auto",
    critic: Annotated[str, typer.Option(help="auto, none or person.")] = "auto",
    teacher: Annotated[str | None, typer.Option(metavar="SUITE", help="A suite whose tasks a teacher sets.")] = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Pursue only this, until it is done. Repeat for more.")
    ] = None,
    biome: Annotated[str | None, typer.Option(help="Where to start, such as forest or plains.")] = None,
    max_ticks: Annotated[int, typer.Option(help="The budget of each iteration.")] = 12_000,
    without: Without = None,
    token_cap: TokenCap = None,
    as_json: AsJson = False,
) -> None:
    """Play with no given goal, and grow the skills, the experience and the graph."""
    from optimus.core.files import fresh_directory
    from optimus.core.validation import validated
    from optimus.evaluation.suite_file import load_suite
    from optimus.exploration.config import ExploreConfig
    from optimus.memory.places import default_directory

    lessons = [each.goal for each in load_suite(teacher).tasks] if teacher else []
    setting = {"seed": seed, "biome": biome, "max_ticks": max_ticks, "memory": memory or default_directory()}
    makeup = {"backbone": backbone, "without": without or (), "token_cap": token_cap}
    staff = {"curriculum": curriculum, "critic": critic, "teacher": lessons, "tasks": task or ()}
    config = validated(ExploreConfig, setting | makeup | staff)

    from optimus.cli.person import Person
    from optimus.cli.watch import noting_compilation
    from optimus.exploration import run
    from optimus.exploration.directory import ExploreDirectory

    directory, errors = ExploreDirectory(out or fresh_directory()), console(stderr=True)
    person = Person(errors, has_backbone=backbone is not None)
    try:
        with noting_compilation(errors):
            summary = run.explore(
                config,
                directory,
                iterations,
                curriculum=person if curriculum == "person" else None,
                critic=person if critic == "person" else None,
                report=lambda iteration: errors.print(_line(iteration), soft_wrap=True),
            )
    except KeyboardInterrupt:
        errors.print(f"Stopped. The same command with --out {directory.path} goes on from here.", soft_wrap=True)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print_json({**summary.model_dump(), "directory": str(directory.path)})
    else:
        print(_account(summary, directory.path))
    if {" ".join(text.split()) for text in config.tasks} - set(summary.completed):
        raise typer.Exit(NOT_ACHIEVED)


def _line(iteration: Iteration) -> str:
    outcome = "done" if iteration.success else (iteration.error or iteration.critique or "not done").partition("\n")[0]
    found = f" Found {', '.join(map(spoken, iteration.found))}." if iteration.found else ""
    task = iteration.task.text + f" (try {iteration.round})" * (iteration.round > 1)
    return f"{iteration.number:>4} {clock(iteration.ticks):>5}  {task}: {outcome.rstrip('.')}.{found}"


def _account(summary: Summary, directory: Path) -> str:
    tiers = ", ".join(f"{tier} at {number}" for tier, number in summary.tiers.items()) or "none"
    return (
        f"{summary.iterations} iterations: {len(summary.items)} items found, {len(summary.skills)} skills added, "
        f"{summary.distance:,.0f} blocks walked in {clock(summary.ticks)} of game time.\n"
        f"First tools: {tiers}.\nRecorded in {directory}"
    )
