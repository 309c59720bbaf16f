"""The parts of the game's report, laid out as its mod writes them."""

import itertools

import numpy as np

from optimus.core.geometry import cell_at, heading
from optimus.worlds.overworld.palette import AIR, LIQUID, NAMES, SHAPE, VOID, is_solid
from optimus.worlds.overworld.rays import trace_all, trace_boxes
from optimus.worlds.overworld.species import SPECIES
from tests.stand_in.vocabulary import old, shown

LOOKS = [(*shown(name), is_solid(block), bool(SHAPE[block] == LIQUID)) for block, name in enumerate(NAMES)]
CLASSES = [f"Entity{name.removeprefix('shorn_').title()}" for name in SPECIES]


def slots(simulation):
    rows = []
    for stack in [*simulation.inventory.slots, *simulation.inventory.worn]:
        name, variant = old(stack.item) if stack else ("air", 0)
        when_new = simulation.game.items[stack.item].durability if stack else 0
        rows.append(
            {"name": name, "variant": variant, "quantity": stack.count if stack else 0, "inventory": "inventory"}
            | {"max_durability": when_new or -1, "cur_durability": stack.uses_left if when_new else -1}
        )
    return rows


def voxels(simulation, low, high):
    spans = [range(at + a, at + b + 1) for at, a, b in zip(cell_at(simulation.player.position), low, high, strict=True)]
    values = []
    for z, y, x in itertools.product(*reversed(spans)):
        name, variant, solid, liquid = LOOKS[simulation.voxels[x, y, z]]
        values += [name, variant, True, True, solid, liquid, solid, False, solid, 0.0]
    return values


def rays(simulation, offsets, pitches_with_view):
    player, reach = simulation.player, float(offsets[:, 2].max())
    directions = np.array([_direction(player, up, left, pitches_with_view) for up, left, _ in offsets.tolist()])
    stops = SHAPE != VOID
    blocks, distances = trace_all(simulation.voxels.cells, stops, np.zeros_like(stops), player.eye, directions, reach)
    boxes, species = simulation.herds.parts(player.eye)
    nearest = distances.copy()
    struck = trace_boxes(boxes, player.eye, directions, nearest)
    cells = np.floor(player.eye + directions * (np.minimum(distances, reach)[:, None] + 1e-4)).astype(int)
    # For a miss the game measures to the ray's vector as if it were a place.
    distances = np.where(blocks == AIR, np.linalg.norm(directions * reach - player.eye, axis=1), distances)
    values = []
    for block, distance, box, near, (up, left, _), cell in zip(
        *(each.tolist() for each in (blocks, distances, struck, nearest, offsets, cells)), strict=True
    ):
        name, variant, solid, liquid = LOOKS[block]
        entity = ("null", distance) if box < 0 else (CLASSES[species[box]], near)
        values += [name, distance, variant, -1, True, solid, liquid, solid, False, *entity, up, left, *cell]
    return values


def _direction(player, up, left, pitches_with_view):
    if pitches_with_view:
        return heading(min(max(player.pitch - np.degrees(up), -89), 89), player.yaw - np.degrees(left))
    x, y, z = heading(player.pitch, player.yaw)
    tilted = complex(z, y) * np.exp(1j * up)
    turned = complex(tilted.real, x) * np.exp(1j * left)
    return turned.imag, tilted.imag, turned.real
