import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.evaluation.statistics import Z, mean_of, paired_difference, sign_test, wilson

counts = st.integers(0, 200)


@given(counts, counts)
def test_wilson_bounds_are_where_the_score_test_just_rejects(successes, failures):
    episodes = successes + failures + 1
    rate = wilson(successes, episodes)
    assert 0 <= rate.low <= rate.value < rate.high <= 1
    for bound in (rate.low, rate.high):
        assert (rate.value - bound) ** 2 == pytest.approx(Z**2 * bound * (1 - bound) / episodes)


def test_a_perfect_score_still_has_an_interval():
    assert dict(wilson(10, 10)) == {"value": 1, "low": pytest.approx(10 / (10 + Z**2)), "high": 1}


@given(counts, counts, counts, st.integers(1, 200))
def test_swapping_sides_mirrors_the_gain(both, only_first, only_second, neither):
    gain = paired_difference(both, only_first, only_second, neither)
    loss = paired_difference(both, only_second, only_first, neither)
    assert -1 - 1e-9 <= gain.low <= gain.value <= gain.high <= 1 + 1e-9
    assert (gain.value, gain.low, gain.high) == pytest.approx((-loss.value, -loss.high, -loss.low))


@pytest.mark.parametrize("odds", [(0.6, 0.05, 0.2, 0.15), (0.1, 0.4, 0.4, 0.1), (0.85, 0.1, 0.03, 0.02)])
def test_the_paired_interval_covers_the_truth_95_times_in_100(odds):
    gains = [paired_difference(*table) for table in np.random.default_rng(0).multinomial(60, odds, 2000).tolist()]
    assert 0.93 < np.mean([gain.low <= odds[2] - odds[1] <= gain.high for gain in gains]) < 0.98


def test_the_interval_of_a_mean_covers_the_truth_95_times_in_100():
    episodes, rates = (80, 30, 35, 30, 65), (0.9, 0.75, 0.75, 0.85, 0.65)
    draws = np.random.default_rng(0).binomial(episodes, rates, (2000, 5)).tolist()
    means = [mean_of(list(map(wilson, successes, episodes, strict=True))) for successes in draws]
    assert 0.93 < np.mean([mean.low <= np.mean(rates) <= mean.high for mean in means]) < 0.98


@pytest.mark.parametrize(("down", "up", "p"), [(0, 0, 1), (4, 4, 1), (0, 6, 2 / 64), (9, 1, 22 / 1024), (0, 5000, 0)])
def test_sign_test(down, up, p):
    assert sign_test(down, up) == pytest.approx(p)
