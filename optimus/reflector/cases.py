"""Verdicts from the retrieved cases alone."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from optimus.core.events import FellBack, Listener
from optimus.core.experience import VERDICTS, Clip, Match, Opinion
from optimus.reflector.signs import by_signs

NEIGHBOURS = 5
UNFAMILIAR = 0.25  # the distance beyond which a case says less than the signs do


class CaseJudge:
    """The verdict whose cases lie nearest wins. Where all are far, or the pool is empty, the signs decide."""

    name = "cases"

    def judge(self, clip: Clip, matches: Sequence[Match], tick: int, emit: Listener) -> Opinion:
        nearest = {verdict: [m for m in matches if m.opinion.verdict == verdict][:NEIGHBOURS] for verdict in VERDICTS}
        distances = {verdict: fmean(m.distance for m in cases) for verdict, cases in nearest.items() if cases}
        verdict = min(distances, key=distances.__getitem__, default=None)
        if verdict is None or distances[verdict] > UNFAMILIAR:
            emit(FellBack(tick, "no case is near this clip, so its signs decide"))
            return by_signs(clip.signs)
        return Counter(match.opinion for match in nearest[verdict]).most_common(1)[0][0]
