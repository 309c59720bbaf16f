"""`optimus skills`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from optimus.cli.shared import (
    NOT_ACHIEVED,
    AsJson,
    Force,
    Have,
    MemoryPath,
    WorldName,
    console,
    open_memory,
    parse_inventory,
    print_json,
    print_table,
)
from optimus.core.goal import MAX_TICKS
from optimus.recording.progress import outcome, tally

if TYPE_CHECKING:
    from optimus.memory.library import Entry

app = typer.Typer(help="Read, run and share the skills of a memory.", no_args_is_help=True)


@app.command("list")
def list_(memory: MemoryPath = None, as_json: AsJson = False) -> None:
    """List the skills, each with its record."""
    with open_memory(memory, learns=False) as opened:
        _show(opened.skills.entries(), as_json)


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(help="What is wanted, such as 'something to dig gold with'.")],
    count: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many to list.")] = 5,
    memory: MemoryPath = None,
    as_json: AsJson = False,
) -> None:
    """Find the skills that best fit a request."""
    with open_memory(memory, learns=False) as opened:
        _show(list(map(opened.skills.entry, opened.skills.search(" ".join(text), count))), as_json)


@app.command()
def show(name: str, memory: MemoryPath = None, as_json: AsJson = False) -> None:
    """Print a skill's source, what it calls, and the record of each version."""
    from rich.syntax import Syntax

    with open_memory(memory, learns=False) as opened:
        skill, versions = opened.skills.named(name), opened.skills.versions(name)
        callees = [callee.name for callee in opened.skills.callees(skill)]
    if as_json:
        print_json({**asdict(skill), "depends_on": callees, "versions": list(map(_facts, versions))})
        return
    console().print(Syntax(skill.source, "python", background_color="default"), soft_wrap=True)
    console().print(f"Depends on: {', '.join(callees) or 'no other skill'}")
    _show(versions, as_json, "Versions")


@app.command()
def run(
    skill: Annotated[str, typer.Argument(help="A skill's name, or a .py file.")],
    count: Annotated[int, typer.Option(min=1, help="How many of its item to end with.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="Which world to play in.")] = 0,
    world: WorldName = "overworld",
    have: Have = None,
    biome: Annotated[str | None, typer.Option(help="Where to start, such as forest or plains.")] = None,
    max_ticks: Annotated[int, typer.Option(min=1, help="The budget of game time.")] = MAX_TICKS,
    memory: MemoryPath = None,
    as_json: AsJson = False,
) -> None:
    """Play one skill in a new world, with no planning to fall back on. The memory is only read."""
    from optimus.skills.files import read_skill_file, siblings
    from optimus.worlds.catalogue import game_of, make_world

    game = game_of(world)
    options = {"inventory": dict(parse_inventory(have, game))} | ({"biome": biome} if biome else {})
    with open_memory(memory, learns=False) as opened:
        is_file = skill.endswith(".py")
        chosen = read_skill_file(Path(skill)) if is_file else opened.skills.named(skill)
        beside = siblings(Path(skill), chosen) if is_file else []

        from optimus.agent import Agent
        from optimus.cli.watch import watching

        agent = Agent(game, memory=opened)
        agent.check_skill(chosen, beside)
        with make_world(world) as env, watching(console(stderr=True)) as watch:
            episode = agent.run_skill(
                chosen, env, seed, count=count, beside=beside, max_ticks=max_ticks, options=options, listeners=[watch]
            )
    if as_json:
        print_json({"skill": chosen.name, **asdict(episode)})
    else:
        print(f"{outcome(episode)}: {episode.ticks:,} ticks.\nInventory: {tally(episode.inventory)}.")
    if not episode.success:
        raise typer.Exit(NOT_ACHIEVED)


@app.command()
def export(
    directory: Annotated[Path, typer.Argument(help="Where to write a .py file for each skill.")],
    names: Annotated[list[str] | None, typer.Argument(help="Only these, and what they call.")] = None,
    memory: MemoryPath = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write skills as plain Python files."""
    from optimus.skills.files import export_skills

    with open_memory(memory, learns=False) as opened:
        files = export_skills(opened.skills, directory, names or None, force)
    if as_json:
        print_json({"files": list(map(str, files))})
    else:
        print(f"Wrote {len(files)} to {directory}")


@app.command()
def add(
    files: Annotated[list[Path], typer.Argument(help=".py files. What they call is taken from beside them too.")],
    have: Have = None,
    memory: MemoryPath = None,
    as_json: AsJson = False,
) -> None:
    """Add skills to the library. One that would replace another must first do as well on fresh worlds."""
    from optimus.agent import Agent
    from optimus.core.rules import load_game
    from optimus.exploration.keeping import Keeper
    from optimus.skills.files import read_skill_files

    skills, inventory = read_skill_files(files), parse_inventory(have, load_game())
    with open_memory(memory, learns=True) as opened:
        agent = Agent(memory=opened)
        for skill in skills:
            agent.check_skill(skill, skills)
        fates = {skill.name: Keeper(agent, opened.skills).keep(skill, inventory).outcome for skill in skills}
    if as_json:
        print_json({"skills": fates})
    else:
        print_table(f"Skills offered: {len(fates)}", ["Skill", "Outcome"], fates.items())
    if "rejected" in fates.values():
        raise typer.Exit(NOT_ACHIEVED)


def _facts(entry: Entry) -> dict[str, Any]:
    skill, record = entry.skill, asdict(entry)
    del record["skill"]
    return {"name": skill.name, "description": skill.description, "author": skill.author, "goal": skill.goal} | record


def _show(entries: list[Entry], as_json: bool, title: str = "Skills") -> None:
    if as_json:
        print_json({"skills": list(map(_facts, entries))})
        return
    rows = (
        (
            *(entry.skill.name, entry.version, entry.standing, entry.skill.author, f"{entry.successes}/{entry.runs}"),
            "" if entry.mean_ticks is None else f"{entry.mean_ticks:,.0f}",
        )
        for entry in entries
    )
    print_table(f"{title}: {len(entries)}", ["Name", "Version", "Standing", "Author", "Worked", "Mean ticks"], rows)
