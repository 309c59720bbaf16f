import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.core.events import FellBack
from optimus.core.experience import Clip, Match, Opinion, Signs
from optimus.reflector.cases import UNFAMILIAR, CaseJudge
from optimus.reflector.hindsight import HORIZON, Hindsight, Moment

GO_ON, AT_SEA = Opinion("continue"), Opinion("replan", "in_water")


def clip(**signs):
    return Clip((), "mine oak_log", Signs(**signs))


def verdict(clip, *cases):
    events, matches = [], [Match(id, opinion, distance) for id, (opinion, distance) in enumerate(cases)]
    return CaseJudge().judge(clip, matches, 0, events.append), [type(event) for event in events]


def test_the_verdict_with_the_nearest_cases_wins_whatever_the_signs_say():
    assert verdict(clip(), (AT_SEA, 0.01), (GO_ON, 0.05)) == (AT_SEA, [])
    assert verdict(clip(overdue=0.9), (GO_ON, 0.01), (AT_SEA, 0.05)) == (GO_ON, [])


@pytest.mark.parametrize("cases", [(), [(GO_ON, UNFAMILIAR + 1)]])
@pytest.mark.parametrize(
    ("signs", "expected"),
    [
        ({"overdue": 0.3, "wet": 1}, GO_ON),
        ({"overdue": 0.6, "wet": 1}, AT_SEA),
        ({"overdue": 0.6, "still": 1}, Opinion("replan", "trapped")),
        ({"overdue": 0.6, "astray": 1}, Opinion("replan", "wrong_depth")),
        ({"overdue": 0.6}, Opinion("replan", "wrong_place")),
        ({"unequipped": 1}, Opinion("replan", "missing_tool")),
        ({"done": 1}, Opinion("complete")),
    ],
)
def test_with_no_case_near_the_signs_decide_and_that_is_logged(cases, signs, expected):
    assert verdict(clip(**signs), *cases) == (expected, [FellBack])


def labels(*, headway=(), interventions=(), end=5000, died=False, **signs):
    hindsight = Hindsight()
    hindsight.moments, hindsight.interventions = [Moment(clip(**signs), 100)], list(interventions)
    hindsight.headway["mine oak_log"] += headway
    return [case.opinion for case in hindsight.cases(end, died)]


@given(st.integers(0, 3 * HORIZON))
def test_in_hindsight_going_on_was_right_if_headway_came_soon(tick):
    assert labels(headway=[tick], wet=1) == [GO_ON if 100 < tick <= 100 + HORIZON else AT_SEA]


def test_hindsight_gives_no_label_that_it_cannot_know():
    assert labels(end=200) == []
    assert labels(interventions=[100], headway=[300]) == []
    assert labels(end=200, died=True, wet=1) == [AT_SEA]
