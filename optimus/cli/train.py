"""`optimus train`"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from optimus.cli.shared import AsJson, console, print_json, print_table

SHIPPED_STEPS = 46_000

Device = Annotated[str, typer.Option(help="auto, cpu or cuda.")]


def train(
    weights: Annotated[Path, typer.Argument(help="A .safetensors file. If it exists, training goes on from it.")],
    steps: Annotated[int, typer.Option(min=0, help="In all, of 16 frames each. 0 only scores.")] = SHIPPED_STEPS,
    device: Device = "auto",
    frames: Annotated[int, typer.Option(min=1, max=20_000, help="To score on, in each setting.")] = 3000,
    as_json: AsJson = False,
) -> None:
    """Train perception in the embedded world, and score it on styles that it has not seen."""
    from rich.progress import Progress

    from optimus.training import train as training

    with Progress(console=console(stderr=True)) as progress:
        bar = progress.add_task("Gathering frames", total=steps)

        def on_step(step: int, loss: float) -> None:
            progress.update(bar, completed=step, description=f"Loss {loss:.2f}")

        if steps:
            training.train(weights, steps, device, on_step)
        progress.update(bar, completed=steps, description="Scoring")
        report = training.assess(weights, frames)
    if as_json:
        print_json(report)
        return
    for setting, scores in report.items():
        print_scores(setting, scores)


def print_scores(title: str, scores: Mapping[str, Mapping[str, float]]) -> None:
    headings = ["range", *next(iter(scores.values()))]
    print_table(title, headings, [[name, *shares.values()] for name, shares in scores.items()])
