"""Options and output that the verbs have in common."""

import json
import re
import signal
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from optimus.core.ablation import ABLATIONS
from optimus.core.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

    from optimus.core.game import Game
    from optimus.memory.memory import Memory

NOT_ACHIEVED = 1
BAD_INPUT = 2
SERVICE_FAILED = 3
INTERRUPTED = 128 + signal.SIGINT

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
GameName = Annotated[str, typer.Option("--game", metavar="GAME", help="1.16.5, 1.11.2 or luanti.")]
WorldName = Annotated[str, typer.Option("--world", help="overworld, luanti or minedojo.")]
Have = Annotated[list[str] | None, typer.Option(metavar="ITEM=N", help="Something already held. Repeat for more.")]
MemoryPath = Annotated[Path | None, typer.Option("--memory", metavar="DIR", help="A memory.", show_default="your own")]
BackboneName = Annotated[str | None, typer.Option("--backbone", help="A model: openai/MODEL or hf/OWNER/NAME.")]
Without = Annotated[
    list[str] | None, typer.Option(metavar="PART", help=f"Leave out one of {', '.join(ABLATIONS)}. Repeat for more.")
]
Repair = Annotated[bool, typer.Option(help="Whether the graph mends a backbone's faulty plan.")]
TokenCap = Annotated[int | None, typer.Option(min=0, help="The most tokens that a served model may use in 24 hours.")]


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, so that brackets in user input are never read as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def complain(error: Exception) -> None:
    console(stderr=True).print(str(error), style="red", soft_wrap=True)


def print_json(report: Mapping[str, Any]) -> None:
    print(json.dumps(report))


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    console().print(title, style="bold", soft_wrap=True)
    if table.row_count:
        console().print(table)


def open_memory(path: Path | None, **options: Any) -> Memory:
    from optimus.memory.memory import Memory
    from optimus.memory.places import default_directory

    return Memory.open(path or default_directory(), **options)


def parse_inventory(entries: Iterable[str] | None, game: Game) -> Counter[str]:
    from optimus.planner.task import parse_item

    inventory: Counter[str] = Counter()
    for entry in entries or ():
        if not (match := re.fullmatch(r"([^=]+)(?:=\s*(\d{1,9}))?", entry, re.ASCII)):
            raise InputError(f"--have takes ITEM=N with a whole number under a billion, as in stick=4, not {entry!r}.")
        inventory[parse_item(match[1], game)] += int(match[2] or 1)
    return inventory


def write_file(path: Path, text: str, *, force: bool) -> None:
    from optimus.core.files import explaining, write_whole

    if path.exists() and not force:
        raise InputError(f"{path} exists. Pass --force to replace it.")
    with explaining(f"Cannot write {path}"):
        write_whole(path, text.encode())
