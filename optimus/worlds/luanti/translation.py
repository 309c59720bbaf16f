"""Between the engine's terms and the contract's.

The engine's axes are left-handed, its yaw grows to the left, and its nodes are centred on integers. Mirroring x and
shifting by half a block gives ours, so cell (x, y, z) is its node (-x, y, z).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from optimus.core.contract import EMPTY, Observation
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point, wrapped
from optimus.core.luanti_facts import short_names
from optimus.worlds.overworld.inventory import WORN_SLOTS, Stack, observe_slots

State = Mapping[str, Any]  # as the mod reports it

WORN_OUT = 65536
POSITION_STEP = 0.0011  # the client cuts its position to thousandths
STEEPEST = 89.5  # the client looks no further up or down
DEATHS = {"drown": "drowning", "default:lava_source": "lava", "default:lava_flowing": "lava"}
DEATHS |= {"fire:basic_flame": "fire", "fire:permanent_flame": "fire"}


def our_name(name: str) -> str:
    """Also of what only a recipe or a newer game names, such as `group:wood`."""
    return short_names().get(name) or name.rpartition(":")[2] or EMPTY


def engine_name(name: str) -> str:
    return name if name == EMPTY else _engine_names()[name]


@cache
def _engine_names() -> Mapping[str, str]:
    return {short: full for full, short in short_names().items()}


def engine_node(cell: Cell) -> Cell:
    return -cell[0], cell[1], cell[2]


def engine_pose(feet: Point, pitch: float, yaw: float) -> dict[str, Any]:
    position = 0.5 - feet[0], feet[1] - 0.5, feet[2] - 0.5
    return {"position": position, "pitch": min(max(pitch, -STEEPEST), STEEPEST), "yaw": -yaw % 360}


def engine_slot(stack: Stack, game: Game) -> tuple[str, int, int]:
    when_new = game.items[stack.item].durability
    wear = round(WORN_OUT * (1 - stack.uses_left / when_new)) if when_new else 0
    return engine_name(stack.item), stack.count, wear


def refusal_text(refusal: Mapping[str, Any]) -> str:
    return f"{refusal['verb']}: {refusal['reason'].format(*map(our_name, refusal.get('items') or ()))}"


def cause_of_death(state: State) -> str | None:
    cause: str | None = state.get("death")
    return cause and DEATHS.get(cause, our_name(cause))


def observation_of(state: State, rgb: NDArray[np.uint8], game: Game) -> Observation:
    slots = [_stack(slot, game) for slot in state["slots"]]
    return {
        "rgb": rgb,
        "inventory": observe_slots(slots),
        "equipment": observe_slots([slots[0], *[None] * len(WORN_SLOTS)]),
        "location_stats": {
            "pos": np.array(_feet(*state["position"])),
            "pitch": np.array([round(state["pitch"], 2)]),
            "yaw": np.array([wrapped(round(-state["yaw"], 2))]),
        },
        "life_stats": {
            "life": np.array([state["health"]], np.float32),
            "food": np.array([game.body.food], np.float32),
            "oxygen": np.array([state["breath"] * game.body.air], np.float32),
        },
    }


def _feet(x: float, y: float, z: float) -> Point:
    y += 0.5
    return 0.5 - x, float(round(y)) if abs(y - round(y)) < POSITION_STEP else y, z + 0.5


def _stack(slot: Sequence[Any], game: Game) -> Stack | None:
    name, count, wear = our_name(slot[0]), int(slot[1]), slot[2]
    if not count:
        return None
    when_new = game.items[name].durability if name in game.items else 0
    return Stack(name, count, when_new and max(round(when_new * (1 - wear / WORN_OUT)), 1))
