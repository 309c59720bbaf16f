"""Builds a game's recipes from minecraft-data's grid layouts and our tables."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from optimus.core.game import Ingredient, Recipe
from optimus.core.tables import Names, Row
from optimus.core.upstream import Layout


def build_recipes(layouts: Iterable[Layout], tables: Mapping[str, Row], names: Names) -> dict[str, tuple[Recipe, ...]]:
    """Every crafting and smelting recipe, by product."""
    corrected = dict(names.rows(tables["recipes"]))
    recipes = [
        *_crafted((layout for layout in layouts if layout.item not in corrected), tables["crafting"], names),
        *(_written(item, row, names) for item, rows in corrected.items() for row in rows),
        *(
            Recipe("smelt", item, 1, (Ingredient(names(pattern), 1),), **tables["furnace"])
            for item, pattern in names.rows(tables["smelting"])
        ),
    ]
    by_product: dict[str, tuple[Recipe, ...]] = defaultdict(tuple)
    for recipe in recipes:
        by_product[recipe.item] += (_with_containers(recipe, tables["containers"]),)
    return dict(by_product)


def _crafted(layouts: Iterable[Layout], crafting: Row, names: Names) -> Iterator[Recipe]:
    families = defaultdict(list)
    for layout in layouts:
        families[layout.item, layout.count, layout.span, tuple(layout.takes.values())].append(tuple(layout.takes))
    for (item, count, span, amounts), fillings in families.items():
        station = crafting["station"] if span > crafting["hand_grid"] else None
        for slots in _merged(fillings, names):
            yield Recipe("craft", item, count, tuple(map(Ingredient, slots, amounts, strict=True)), station)


def _merged(fillings: list[tuple[str, ...]], names: Names) -> list[list[tuple[str, ...]]]:
    """Fillings that cover every combination of their materials are one recipe whose materials can be mixed."""
    slots = [names.in_order(column) for column in zip(*fillings, strict=True)]
    if math.prod(map(len, slots)) == len(set(fillings)):
        return [slots]
    return [[(item,) for item in filling] for filling in fillings]


def _written(item: str, row: Row, names: Names) -> Recipe:
    ingredients = tuple(Ingredient(names(pattern), count) for pattern, count in row["takes"].items())
    return Recipe("craft", item, row["count"], ingredients, row.get("station"))


def _with_containers(recipe: Recipe, containers: Row) -> Recipe:
    filled = [ingredient for ingredient in recipe.ingredients if ingredient.items[0] in containers]
    return replace(recipe, returns=tuple((containers[each.items[0]], each.count) for each in filled))
