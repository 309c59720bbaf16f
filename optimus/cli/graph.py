"""`optimus graph`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optimus.cli.shared import AsJson, Force, GameName, Have, parse_inventory, print_json, print_table, write_file
from optimus.core.errors import InputError
from optimus.core.rules import DEFAULT_GAME, load_game
from optimus.memory.ways import Way
from optimus.planner.task import parse_item

if TYPE_CHECKING:
    from optimus.memory.graph import KnowledgeGraph

app = typer.Typer(help="Look things up in the knowledge graph.", no_args_is_help=True)

ItemName = Annotated[str, typer.Argument(metavar="ITEM", help="Such as iron_ingot or 'iron ingot'.")]


@app.command()
def uses(name: ItemName, game_name: GameName = DEFAULT_GAME, as_json: AsJson = False) -> None:
    """What needs an item: as ingredient, tool, station or fuel."""
    from optimus.memory.export import describe

    item, graph = parse_item(name, load_game(game_name)), _graph(game_name)
    roles = graph.uses(item)
    if as_json:
        print_json({"item": item, "uses": [{"role": role, **describe(way)} for way, role in roles.items()]})
    else:
        rows = sorted((role, _yield(way), _origin(way, item)) for way, role in roles.items())
        print_table(f"Uses of {item}: {len(rows) or 'none'}", ("As", "To", "From"), rows)


@app.command()
def sources(name: ItemName, game_name: GameName = DEFAULT_GAME, as_json: AsJson = False) -> None:
    """Where an item comes from."""
    from optimus.memory.export import describe

    item, graph = parse_item(name, load_game(game_name)), _graph(game_name)
    ways, tier = graph.sources(item), graph.tiers.get(item)
    if as_json:
        print_json({"item": item, "tier": tier, "sources": [describe(way) for way in ways]})
    else:
        title = f"Sources of {item} ({'out of reach' if tier is None else f'tier {tier}'}): {len(ways) or 'none'}"
        print_table(title, ("Way", "From", "With"), [(_yield(way), _origin(way), _means(way)) for way in ways])


@app.command()
def craftable(have: Have = None, game_name: GameName = DEFAULT_GAME, as_json: AsJson = False) -> None:
    """What one craft or smelt step could make from an inventory."""
    most = _graph(game_name).craftable(parse_inventory(have, load_game(game_name)))
    if as_json:
        print_json({"craftable": most})
    else:
        print_table(f"Craftable now: {len(most) or 'nothing'}", ("Item", "At most"), sorted(most.items()))


@app.command()
def draw(
    name: ItemName,
    out: Annotated[Path | None, typer.Option(help="An .svg file. Without it, the tiers are printed.")] = None,
    force: Force = False,
    game_name: GameName = DEFAULT_GAME,
    as_json: AsJson = False,
) -> None:
    """The part of the graph that leads to an item."""
    import networkx as nx

    from optimus.memory.drawing import subgraph, to_svg
    from optimus.planner.planner import Planner

    item, graph = parse_item(name, load_game(game_name)), _graph(game_name)
    drawn = subgraph(graph, Planner(graph).route(item))
    drawn.add_node(item)
    tiers = list(nx.topological_generations(drawn))
    if out:
        _require_suffix(out, [".svg"])
        write_file(out, to_svg(drawn), force=force)
    if as_json:
        edges = [{"from": needed, "to": product, **edge} for needed, product, edge in drawn.edges(data=True)]
        print_json({"item": item, "tiers": tiers, "edges": edges, "path": out and str(out)})
    elif out:
        print(f"Wrote {out}")
    else:
        rows = [
            (tier, drawn.nodes[node].get("way", "out of reach"), node, ", ".join(drawn.predecessors(node)))
            for tier, nodes in enumerate(tiers)
            for node in nodes
        ]
        print_table(f"What leads to {item}", ("Tier", "Way", "Item", "Needs"), rows)


@app.command()
def export(
    out: Annotated[Path, typer.Argument(help="A .graphml or .json file.")],
    force: Force = False,
    game_name: GameName = DEFAULT_GAME,
    as_json: AsJson = False,
) -> None:
    """Write the whole graph as GraphML or node-link JSON."""
    from optimus.memory.export import to_graphml, to_json

    formats = {".graphml": to_graphml, ".json": to_json}
    _require_suffix(out, list(formats))
    graph = _graph(game_name)
    write_file(out, formats[out.suffix.lower()](graph), force=force)
    if as_json:
        print_json({"path": str(out), "items": len(graph.items), "ways": len(graph.ways)})
    else:
        print(f"Wrote {len(graph.items)} items and {len(graph.ways)} ways to {out}")


def _graph(game_name: str) -> KnowledgeGraph:
    from optimus.memory.graph import KnowledgeGraph

    return KnowledgeGraph.of(load_game(game_name))


def _require_suffix(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The file name must end in {' or '.join(suffixes)}, and {path} does not.")


def _yield(way: Way) -> str:
    return f"{way.action} {way.count:g} {way.item}"


def _origin(way: Way, preferred: str = "") -> str:
    if way.source:
        return way.source if way.height is None else f"{way.source} at height {way.height}"
    return ", ".join(f"{each.count} {_one_of(each.items, preferred)}" for each in way.ingredients)


def _means(way: Way) -> str:
    tools = [] if None in way.ticks else sorted(filter(None, way.ticks), key=lambda tool: -way.ticks[tool])
    return ", ".join(filter(None, [" or ".join(tools), way.station, "fuel" if way.heat else None]))


def _one_of(items: Sequence[str], preferred: str) -> str:
    if len(items) <= 2:
        return " or ".join(items)
    return f"{preferred if preferred in items else items[0]} or the like"
