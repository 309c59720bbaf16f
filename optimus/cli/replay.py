"""`optimus replay`"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optimus.cli.shared import NOT_ACHIEVED, AsJson, Force, complain, console, print_json
from optimus.core.errors import InputError
from optimus.recording.progress import outcome

if TYPE_CHECKING:
    from optimus.evaluation.replay import Replay

SIDES = range(16, 4097, 2)  # H.264 needs them even


def replay(
    directory: Annotated[Path, typer.Argument(help="A directory written by 'optimus run' or 'optimus eval'.")],
    task: Annotated[str | None, typer.Option(help="Which task of an evaluation.")] = None,
    seed: Annotated[int | None, typer.Option(help="Which seed of an evaluation.")] = None,
    out: Annotated[Path | None, typer.Option(help="An MP4 file to write.", show_default="only verify")] = None,
    size: Annotated[str, typer.Option(metavar="WIDTHxHEIGHT", help="Of the video.")] = "640x360",
    speed: Annotated[int, typer.Option(min=1, help="How many times faster than life it plays.")] = 3,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Play a recorded episode again from its seed and actions, check the outcome, and film it."""
    from optimus.evaluation.replay import DivergedError

    recording, shape = _recording(directory, task, seed), _parse_size(size)
    if out and out.is_dir():
        raise InputError(f"{out} is a directory. Name the video's file, as in --out replay.mp4.")
    if out and out.exists() and not force:
        raise InputError(f"{out} exists. Pass --force to replace it.")
    try:
        with console(stderr=True).status(f"Replaying {recording.episode.ticks:,} ticks"):
            episode = recording.film(out, shape, speed) if out else recording.verify()
    except DivergedError as error:
        complain(error)
        if as_json:
            print_json({"verified": False, "error": str(error)})
        raise typer.Exit(NOT_ACHIEVED) from None
    if as_json:
        facts = {name: getattr(episode, name) for name in ("item", "success", "ticks", "ending")}
        print_json({"verified": True, **facts, "video": out and str(out)})
    else:
        print(f"{outcome(episode)}: {episode.ticks:,} ticks, exactly as recorded.")
        if out:
            print(f"Filmed in {out}")


def _recording(directory: Path, task: str | None, seed: int | None) -> Replay:
    from optimus.core.directory import kinds_in
    from optimus.evaluation.directory import EvalDirectory
    from optimus.evaluation.replay import Replay
    from optimus.recording.directory import RunDirectory

    if EvalDirectory.KIND in kinds_in(directory):
        if task is None or seed is None:
            raise InputError(f"{directory} holds an evaluation. Choose an episode with --task and --seed.")
        return Replay.of_episode(EvalDirectory(directory), task, seed)
    if task is not None or seed is not None:
        raise InputError(f"--task and --seed choose an episode of an evaluation, and {directory} holds none.")
    return Replay.of_run(RunDirectory(directory))


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", text.strip(), re.ASCII)
    if not match or any(int(side) not in SIDES for side in match.groups()):
        raise InputError(f"--size takes two even numbers from {SIDES[0]} to {SIDES[-1]}, as in 1280x720, not {text!r}.")
    return int(match[2]), int(match[1])
