"""Running totals, as stepped lines on shared axes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count

MOST_MARKS = 5  # on an axis, beside zero


@dataclass(frozen=True)
class Curves:
    """Points are in hundredths of the plot, from its top left."""

    lines: dict[str, list[tuple[float, float]]]  # a point for each iteration, from 0
    across: range  # the marks of each axis
    up: range

    @classmethod
    def of(cls, gains: Mapping[str, Sequence[float]]) -> Curves:
        """From what each side gained in each iteration."""
        totals = {side: list(accumulate(each, initial=0)) for side, each in gains.items()}
        across, up = _marks(max(map(len, gains.values()))), _marks(max(each[-1] for each in totals.values()))
        lines = {
            side: [(round(100 * x / across[-1], 2), round(100 - 100 * y / up[-1], 2)) for x, y in enumerate(each)]
            for side, each in totals.items()
        }
        return cls(lines, across, up)


def _marks(most: float) -> range:
    """Round numbers from zero to `most` or just beyond."""
    steps = (lead * 10**power for power in count() for lead in (1, 2, 5))
    step = next(each for each in steps if each * MOST_MARKS >= most)
    return range(0, max(math.ceil(most / step), 1) * step + 1, step)
