"""A game's rules and their costs, corrected by what play has shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from statistics import median

from optimus.core.experience import Evidence
from optimus.core.game import Block, Drop, Game, Source
from optimus.memory.recipe_book import RecipeBook
from optimus.memory.ways import Way

TRUST = 3  # a prior weighs as much as so many gathering steps
ENOUGH_FINDS = 12  # before the height at which most were made replaces the prior
BARREN_TICKS = 12_000  # of search at one height without a find, which refutes that height
NEXT_LEVEL = 12
UNKNOWN_TRIP, UNKNOWN_EACH = 100, 20  # for a source that the prior lacks, until measurement scales them
TUNNEL_TICKS = 20  # for a block of rock, to turn a measured search into blocks dug


def blank(game: Game) -> Game:
    """An empty graph: no recipe, no drop and nothing known to occur. Blocks keep their hardness and tools."""
    blocks = {name: replace(block, drops=(), tool_drops={}) for name, block in game.blocks.items()}
    return replace(game, recipes={}, sources={}, animals={}, blocks=blocks)


def recipe_books(game: Game, evidence: Iterable[Evidence]) -> dict[str, RecipeBook]:
    known = (seen for seen in evidence if not seen.source and {seen.item, *seen.inputs} <= game.items.keys())
    return {item: RecipeBook.of(item, game, seen) for item, seen in _grouped(known, lambda seen: seen.item).items()}


def revised(game: Game, evidence: Sequence[Evidence]) -> Game:
    if not evidence:
        return game
    recipes = {item: book.believed for item, book in recipe_books(game, evidence).items()}
    dug = _grouped(
        (seen for seen in evidence if seen.action == "mine" and seen.source in game.blocks),
        lambda seen: seen.source or "",
    )
    return replace(
        game,
        recipes={item: each for item, each in {**game.recipes, **recipes}.items() if each},
        blocks={**game.blocks, **{name: _with_drops(game.blocks[name], seen) for name, seen in dug.items()}},
        sources={**game.sources, **{name: _source(name, game, seen) for name, seen in dug.items()}},
    )


def measured(ways: Sequence[Way], evidence: Iterable[Evidence]) -> list[Way]:
    """The ways with their ticks scaled by how long they took against how long they were expected to.

    Ways that the prior cannot tell apart share their evidence: a step for oak takes whichever tree is at hand.
    """
    by_source = _grouped((seen for seen in evidence if seen.source), lambda seen: f"{seen.source} {seen.item}")
    by_effort: dict[Hashable, list[Evidence]] = defaultdict(list)
    for way in ways:
        by_effort[way.effort] += by_source.get(f"{way.source} {way.item}", [])
    return [_scaled(way, by_effort[way.effort]) if way.source else way for way in ways]


def _scaled(way: Way, steps: Sequence[Evidence]) -> Way:
    if not steps:
        return way
    slowest = max(way.ticks.values())
    ratios = [seen.ticks / (way.trip + seen.count / way.count * way.ticks.get(seen.tool, slowest)) for seen in steps]
    scale = median([*ratios, *[1] * TRUST])  # one start at sea must not make wood seem dear for good
    return replace(way, trip=way.trip * scale, ticks={tool: ticks * scale for tool, ticks in way.ticks.items()})


def _with_drops(block: Block, steps: Sequence[Evidence]) -> Block:
    known = {item for drop in block.drops for item in (drop.item, drop.otherwise)}
    known |= {drop.item for drops in block.tool_drops.values() for drop in drops}
    new = sorted({seen.item for seen in steps if seen.count} - known)
    return replace(block, drops=(*block.drops, *map(Drop, new)))


def _source(name: str, game: Game, steps: Sequence[Evidence]) -> Source:
    finds, searched = Counter[int](), Counter[int]()
    for seen in steps:
        if seen.height is not None:
            finds[seen.height] += seen.count
            searched[seen.height] += seen.ticks
    source = game.sources.get(name) or Source(name, UNKNOWN_TRIP, UNKNOWN_EACH)
    if finds.total() and source.height is None:
        source = replace(source, rock=searched.total() // (TUNNEL_TICKS * finds.total()))
    if finds.total() >= (1 if source.height is None else ENOUGH_FINDS):
        return replace(source, height=max(finds, key=finds.__getitem__))
    height, lowest = source.height, game.lava_level + 1
    while height and height > lowest and searched[height] > BARREN_TICKS and not finds[height]:
        height = max(height - NEXT_LEVEL, lowest)
    return replace(source, height=height)


def _grouped(evidence: Iterable[Evidence], key: Callable[[Evidence], str]) -> dict[str, list[Evidence]]:
    groups = defaultdict(list)
    for seen in evidence:
        groups[key(seen)].append(seen)
    return groups
