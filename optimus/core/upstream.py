"""The `minecraft-data` package, with names for its numeric ids and one shape for both its old and new formats."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import minecraft_data

from optimus.core.game import Drop, Item
from optimus.core.tables import Row


@dataclass(frozen=True, slots=True)
class Layout:
    """One way to fill the crafting grid. A recipe that takes any planks is listed once for each species."""

    item: str
    count: int
    takes: Mapping[str, int]
    span: int  # the side of the smallest square grid that it fits


class Upstream:
    def __init__(self, game: str, tables: Mapping[str, Row]) -> None:
        self._data = minecraft_data(game)
        self._variants = tables["variants"]
        self._renames = tables["renames"]
        self._items = self._data.items_list + [
            {"id": number, "name": name, "stackSize": 64} for name, number in tables["items"].items()
        ]
        # Old versions number blocks and items as one series. In new ones only items are referred to, and they win.
        self._names = {row["id"]: self._registry_name(row) for row in self._data.blocks_list + self._items}

    def items(self) -> dict[str, Item]:
        meals = {
            row["name"]: {"food": row["foodPoints"], "saturation": row["saturation"]} for row in self._data.foods_list
        }
        return {
            name: Item(name, row["stackSize"], row.get("maxDurability", 0), **meals.get(name, {}))
            for row in self._items
            for name in [self._registry_name(row)]
        }

    def speeds(self) -> dict[str, dict[str, float]]:
        """Material -> tool -> speed."""
        return {
            material: {self._names[int(tool)]: speed for tool, speed in tools.items()}
            for material, tools in self._data.materials.items()
        }

    def blocks(self) -> dict[str, dict[str, Any]]:
        """Block -> its hardness, material, tools and drops."""
        return {
            row["name"]: {
                "hardness": row["hardness"] if row["diggable"] else math.inf,
                "material": row.get("material"),
                "tools": [self._names[int(tool)] for tool in row.get("harvestTools", ())],
                "drops": self._drops(row),
            }
            for row in self._data.blocks_list
        }

    def layouts(self) -> Iterator[Layout]:
        for rows in self._data.recipes.values():
            for row in rows:
                grid = row.get("inShape")
                cells = [cell for line in grid or [row["ingredients"]] for cell in line if cell is not None]
                item, takes = self._name(row["result"]), Counter(map(self._name, cells))
                # One that takes its own product repairs, dyes or copies it, and yields nothing new.
                if item not in takes and all(map(self._is_nameable, [row["result"], *cells])):
                    span = max(len(grid), *map(len, grid)) if grid else math.ceil(math.sqrt(len(cells)))
                    yield Layout(item, row["result"]["count"], takes, span)

    def _drops(self, block: Row) -> tuple[Drop, ...]:
        if hasattr(self._data, "blockLoot"):
            # These chances and upper counts are wrong. Most drops are certain and fixed; our tables hold the rest.
            loot = [drop for drop in self._data.blockLoot.get(block["name"], ()) if not drop.get("silkTouch")]
            return tuple(Drop(drop["item"], count := drop["stackSizeRange"][0], count) for drop in loot)
        return tuple(
            Drop(self._name(drop["drop"]), low := drop.get("minCount", 1), drop.get("maxCount", low))
            for drop in block["drops"]
            if self._name(drop["drop"]) != "air"
        )

    def _registry_name(self, row: Row) -> str:
        return str(self._renames.get(row["name"], row["name"]))

    def _name(self, reference: int | Row) -> str:
        return self._names[reference if isinstance(reference, int) else reference["id"]]

    def _is_nameable(self, reference: int | Row) -> bool:
        """False for a variant other than the one that its id stands for."""
        meant = self._variants.get(self._name(reference))
        return meant is None or isinstance(reference, int) or reference.get("metadata", meant) == meant
