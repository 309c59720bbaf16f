"""Turns one move into keys and camera turns, and corrects the map when the body disagrees with it."""

import math

from optimus.controller.fusion import FELT, SURE
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import LIQUID, SOLID
from optimus.core.contract import LONGEST_HOLD, Action
from optimus.core.geometry import Cell, Point, cell_at, centre, shifted

GAZE = 22.0  # pitch on the move: the next floor and the horizon are both in view
CENTRED, NEAR, RUN_UP = 0.16, 0.45, 1.2  # blocks from the middle of a cell
LANDING_TICKS = 3  # to carry on onto a block after rising to it
STROKE = 0.6  # blocks
SNEAK = 0.3  # of walking speed
PUSHES = 8


class Motor:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._avatar, self._map, self._body = senses, senses.avatar, senses.map, senses.avatar.game.body

    def towards(self, point: Point) -> Action:
        return {"forward": 1, "camera": [GAZE - self._avatar.pitch, self._senses.turn_to(point)[1]]}

    def step_to(self, point: Point, sneak: bool = False) -> None:
        """Shuffle to a spot close by, on the same level."""
        if ticks := round(self._distance(point) / (self._body.walk_speed * (SNEAK if sneak else 1))):
            self._senses.act(self.towards(point) | {"ticks": min(ticks, LONGEST_HOLD), "sneak": sneak}, look=False)

    def lean_over(self, cell: Cell, share: float) -> None:
        """Sneak part of the way to the next cell. Sneaking, the body cannot fall off its own."""
        self.step_to(between(centre(self._senses.feet), centre(cell), share), sneak=True)

    def go(self, feet: Cell, to: Cell) -> None:
        """Walk, run, jump, drop or swim to a cell that lies open."""
        avatar, stalls = self._avatar, 0
        for _ in range(PUSHES):
            before = avatar.position
            wet = self._senses.swimming or self._map.has(cell_at(before), LIQUID)
            self._senses.act(self._push(feet, to, wet), look=False)
            if self._has_arrived(feet, to, wet):
                break
            stalls += math.dist(before[::2], avatar.position[::2]) < 0.05 and abs(before[1] - avatar.position[1]) < 0.3
            if stalls == 2 or self._senses.hurt:
                self._bump(feet, to)
                return
        if to[1] < feet[1] == avatar.position[1]:
            self._senses.act({"ticks": 3}, look=False)  # to slide over the edge

    def fall(self) -> None:
        position = self._avatar.position
        drop = position[1] - self._map.landing(cell_at(position))[1]
        self._senses.act({"ticks": max(math.ceil(math.sqrt(drop) * 3), 2)}, look=False)

    def pillar(self, filler: str) -> None:
        """Jump, and put a block under the feet."""
        senses, avatar, feet = self._senses, self._avatar, self._senses.feet
        had = avatar.count(filler)
        self.step_to(centre(feet))
        senses.act({"camera": [90 - avatar.pitch, 0], "jump": 1, "ticks": self._body.jump_ticks}, look=False)
        senses.act({"place": filler, "ticks": self._body.jump_ticks + 1}, look=False)
        if avatar.count(filler) < had:
            self._map.believe(feet, SURE, filler)
        else:
            # Either the ceiling is lower than was thought, or grass at the feet caught the crosshair.
            self._map.believe(shifted(feet, dy=2), 0)
            senses.act({"attack": 1, "ticks": 2}, look=False)
        senses.act({"camera": [-70 - avatar.pitch, 0]})

    def _push(self, feet: Cell, to: Cell, wet: bool) -> Action:
        distance = self._distance(centre(to))
        jump = self._avatar.position[1] < to[1] - 0.01 and (self._avatar.grounded or wet)
        sprint = to[1] == feet[1] and distance > RUN_UP and not wet and self._can_afford_sprint()
        speed = self._body.sprint_speed if sprint else self._body.walk_speed
        stroke, leap = round(STROKE / self._body.swim_speed), self._body.jump_ticks + LANDING_TICKS
        ticks = stroke if wet else leap if jump else min(max(round(distance / speed), 1), LONGEST_HOLD)
        keys = self.towards(centre(to)) if distance > CENTRED else {}
        return keys | {"sprint": sprint, "jump": jump, "ticks": ticks}

    def _can_afford_sprint(self) -> bool:
        """With nothing to eat, the food that healing takes is not spent on haste."""
        food = self._avatar.food
        return food > self._body.healing_food or (food >= self._body.sprinting_food and bool(self._avatar.provisions))

    def _has_arrived(self, feet: Cell, to: Cell, wet: bool) -> bool:
        """Or is falling, which no key will change."""
        height, distance = self._avatar.position[1], self._distance(centre(to))
        if height < min(feet[1], to[1] + 0.9) - 0.01 - wet:
            return True
        is_over_hole = to[1] < feet[1] <= height  # the body only fits down it from the very middle
        return distance < (CENTRED if is_over_hole else NEAR) and height > to[1] - (0.6 if wet else 0.01)

    def _bump(self, feet: Cell, to: Cell) -> None:
        """Something that the map lacks is in the way. Look; if it still does not show, take it to be there."""
        x, y, z = self._avatar.position
        nudged = between((x, max(y, to[1]), z), centre(to), 0.2 / max(self._distance(centre(to)), 0.2))
        own = {cell[::2] for cell in self._senses.footprint()}
        ahead = [cell for cell in self._senses.footprint(nudged) if cell[::2] not in own]
        suspects = [shifted(cell, dy=dy) for cell in ahead for dy in (1, 0)]
        if to[1] > feet[1]:
            suspects.append(shifted(feet, dy=2))
        self._avatar.report_fallback(f"blocked on the way from {feet} to {to}")
        for cell in suspects:
            if not self._map.has(cell, SOLID):
                self._map.believe(cell, 0)
                self._senses.look_at(centre(cell))
        if not any(self._map.has(cell, SOLID) for cell in suspects):
            self._map.shun(to)
            for cell in suspects:
                self._map.believe(cell, FELT)
        self.step_to(centre(self._senses.feet))

    def _distance(self, point: Point) -> float:
        return math.dist(self._senses.resting_eye[::2], point[::2])


def between(start: Point, end: Point, share: float) -> Point:
    """On the level of `start`."""
    return start[0] + (end[0] - start[0]) * share, start[1], start[2] + (end[2] - start[2]) * share
