"""Between the names of 1.16.5, the ids and variants of 1.11.2, and the display names that rays and voxels give."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import minecraft_data

from optimus.core.errors import InputError
from optimus.core.rules import DEFAULT_GAME, GAMES_OF_WORLDS, load_game
from optimus.core.tables import read_tables

GAME = GAMES_OF_WORLDS["minedojo"]
UNKNOWN = "unknown"
TABLE: Mapping[str, Any] = tomllib.loads((files("optimus") / "data" / "minedojo" / "names.toml").read_text("utf-8"))
MEANT: Mapping[str, int] = read_tables(GAME)["variants"]  # the one variant that an id stands for in the rules
BLOCK_VARIANTS: Mapping[str, str] = read_tables(GAME)["block_variants"]


def old_name(item: str) -> str | None:
    """The id in 1.11.2 of an item of 1.16.5. None if a task that asks for the item is not applicable there."""
    if item not in load_game(DEFAULT_GAME).items:
        raise InputError(f"Minecraft {DEFAULT_GAME} has no item {item!r}.")
    if item not in old_forms():
        return None
    name, variant = old_forms()[item]
    return name if is_meant(name, variant) else None


def is_meant(name: str, variant: int) -> bool:
    """False for granite, which has the id `stone` but serves in none of its recipes."""
    return MEANT.get(name, variant) == variant


@cache
def old_forms() -> Mapping[str, tuple[str, int]]:
    """Item of 1.16.5 -> its id and variant in 1.11.2."""
    coloured, newer = TABLE["coloured"], load_game(DEFAULT_GAME).items
    families = {name: [name] for name in load_game(GAME).items}
    families |= {name: [new] for name, new in TABLE["renamed"].items()} | TABLE["families"]
    families |= {name: list(map(form.format, coloured["colours"])) for name, form in coloured["families"].items()}
    return {
        new: (name, variant) for name, family in families.items() for variant, new in enumerate(family) if new in newer
    }


def block_named(shown: str, variant: int, blocks_movement: bool) -> str:
    """The id of a block that a ray or a voxel reports, or UNKNOWN. `log2` shows as `log`, and `leaves2` as `leaves`."""
    if not blocks_movement and shown in TABLE["shown_if_walked_through"]:
        return str(TABLE["shown_if_walked_through"][shown])
    if variant and shown in TABLE["shown_by_variant"]:
        return str(TABLE["shown_by_variant"][shown][:variant][-1])
    return _ids_by_display_name().get(shown, UNKNOWN)


@cache
def _ids_by_display_name() -> Mapping[str, str]:
    ids: dict[str, str] = {row["displayName"].lower(): row["name"] for row in minecraft_data(GAME).blocks_list[::-1]}
    ids.update(TABLE["shown"])
    return ids
