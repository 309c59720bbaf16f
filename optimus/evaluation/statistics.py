"""95% intervals and tests that stay sound for few episodes, and at 0% and 100%."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean

from optimus.core.validation import Frozen

Z = NormalDist().inv_cdf(0.975)


class Estimate(Frozen):
    value: float
    low: float
    high: float

    @property
    def below(self) -> float:
        return self.value - self.low

    @property
    def above(self) -> float:
        return self.high - self.value

    def as_percent(self, sign: str = "") -> str:
        """As in `97.6 (95.4 to 98.8)`. With `sign="+"`, gains show theirs."""
        value, low, high = (f"{100 * share:{sign}.1f}" for share in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"


def wilson(successes: int, episodes: int) -> Estimate:
    def low(count: int) -> float:
        spread = Z * math.sqrt(count * (episodes - count) / episodes + Z**2 / 4)
        return (count + Z**2 / 2 - spread) / (episodes + Z**2) if count else 0

    return Estimate(value=successes / episodes, low=low(successes), high=1 - low(episodes - successes))


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """Of independent estimates, whose margins add in quadrature on each side (the MOVER method)."""
    mean = fmean(estimate.value for estimate in estimates)
    below = math.hypot(*(estimate.below for estimate in estimates)) / len(estimates)
    above = math.hypot(*(estimate.above for estimate in estimates)) / len(estimates)
    return Estimate(value=mean, low=mean - below, high=mean + above)


def paired_difference(both: int, only_first: int, only_second: int, neither: int) -> Estimate:
    """The second rate less the first: Wilson intervals, joined with their correlation (Newcombe's method 10)."""
    pairs = both + only_first + only_second + neither
    first, second = wilson(both + only_first, pairs), wilson(both + only_second, pairs)
    margins = (both + only_first) * (only_second + neither) * (both + only_second) * (only_first + neither)
    agreement = both * neither - only_first * only_second
    corrected = max(agreement - pairs / 2, 0) if agreement > 0 else agreement
    correlation = corrected / math.sqrt(margins) if margins else 0

    def margin(one: float, other: float) -> float:
        return math.sqrt(one**2 - 2 * correlation * one * other + other**2)

    gain = second.value - first.value
    low, high = gain - margin(second.below, first.above), gain + margin(second.above, first.below)
    return Estimate(value=gain, low=low, high=high)


def sign_test(down: int, up: int) -> float:
    """The exact two-sided p-value of a split this uneven from a fair coin. On discordant pairs it is McNemar's test."""
    tail = sum(math.comb(down + up, count) for count in range(min(down, up) + 1))
    return min(2 * tail / (1 << (down + up)), 1)
