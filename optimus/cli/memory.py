"""`optimus memory`"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from optimus.cli.shared import AsJson, Force, MemoryPath, console, open_memory, print_json, print_table
from optimus.core.errors import InputError

if TYPE_CHECKING:
    from optimus.memory.authors import Salvage
    from optimus.memory.memory import Memory, Stats

app = typer.Typer(help="Look into a memory, and move it about.", no_args_is_help=True)

TOTALS = "clips", "plans", "evidence", "skills"


@app.command()
def stats(memory: MemoryPath = None, as_json: AsJson = False) -> None:
    """Count what a memory holds."""
    with open_memory(memory, learns=False) as opened:
        _show(opened.stats(), as_json)


@app.command()
def search(
    text: Annotated[list[str] | None, typer.Argument(help="What to look for, such as 'swimming in the sea'.")] = None,
    image: Annotated[Path | None, typer.Option(help="Look for clips like this picture instead.")] = None,
    count: Annotated[int, typer.Option(min=1, help="How many to list.")] = 10,
    memory: MemoryPath = None,
    as_json: AsJson = False,
) -> None:
    """Find the clips that look most like a text or a picture."""
    from optimus.memory.pictures import read_picture

    words = " ".join(text or ()).strip()
    if bool(words) == bool(image):
        raise InputError("Give either a text or --image FILE to search by.")
    query = read_picture(image) if image else words
    with open_memory(memory, learns=False) as opened:
        found = [_describe(opened, *hit) for hit in opened.search(query, count)]
    if as_json:
        print_json({"matches": found})
        return
    columns = "id", "cosine", "sub_goal", "verdict", "predicament", "surroundings"
    headings = [column.replace("_", "-").capitalize() for column in columns]
    print_table(f"Clips found: {len(found)}", headings, ([match[name] or "" for name in columns] for match in found))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="The SQLite file to write.")],
    keyframes: Annotated[bool, typer.Option("--keyframes", help="Keep only four frames of each clip.")] = False,
    quality: Annotated[int | None, typer.Option(help="Compress frames again, from 1 to 100. They have 70.")] = None,
    memory: MemoryPath = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a memory to one file."""
    if file.exists() and not force:
        raise InputError(f"{file} exists. Pass --force to replace it.")
    with open_memory(memory, learns=False) as opened:
        opened.export(file, keyframes_only=keyframes, quality=quality)
    with open_memory(file, learns=False) as exported:
        _show(exported.stats(), as_json, file=str(file))


@app.command("import")
def import_(
    source: Annotated[Path, typer.Argument(help="An export, another memory, or a memory folder of Optimus-1.")],
    memory: MemoryPath = None,
    as_json: AsJson = False,
) -> None:
    """Add to a memory. Importing the same thing again changes nothing."""
    from optimus.core.rules import load_game
    from optimus.memory.authors import GAME, AuthorsFolder
    from optimus.planner.task import parse_task

    folder = AuthorsFolder(source, lambda words: parse_task(words, load_game(GAME)))
    ours = None if folder.exists() else open_memory(source, learns=False)
    with open_memory(memory, learns=True) as opened:
        before = opened.stats()
        if ours:
            with ours:
                opened.absorb(ours)
        files = [] if ours else [_tell(salvage) for salvage in folder.teach(opened)]
        after = opened.stats()
    added = {name: getattr(after, name) - getattr(before, name) for name in TOTALS}
    if not as_json:
        print(f"Added {_counts(added)}.")
    _show(after, as_json, added=added, files=list(map(asdict, files)))


@app.command()
def configure(
    clip_model: Annotated[str | None, typer.Option(help="hf-hub:OWNER/NAME, ARCHITECTURE/TAG or a folder.")] = None,
    max_mb: Annotated[int | None, typer.Option(min=1, help="The size to stay within, by dropping clips.")] = None,
    memory: MemoryPath = None,
    as_json: AsJson = False,
) -> None:
    """Change the CLIP model, which embeds every clip again, or the size limit."""
    with open_memory(memory, learns=True, clip_model=clip_model, max_mb=max_mb) as opened:
        _show(opened.stats(), as_json)


def _show(figures: Stats, as_json: bool, **more: object) -> None:
    if as_json:
        print_json({**asdict(figures), **more})
        return
    print(f"Memory {figures.name}: {_counts({name: getattr(figures, name) for name in TOTALS})}.")
    print(f"{figures.bytes / 1e6:,.1f} of {figures.max_mb:,} MB, embedded by {figures.clip_model}.")
    print_table(f"Verdicts: {_counts(figures.verdicts)}.", ("Sub-goal", "Clips"), figures.sub_goals.items())


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _describe(memory: Memory, id: int, cosine: float) -> dict[str, Any]:
    case = memory.case(id)
    facts = {name: getattr(case.clip, name) for name in ("sub_goal", "task", "surroundings", "inventory", "plan")}
    return {"id": id, "cosine": round(cosine, 3), **asdict(case.opinion), "achieved": case.achieved, **facts}


def _tell(salvage: Salvage) -> Salvage:
    taken = _counts({"plans": salvage.plans, "clips": salvage.clips})
    lines = f"{salvage.file}{' (truncated)' * salvage.truncated}: {taken}", *salvage.skipped
    console(stderr=True).print("\n  skipped ".join(lines), soft_wrap=True)
    return salvage
