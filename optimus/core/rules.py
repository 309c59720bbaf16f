"""Loads a game's rules: `minecraft-data`, completed and corrected by the tables in `data/games`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from optimus.core.game import Animal, Block, Body, Drop, Game, Harvest, Source, Vein
from optimus.core.luanti import LUANTI, load_luanti
from optimus.core.recipes import build_recipes
from optimus.core.tables import Names, Row, read_tables
from optimus.core.upstream import Upstream

DEFAULT_GAME = "1.16.5"
EMBEDDED_WORLD = "overworld"
GAMES_OF_WORLDS = {EMBEDDED_WORLD: DEFAULT_GAME, "luanti": LUANTI, "minedojo": "1.11.2"}


def load_game(name: str = DEFAULT_GAME) -> Game:
    """The rules of Minecraft `name`, or of `luanti`. Every call for one name returns the same object."""
    return _load(name)


@cache
def _load(name: str) -> Game:
    if name == LUANTI:
        return load_luanti()
    tables = read_tables(name)
    upstream = Upstream(name, tables)
    items, blocks = upstream.items(), upstream.blocks()
    item_names = Names(items, tables["tags"])
    names = Names([*items, *blocks, *tables["animals"]], tables["tags"])

    for fuel, ticks in item_names.rows(tables["fuels"]):
        items[fuel] = replace(items[fuel], burn_ticks=ticks)
    for weapon, (damage, ticks) in item_names.rows(tables["weapons"]):
        items[weapon] = replace(items[weapon], damage=damage, swing_ticks=ticks)
    for block, row in Names(blocks, tables["tags"]).rows(tables["blocks"]):
        blocks[block] |= _corrections(block, row, item_names)
    for variant, block in tables["block_variants"].items():
        blocks[variant] = blocks[block] | {"drops": ()}
    speeds = upstream.speeds() | {material: dict(item_names.rows(row)) for material, row in tables["speeds"].items()}
    veins = {block: Vein(block, **row) for block, row in tables["veins"].items()}

    return Game(
        name=name,
        body=Body(**tables["body"]),
        items=items,
        blocks={block: _block(block, row, speeds) for block, row in blocks.items()},
        recipes=build_recipes(upstream.layouts(), tables, item_names),
        veins=veins,
        tags={tag: names(pattern) for tag, pattern in tables["tags"].items()},
        sea_level=tables["descent"]["surface"] - 1,
        lava_level=tables["descent"]["lava"],
        animals={
            kind: Animal(kind, row["health"], _drops(kind, row["drops"])) for kind, row in tables["animals"].items()
        },
        harvests=tuple(
            Harvest(row["action"], kind, row["tool"], Drop(*row["gives"])) for kind, row in tables["harvests"].items()
        ),
        sources={kind: _source(kind, row, veins, tables["descent"]) for kind, row in names.rows(tables["sources"])},
        words={word: item_names(pattern) for word, pattern in tables["words"].items()},
        sets={word: item_names(pattern) for word, pattern in tables["sets"].items()},
    )


def _corrections(block: str, row: Row, item_names: Names) -> dict[str, Any]:
    corrections = dict(row)
    for key in row.keys() & {"drops", "sheared"}:
        corrections[key] = _drops(block, row[key])
    if "tools" in row:
        corrections["tools"] = item_names(row["tools"])
    return corrections


def _block(name: str, row: Row, speeds: Mapping[str, Mapping[str, float]]) -> Block:
    tool_drops = {"shears": row["sheared"]} if "sheared" in row else {}
    return Block(
        name, row["hardness"], speeds.get(row["material"], {}), frozenset(row["tools"]), row["drops"], tool_drops
    )


def _drops(owner: str, rows: Iterable[list[Any]]) -> tuple[Drop, ...]:
    return tuple(Drop(item.format(owner), *rest) for item, *rest in rows)


def _source(name: str, row: Row, veins: Mapping[str, Vein], descent: Row) -> Source:
    source = Source(name, **row)
    if not source.rock:
        return source
    height = veins[name].best_height if source.height is None else source.height
    return replace(source, height=height, descent=(descent["surface"] - height) * descent["blocks_per_level"])
