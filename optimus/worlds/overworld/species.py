"""The kinds of animal as small integers, with lookup tables for the kernels."""

from typing import Any, NamedTuple

import numpy as np

from optimus.core.kernel import Array
from optimus.worlds.overworld.palette import SKIN_IDS, read_table

TRAITS: dict[str, dict[str, Any]] = read_table("animals")
SPECIES = tuple(TRAITS)
AHEAD, UP, ASIDE, LENGTH, HEIGHT, WIDTH, SKIN, SWING, OWNER = range(9)  # columns of a part


class Breeds(NamedTuple):
    """By species, but for `parts`."""

    half_widths: Array
    heights: Array
    walk: Array
    flee: Array
    grows_into: Array  # itself, unless it is shorn
    parts: Array


def _parts(species: int) -> list[list[float]]:
    rows = []
    for skin, ahead, up, aside, length, height, width in TRAITS[SPECIES[species]]["parts"]:
        for side in (-1, 1) if aside else (1,):
            swing = (2 * up == height) * side * (1 if ahead > 0 else -1)
            sizes = (value / 16 for value in (ahead, up, aside * side, length, height, width))
            rows.append([*sizes, SKIN_IDS[skin], swing, species])
    return rows


BREEDS = Breeds(
    np.array([traits["size"][0] / 2 for traits in TRAITS.values()]),
    np.array([traits["size"][1] for traits in TRAITS.values()]),
    np.array([traits["walk"] for traits in TRAITS.values()]),
    np.array([traits["flee"] for traits in TRAITS.values()]),
    np.array([SPECIES.index(traits.get("grows_into", name)) for name, traits in TRAITS.items()]),
    np.array([row for species in range(len(SPECIES)) for row in _parts(species)]),
)
