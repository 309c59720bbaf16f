"""`optimus run`"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from optimus.cli.shared import (
    INTERRUPTED,
    NOT_ACHIEVED,
    AsJson,
    BackboneName,
    MemoryPath,
    Repair,
    TokenCap,
    Without,
    WorldName,
    console,
    print_json,
)
from optimus.core.events import Acted, Episode, Event, Listener
from optimus.recording.progress import Progress, outcome, tally


def run(
    task: Annotated[list[str], typer.Argument(help="Such as 'craft an iron pickaxe' or '3 torches'.")],
    seed: Annotated[int, typer.Option(help="Which world to play in.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Where to record.", show_default="a new folder in runs/")] = None,
    world: WorldName = "overworld",
    biome: Annotated[str | None, typer.Option(help="Where to start, such as forest or plains.")] = None,
    max_ticks: Annotated[int | None, typer.Option(help="The budget, at 20 a second.", show_default="36,000")] = None,
    video: Annotated[bool, typer.Option(help="Whether to film the episode.")] = True,
    memory: MemoryPath = None,
    learn: Annotated[bool, typer.Option(help="Whether the episode is added to the memory.")] = True,
    backbone: BackboneName = None,
    without: Without = None,
    repair: Repair = True,
    token_cap: TokenCap = None,
    as_json: AsJson = False,
) -> None:
    """Play one episode from pixels, record it, and learn from it."""
    from optimus.core.validation import validated
    from optimus.memory.places import default_directory
    from optimus.recording.config import RunConfig
    from optimus.recording.directory import RunDirectory

    choices = {"seed": seed, "world": world, "biome": biome, "video": video}
    choices |= {} if max_ticks is None else {"max_ticks": max_ticks}
    makeup = {"backbone": backbone, "without": without or (), "repair": repair, "token_cap": token_cap}
    learning = {"memory": memory or default_directory(), "learn": learn}
    config = validated(RunConfig, {"task": " ".join(task), **choices, **makeup, **learning})
    directory = RunDirectory(out) if out else RunDirectory.fresh()
    # Before torch and numba take their seconds to load.
    config.check_task()
    directory.check_unused()

    from optimus.cli.watch import watching
    from optimus.recording.run import record_run

    progress = Progress()
    try:
        with watching(console(stderr=True)) as watch, _stopping_between_actions() as stop:
            episode = record_run(config, directory, [progress, watch, stop])
    except KeyboardInterrupt:
        if progress.episode:
            _report(progress.episode, directory.path, as_json)
        raise typer.Exit(INTERRUPTED) from None
    _report(episode, directory.path, as_json)
    if not episode.success:
        raise typer.Exit(NOT_ACHIEVED)


def _report(episode: Episode, directory: Path, as_json: bool) -> None:
    if as_json:
        print_json({**asdict(replace(episode, inventory=dict(episode.inventory))), "directory": str(directory)})
    else:
        print(f"{outcome(episode)}: {episode.ticks:,} ticks, played in {episode.seconds:.1f} s.")
        print(f"Inventory: {tally(episode.inventory)}.")
        print(f"Recorded in {directory}")


@contextmanager
def _stopping_between_actions() -> Iterator[Listener]:
    """Once play is under way, hold the first Ctrl-C until an action is logged, so that the log matches the world."""
    playing = pending = False

    def on_signal(*_: object) -> None:
        nonlocal pending
        if pending or not playing:
            raise KeyboardInterrupt
        pending = True

    def on_event(event: Event) -> None:
        nonlocal playing
        if isinstance(event, Acted):
            playing = True
            if pending:
                raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, on_signal)
    try:
        yield on_event
    finally:
        signal.signal(signal.SIGINT, usual)
