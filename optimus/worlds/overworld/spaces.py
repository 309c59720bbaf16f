"""The Gymnasium spaces of the contract, and the check of an action against it."""

import math
import operator
import string
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, cast

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory

from optimus.core.contract import EMPTY, ITEM_VERBS, KEYS, LONGEST_HOLD, Action
from optimus.core.errors import InputError
from optimus.core.game import Game

EDGE = 2.0**40  # the world has none, but a Box wants one


class ItemName(spaces.Text):
    """Gymnasium reads text from shared memory only once, so an async vector would show stale names for ever."""


@create_shared_memory.register(ItemName)
def _refuse_to_share(*_: Any, **__: Any) -> NoReturn:
    raise InputError("item names cannot go through shared memory: pass vector_kwargs={'shared_memory': False}")


def observation_space(game: Game, size: tuple[int, int]) -> spaces.Dict:
    name = ItemName(max(map(len, game.items)), charset=string.ascii_lowercase + string.digits + "_")
    most_uses = max(item.durability for item in game.items.values())

    def slots(count: int) -> spaces.Dict:
        return spaces.Dict(
            name=spaces.Tuple([name] * count),
            quantity=spaces.Box(0, max(item.stack for item in game.items.values()), (count,), np.int32),
            durability=spaces.Box(0, most_uses, (count,), np.int32),
        )

    return spaces.Dict(
        rgb=spaces.Box(0, 255, (*size, 3), np.uint8),
        inventory=slots(game.body.slots),
        equipment=slots(6),
        location_stats=spaces.Dict(
            pos=spaces.Box(-EDGE, EDGE, (3,), np.float64),
            pitch=spaces.Box(-90, 90, (1,), np.float64),
            yaw=spaces.Box(-180, 180, (1,), np.float64),
        ),
        life_stats=spaces.Dict(
            life=spaces.Box(0, game.body.health, (1,)),
            food=spaces.Box(0, game.body.food, (1,)),
            oxygen=spaces.Box(0, game.body.air, (1,)),
        ),
    )


def action_space(item_names: Sequence[str]) -> spaces.Dict:
    parts: dict[str, spaces.Space[Any]] = {key: spaces.Discrete(2) for key in KEYS}
    parts |= {verb: spaces.Discrete(len(item_names)) for verb in ITEM_VERBS}
    camera = spaces.Tuple([spaces.Box(-180, 180, ()) for _ in ("pitch", "yaw")])
    return spaces.Dict(parts, camera=camera, ticks=spaces.Discrete(LONGEST_HOLD, start=1))


def read_action(raw: Mapping[str, Any], item_names: Sequence[str]) -> Action:
    """An action in plain Python values, with items by name. Raises before anything has changed."""
    if not isinstance(raw, Mapping):
        raise InputError(f"an action is a dict such as {{'forward': 1}}, not {type(raw).__name__}")
    action: dict[str, Any] = {}
    for key, value in raw.items():
        try:
            action[key] = _read_value(key, value, item_names)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"bad action {key}={value!r}: {error}") from None
    return cast(Action, action)


def _read_value(key: str, value: Any, item_names: Sequence[str]) -> Any:
    if key in KEYS:
        if np.shape(value) or value not in (0, 1):
            raise ValueError("a key is 0 or 1")
        return int(value)
    if key == "camera":
        angles = [float(angle) for angle in value]
        if isinstance(value, str) or len(angles) != 2 or not all(map(math.isfinite, angles)):
            raise ValueError("it takes two finite angles, pitch and yaw")
        return angles
    if key == "ticks":
        if not 1 <= operator.index(value) <= LONGEST_HOLD:
            raise ValueError(f"it must be from 1 to {LONGEST_HOLD}")
        return int(value)
    if key in ITEM_VERBS:
        if value is None or value == "none":  # MineDojo's word
            return EMPTY
        if not (value in item_names if isinstance(value, str) else 0 <= operator.index(value) < len(item_names)):
            raise ValueError("there is no such item")
        return str(value) if isinstance(value, str) else item_names[value]
    raise ValueError(f"the keys are {', '.join((*KEYS, 'camera', *ITEM_VERBS, 'ticks'))}")
