"""Editions of the embedded world. A recording names its own, so that it replays after the world has grown."""

from typing import Any, Final, Literal

type Edition = Literal[1, 2]

BARE: Final = 1  # no animals, hunger, flowers, sugar cane, clay or snow
LATEST: Final = 2


def migrated(config: Any) -> Any:
    """The stored config of a run or an evaluation, in format 2. Format 1 was always played in the bare world."""
    return config | {"format": 2, "edition": BARE} if isinstance(config, dict) and config.get("format") == 1 else config
