"""What the inventory and the body say about a sub-goal under way."""

import math

from optimus.controller.avatar import Avatar
from optimus.controller.senses import Surroundings
from optimus.core.experience import Opinion, Predicament, Signs
from optimus.core.goal import Step

BRISK = 0.02  # blocks a tick: the pace of a tunnel
FAR = 32  # levels
ROOM = 6  # blocks: the side of a piece of ground that counts as new
LONG_WAIT = 600  # ticks, at which `overdue` is one half
OUT_OF_PATIENCE = 0.49  # of `overdue`


class Gauge:
    """Headway is a gain. For an ore it is also a level gained on the way down to it, and new ground, since one stretch
    of rock promises as much as the next.
    """

    def __init__(self, step: Step, avatar: Avatar) -> None:
        self._step, self._avatar, self.sub_goal = step, avatar, f"{step.action} {step.item}"
        source = avatar.game.sources.get(step.source or "")
        self._level = source.height if source else None
        self._had, self._gained, self._ground = self._held(), 0, {self._room()}
        self.headway_at, self._lowest = avatar.tick, math.floor(avatar.position[1])
        self.restart_clip()

    def restart_clip(self) -> None:
        self.clip_began, self._start = self._avatar.tick, self._avatar.position
        self._wet: list[bool] = []

    def read(self, surroundings: Surroundings) -> bool:
        """Returns whether there was headway just now."""
        self._wet.append(surroundings.swimming)
        before, self._gained = self._gained, self._held() - self._had
        is_new_rock = self._level is not None and not surroundings.outdoors and self._room() not in self._ground
        self._ground.add(self._room())
        is_deeper = self._level is not None and self._level <= surroundings.height < self._lowest
        self._lowest = min(self._lowest, surroundings.height)
        if has_headway := self._gained > before or is_new_rock or is_deeper:
            self.headway_at = self._avatar.tick
        return has_headway

    def signs(self, surroundings: Surroundings) -> Signs:
        avatar, step = self._avatar, self._step
        wait, ticks = avatar.tick - self.headway_at, max(avatar.tick - self.clip_began, 1)
        block = avatar.game.blocks.get(step.source or "")
        return Signs(
            done=1 if self._gained >= step.count else max(self._gained, 0) / step.count / 2,
            overdue=wait / (wait + LONG_WAIT),
            wet=sum(self._wet) / max(len(self._wet), 1),
            still=max(1 - math.dist(self._start, avatar.position) / (BRISK * ticks), 0),
            astray=min(max(self._levels_to_go(surroundings) / FAR, 0), 1),
            unequipped=float(bool(block and block.tools and not avatar.count(*block.tools))),
        )

    def _held(self) -> int:
        return self._avatar.count(self._step.item, *self._step.alternatives)

    def _room(self) -> tuple[float, ...]:
        return tuple(coordinate // ROOM for coordinate in self._avatar.position)

    def _levels_to_go(self, surroundings: Surroundings) -> float:
        game = self._avatar.game
        if self._level is not None:
            return surroundings.height - self._level
        if surroundings.outdoors or self._step.source in game.tags["rock"]:
            return 0
        return max(game.sea_level - surroundings.height, 0) + FAR / 2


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
