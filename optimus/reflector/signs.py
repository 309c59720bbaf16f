"""What the inventory and the body say about a sub-goal under way."""

import math

from optimus.controller.avatar import Avatar
from optimus.controller.mining import ROCK_TICKS
from optimus.controller.senses import Surroundings
from optimus.core.experience import Opinion, Predicament, Signs
from optimus.core.game import Source
from optimus.core.goal import Step

BRISK = 0.02  # blocks a tick: the pace of a tunnel
FAR = 32  # levels
LEVEL_TICKS = 70  # to dig one step of a stair
LEAST_WAIT = 200
OUT_OF_PATIENCE = 0.6  # of `overdue`: three times the usual wait


class Gauge:
    def __init__(self, step: Step, avatar: Avatar) -> None:
        self._step, self._avatar, self.sub_goal = step, avatar, f"{step.action} {step.item}"
        self._source = source = avatar.game.sources.get(step.source or "") or Source("", 0, 0)
        self.usual_wait = max(source.trip + source.each + source.rock * ROCK_TICKS, LEAST_WAIT)
        self._had, self._gained = self._held(), 0
        self.progressed_at, self._nearest = avatar.tick, self._levels_to_go()
        self.restart_clip()

    def restart_clip(self) -> None:
        self.clip_began, self._start = self._avatar.tick, self._avatar.position
        self._wet: list[bool] = []

    def read(self, surroundings: Surroundings) -> bool:
        """Returns whether more of the item has come in. Getting nearer to its level is progress too."""
        self._wet.append(surroundings.swimming)
        has_gained = self._held() - self._had > self._gained
        if has_gained or self._levels_to_go() < self._nearest - 1:
            self.progressed_at, self._nearest = self._avatar.tick, self._levels_to_go()
        self._gained = self._held() - self._had
        return has_gained

    @property
    def horizon(self) -> float:
        """The ticks within which a sub-goal that is going well yields more."""
        return 3 * self.usual_wait + LEVEL_TICKS * self._levels_to_go()

    def signs(self, surroundings: Surroundings) -> Signs:
        avatar, step = self._avatar, self._step
        wait, ticks = avatar.tick - self.progressed_at, max(avatar.tick - self.clip_began, 1)
        grows_outdoors = self._source.height is None and step.source not in avatar.game.tags["rock"]
        block = avatar.game.blocks.get(step.source or "")
        return Signs(
            done=1 if self._gained >= step.count else max(self._gained, 0) / step.count / 2,
            overdue=wait / (wait + 2 * self.usual_wait),
            wet=sum(self._wet) / max(len(self._wet), 1),
            still=max(1 - math.dist(self._start, avatar.position) / (BRISK * ticks), 0),
            astray=float(not surroundings.outdoors) if grows_outdoors else min(self._levels_to_go() / FAR, 1),
            unequipped=float(bool(block and block.tools and not avatar.count(*block.tools))),
        )

    def _held(self) -> int:
        return self._avatar.count(self._step.item, *self._step.alternatives)

    def _levels_to_go(self) -> float:
        return 0 if self._source.height is None else max(self._avatar.position[1] - self._source.height - 2, 0)


def by_signs(signs: Signs) -> Opinion:
    """The verdict of an agent with no experience: a timer, and a look at itself."""
    if signs.done == 1:
        return Opinion("complete")
    if signs.overdue > OUT_OF_PATIENCE or signs.unequipped:
        return Opinion("replan", diagnose(signs))
    return Opinion("continue")


def diagnose(signs: Signs) -> Predicament:
    if signs.unequipped > 0.5:
        return "missing_tool"
    if signs.wet > 0.5:
        return "in_water"
    if signs.still > 0.7:
        return "trapped"
    return "wrong_depth" if signs.astray > 0.3 else "wrong_place"
