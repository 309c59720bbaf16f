"""Labels an episode's clips by what happened next. It needs nothing that the agent did not observe."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from optimus.core.experience import Case, Clip, Opinion, Signs
from optimus.reflector.signs import diagnose


@dataclass(frozen=True)
class Moment:
    clip: Clip
    tick: int
    deadline: float  # for the next gain


class Hindsight:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self.gains: dict[str, list[int]] = defaultdict(list)  # ticks, by sub-goal
        self.interventions: list[int] = []

    def cases(self, end: int, died: bool) -> Iterator[Case]:
        for moment in self.moments:
            later = [m for m in self.moments if m.clip.sub_goal == moment.clip.sub_goal and m.tick >= moment.tick]
            if opinion := self._opinion(moment, later, end, died):
                yield Case(moment.clip, opinion, achieved=any(m.clip.signs.done == 1 for m in later))

    def _opinion(self, moment: Moment, later: list[Moment], end: int, died: bool) -> Opinion | None:
        """None where it cannot be known: time ran out first, or the gain came only after a change of course."""
        if moment.clip.signs.done == 1:
            return Opinion("complete")
        gains = self.gains[moment.clip.sub_goal]
        if gain := next((tick for tick in gains if moment.tick < tick <= moment.deadline), None):
            return None if any(moment.tick <= tick < gain for tick in self.interventions) else Opinion("continue")
        if moment.deadline > end and not died:
            return None
        meanwhile = [m.clip.signs for m in later if m.tick <= moment.deadline]
        return Opinion("replan", diagnose(Signs(*np.mean(meanwhile, axis=0).tolist())))
