"""`optimus train`"""

from pathlib import Path
from typing import Annotated

import typer

from optimus.cli.shared import AsJson, console, print_json, print_table
from optimus.core.errors import InputError

SHIPPED_STEPS = 46_000


def train(
    weights: Annotated[Path, typer.Argument(help="A .safetensors file. If it exists, training goes on from it.")],
    steps: Annotated[int, typer.Option(min=0, help="In all, of 16 frames each. 0 only scores.")] = SHIPPED_STEPS,
    device: Annotated[str, typer.Option(help="auto, cpu or cuda.")] = "auto",
    frames: Annotated[int, typer.Option(min=1, max=20_000, help="To score on, in each setting.")] = 3000,
    as_json: AsJson = False,
) -> None:
    """Train perception in the embedded world, and score it on styles that it has not seen."""
    from rich.progress import Progress

    from optimus.training import train as training

    with Progress(console=console(stderr=True)) as progress:
        bar = progress.add_task("Gathering frames", total=steps)
        try:
            if steps:
                training.train(
                    weights,
                    steps,
                    device,
                    lambda step, loss: progress.update(bar, completed=step, description=f"Loss {loss:.2f}"),
                )
        except OSError as error:
            raise InputError(f"Cannot write {weights}: {error.strerror}.") from None
        progress.update(bar, completed=steps, description="Scoring")
        report = training.assess(weights, frames)
    if as_json:
        print_json(report)
        return
    for setting, ranges in report.items():
        headings = next(iter(ranges.values())).keys()
        print_table(setting, ["range", *headings], [[name, *shares.values()] for name, shares in ranges.items()])
