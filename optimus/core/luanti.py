"""Luanti's rules as a `Game`: the engine's own facts, completed by `data/luanti/rules.toml`."""

import math
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.game import TICKS_PER_HARDNESS, Block, Body, Drop, Game, Ingredient, Item, Recipe, Source, Vein
from optimus.core.luanti_facts import FOLDER, read_facts, short_names
from optimus.core.tables import Names, Row

LUANTI = "luanti"
SLOWEST_TOOL_SPEED = 2  # on a block that the hand cannot dig, where any figure would do
TOOL_GROUPS = ("pickaxe", "axe", "shovel", "sword", "hoe")
CHUNK_AREA = 16 * 16


def load_luanti() -> Game:
    tables = tomllib.loads((FOLDER / "rules.toml").read_text(encoding="utf-8"))
    items, nodes, recipes, ores = map(_section, ("items", "nodes", "recipes", "ores"))
    groups = defaultdict(list)
    for name, row in items.items():
        for group in row.get("groups", ()):
            groups[group].append(name)
    names = Names(items, tables["tags"] | {f"group:{group}": "|".join(members) for group, members in groups.items()})
    veins = {ore: _vein(ore, bands, tables) for ore, bands in ores.items()}
    tool_words = {f"{tool.rpartition('_')[2]} {kind}": (tool,) for kind in TOOL_GROUPS for tool in groups[kind]}

    return Game(
        name=LUANTI,
        body=Body(**tables["body"]),
        items=_items(items, burning_alike=names(tables["furnace"]["alike"])),
        blocks={name: _block(name, row) for name, row in nodes.items()},
        recipes={
            item: tuple(_recipe(item, row, names, tables["furnace"]["station"]) for row in rows)
            for item, rows in recipes.items()
        },
        veins=veins,
        tags={tag: names(pattern) for tag, pattern in tables["tags"].items()},
        sea_level=tables["descent"]["sea"],
        lava_level=tables["descent"]["lava"],
        sources={name: Source(name, **row) for name, row in names.rows(tables["sources"])}
        | {ore: _ore_source(vein, tables) for ore, vein in veins.items()},
        words=tool_words | {word: names(pattern) for word, pattern in tables["words"].items()},
    )


def _section(name: str) -> Row:
    """By our names, shortest first: that puts plain `wood` before `acacia_wood`."""
    rows = {short_names()[full]: row for full, row in read_facts()[name].items()}
    return {name: rows[name] for name in sorted(rows, key=len)}


def _ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def _items(rows: Row, burning_alike: Collection[str]) -> dict[str, Item]:
    burn = {name: _ticks(row.get("burn", 0)) for name, row in rows.items()}
    burn |= dict.fromkeys(burning_alike, min(burn[name] for name in burning_alike))
    return {name: Item(name, row["stack"], row.get("uses", 0), burn[name]) for name, row in rows.items()}


def _block(name: str, node: Row) -> Block:
    """The engine gives seconds for each tool. Hardness and speeds are chosen so that `dig_ticks` gives those back."""
    by_tool = {short_names()[tool]: seconds for tool, seconds in node.get("tools", {}).items()}
    by_hand = node.get("hand", SLOWEST_TOOL_SPEED * max(by_tool.values(), default=math.inf))
    needs_tool = "hand" not in node
    return Block(
        name,
        hardness=by_hand * TICKS_PER_SECOND / TICKS_PER_HARDNESS,
        speeds={tool: by_hand / seconds for tool, seconds in by_tool.items()},
        tools=frozenset(by_tool if needs_tool else ()),
        drops=tuple(_drops(node.get("drop", {}))),
        resists_others=needs_tool,
    )


def _drops(drop: Row) -> Iterator[Drop]:
    """The engine tries each roll in turn, and stops when `most` have come up."""
    rolls = [
        (1 / roll["rarity"], [(short_names()[item], count) for item, count in roll["items"]])
        for roll in drop.get("rolls", ())
    ]
    most = drop.get("most", len(rolls))
    match rolls:
        case [(chance, [(rare, count)]), (1, [(usual, 1)])] if most == 1:
            yield Drop(rare, count, count, chance, otherwise=usual)
            return
    odds = [1.0] + [0.0] * (most - 1)  # that so many rolls have come up so far
    for chance, stacks in rolls:
        yield from (Drop(item, count, count, chance * sum(odds)) for item, count in stacks)
        odds = [same * (1 - chance) + fewer * chance for same, fewer in zip(odds, [0.0, *odds], strict=False)]


def _recipe(item: str, row: Row, names: Names, furnace: str) -> Recipe:
    ingredients = tuple(
        Ingredient(names.in_order(short_names()[full] for full in each["items"]), each["count"])
        for each in row["takes"]
    )
    if "seconds" in row:
        return Recipe("smelt", item, row["count"], ingredients, furnace, _ticks(row["seconds"]))
    returns = tuple((short_names()[full], count) for full, count in row.get("returns", ()))
    return Recipe("craft", item, row["count"], ingredients, returns=returns)


def _vein(ore: str, bands: Iterable[Row], tables: Mapping[str, Row]) -> Vein:
    """The highest band that reaches underground. Those below it are richer, but further than is worth digging."""
    in_rock = tables["descent"]["sea"] - tables["ores"]["under_sea"]
    band = next(band for band in bands if band["low"] < in_rock)
    clusters = CHUNK_AREA * (band["high"] - band["low"] + 1) / band["scarcity"]
    best_height = min(band["high"] - tables["ores"]["under_top"], in_rock)
    return Vein(ore, band["size"], round(clusters), band["low"], band["high"], best_height, clusters * band["size"])


def _ore_source(vein: Vein, tables: Mapping[str, Row]) -> Source:
    ores, descent = tables["ores"], tables["descent"]
    share = vein.per_chunk / (CHUNK_AREA * (vein.high - vein.low + 1))
    stairs = (descent["surface"] - vein.best_height) * descent["blocks_per_level"]
    return Source(vein.block, ores["trip"], ores["each"], vein.best_height, stairs, round(ores["exposure"] / share))
