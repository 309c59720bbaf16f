"""`optimus view`"""

import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optimus.cli.shared import AsJson, console, open_memory, print_json
from optimus.core.errors import InputError
from optimus.core.rules import DEFAULT_GAME, load_game

if TYPE_CHECKING:
    from optimus.viewer.page import Page


def view(
    directories: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="A run, or evaluations or explorations to set side by side."),
    ] = None,
    graph: Annotated[bool, typer.Option("--graph", help="Show the recipe graph instead.")] = False,
    out: Annotated[Path | None, typer.Option(help="The HTML file.", show_default="view.html in the directory")] = None,
    opens: Annotated[bool, typer.Option("--open/--no-open", help="Whether to open it in the browser.")] = True,
    memory: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the memory is now.", show_default="the one that was used, or your own"),
    ] = None,
    game: Annotated[str | None, typer.Option(help="Whose graph.", show_default=DEFAULT_GAME)] = None,
    as_json: AsJson = False,
) -> None:
    """See what the agent did, in one HTML file that needs no network."""
    if bool(directories) == graph:
        raise InputError("Name a directory to view, or pass --graph, but not both.")
    if game and not graph:
        raise InputError("--game goes with --graph.")
    with console(stderr=True).status("Making the report"):
        page = _page(directories, memory) if directories else _graph_page(game or DEFAULT_GAME, memory)
    page.save(path := out or _usual_file(directories))
    for caveat in page.caveats:
        console(stderr=True).print(caveat, style="yellow", soft_wrap=True)
    opened = opens and webbrowser.open(path.resolve().as_uri())
    if as_json:
        print_json({"kind": page.kind, "path": str(path), "opened": opened, "caveats": page.caveats})
    else:
        print(f"Wrote {path}" + (", but found no browser to open it in" if opens and not opened else ""))


def _usual_file(directories: list[Path] | None) -> Path:
    if not directories:
        return Path("graph.html")
    return directories[0] / ("comparison.html" if directories[1:] else "view.html")


def _page(directories: list[Path], memory: Path | None) -> Page:
    from optimus.viewer.pages import page_of

    return page_of(directories, memory)


def _graph_page(game: str, memory: Path | None) -> Page:
    from optimus.viewer.graph import graph_page

    with open_memory(memory, learns=False) as opened:
        return graph_page(load_game(game), opened)
