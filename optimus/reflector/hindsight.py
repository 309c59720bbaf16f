"""Labels an episode's clips by what happened next. It needs nothing that the agent did not observe."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from optimus.core.experience import Case, Clip, Opinion, Signs
from optimus.reflector.signs import diagnose

HORIZON = 900  # ticks within which a sub-goal that is going well makes headway


@dataclass(frozen=True)
class Moment:
    clip: Clip
    tick: int


class Hindsight:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self.headway: dict[str, list[int]] = defaultdict(list)  # ticks, by sub-goal
        self.interventions: list[int] = []

    def cases(self, end: int, died: bool) -> Iterator[Case]:
        for moment in self.moments:
            later = [m for m in self.moments if m.clip.sub_goal == moment.clip.sub_goal and m.tick >= moment.tick]
            if opinion := self._opinion(moment, later, end, died):
                yield Case(moment.clip, opinion, achieved=any(m.clip.signs.done == 1 for m in later))

    def _opinion(self, moment: Moment, later: list[Moment], end: int, died: bool) -> Opinion | None:
        """None where it cannot be known: time ran out first, or headway came only after a change of course."""
        if moment.clip.signs.done == 1:
            return Opinion("complete")
        deadline = moment.tick + HORIZON
        if headway := next((t for t in self.headway[moment.clip.sub_goal] if moment.tick < t <= deadline), None):
            return None if any(moment.tick <= tick < headway for tick in self.interventions) else Opinion("continue")
        if deadline > end and not died:
            return None
        meanwhile = [m.clip.signs for m in later if m.tick <= deadline]
        return Opinion("replan", diagnose(Signs(*np.mean(meanwhile, axis=0).tolist())))
