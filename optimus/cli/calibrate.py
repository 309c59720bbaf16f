"""`optimus calibrate`"""

import dataclasses
import time
from pathlib import Path
from typing import Annotated

import typer

from optimus.cli.shared import AsJson, WorldName, console, print_json
from optimus.cli.train import Device, print_scores

MOST_FRAMES = 50_000  # 7 GB


def calibrate(
    world: WorldName,
    frames: Annotated[int | None, typer.Option(min=1, max=MOST_FRAMES, help="To gather and train on.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Of training, with 16 frames each.")] = None,
    textures: Annotated[
        Path | None, typer.Option(metavar="PACK", help="Train in the embedded world, in this resource pack or jar.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from the embedded world's weights.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Store them here, and not for play.")] = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Teach perception a game from its own rays, and score it on places that it has not seen."""
    from rich.progress import Progress

    from optimus.training import calibration

    began = time.perf_counter()
    with Progress(console=console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Gathering frames", total=None)

        def on_step(step: int, steps: int) -> None:
            progress.update(bar, completed=step, total=steps, description="Training")
            if not progress.console.is_terminal and 10 * step % steps < 10:
                progress.console.print(f"Step {step:,} of {steps:,}")

        result = calibration.calibrate(
            world,
            frames=frames,
            steps=steps,
            textures=textures,
            fresh=fresh,
            out=out,
            device=device,
            on_step=on_step,
        )
    if as_json:
        paths = {"started_from": str(result.started_from), "weights": result.weights and str(result.weights)}
        print_json(dataclasses.asdict(result) | paths | {"seconds": round(time.perf_counter() - began, 1)})
        return
    for title, scores in (("Before", result.before), ("After", result.after)):
        print_scores(f"{title}, on {result.held_out_frames} frames from other worlds", scores)
    kept = f"That is no better, so {result.started_from} stays in use."
    console().print(f"Stored in {result.weights}." if result.weights else kept, soft_wrap=True)
