"""The ways out of the predicaments that the reflector can name.

Each commits to one direction for far longer than the search that it interrupts, which turns at every hint.
"""

import math
from collections import deque
from collections.abc import Callable

from optimus.controller.bushes import Bushes
from optimus.controller.exploring import Explorer, ahead, around
from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.controller.stalking import sought_by
from optimus.controller.supplies import Supplies
from optimus.core.contract import LONGEST_HOLD
from optimus.core.experience import Predicament
from optimus.core.geometry import SIDES, Cell, angles_to, shifted, wrapped
from optimus.core.goal import Step
from optimus.core.kernel import Array

LONGEST = 1500  # ticks for one escape
STROKES = 5  # between two looks around
LAND, GROVE = 12.0, 40.0  # square blocks of it in one patch, before it is believed
STRIDE, BREAKOUT = 24, 8  # blocks
WAKE = 5  # strides
FULL_CIRCLE = 6  # turns aside
SOUNDINGS = 12, 22, 32  # blocks ahead. Water at all of them is too wide for a river


class Escapes:
    def __init__(self, senses: Senses, legs: Legs, explorer: Explorer, supplies: Supplies, bushes: Bushes) -> None:
        self._senses, self._avatar, self._map = senses, senses.avatar, senses.map
        self._legs, self._explorer, self._supplies, self._bushes = legs, explorer, supplies, bushes
        self._course: float | None = None  # kept from one escape to the next, so that they add up
        self._wake: deque[Cell] = deque(maxlen=WAKE)  # where the last strides began

    def escape(self, predicament: Predicament, step: Step) -> None:
        """A missing tool needs no moves: the next plan makes one."""
        deadline, source = self._avatar.tick + LONGEST, self._avatar.game.sources.get(step.source or "")
        is_buried = bool(source and (source.height is not None or source.name in self._avatar.game.tags["rock"]))

        def is_late() -> bool:
            return self._avatar.tick >= deadline

        match predicament:
            case "in_water":
                self._swim_out(is_late)
            case "trapped" | "wrong_depth" | "wrong_place" if is_buried:
                self._break_out(down=predicament == "wrong_depth")
            case "trapped" | "wrong_depth" | "wrong_place" if not self._senses.outdoors:
                self._climb_out(is_late)
            case "trapped" | "wrong_depth" | "wrong_place":
                self._move_on(step, is_late)
        if self._course is not None:
            self._explorer.bearing = self._course

    def _swim_out(self, is_late: Callable[[], bool]) -> None:
        """To land if any is in sight, and otherwise dead straight: every sea ends."""
        senses, avatar, dry = self._senses, self._avatar, ~self._map.liquids
        while senses.swimming and not is_late():
            senses.look_around(pitch=0)
            if shore := self._nearest(dry, LAND):
                self._course = angles_to(senses.feet, shore)[1]
                if math.dist(shore, senses.feet) < STRIDE / 2:
                    self._legs.travel([around(shore, 3)], 300, lambda: not senses.swimming)
                    senses.landmarks.dismiss(shore)
                    continue
            before = avatar.position
            for _ in range(STROKES):
                turn = [-avatar.pitch, wrapped(self._held_course() - avatar.yaw)]
                senses.act({"forward": 1, "jump": 1, "camera": turn, "ticks": LONGEST_HOLD})
            if math.dist(before, avatar.position) < STROKES / 2:
                self._turn_aside()
                return

    def _move_on(self, step: Step, is_late: Callable[[], bool]) -> None:
        """Cross the country in a straight line, until what is sought is near or shows in force."""
        senses, game = self._senses, self._avatar.game
        is_tree = step.source in game.tags["logs"]
        signs = self._map.mask(self._explorer.signs_of(game.tags["logs"] if is_tree else [step.source or ""]))

        # A few sightings of something small never add up to a grove, so those end the crossing as they come.
        sought, turns = sought_by(step, game), 0
        awaited = (
            [] if is_tree else [kind for kind in sought if senses.sightings.follows(kind) or not senses.is_near(kind)]
        )

        def is_over() -> bool:
            return is_late() or any(map(senses.is_near, awaited)) or (is_tree and self._bushes.are_in_sight())

        while not is_over():
            start, sighted = senses.feet, self._nearest(signs, GROVE)
            if sighted and math.dist(start, sighted) < STRIDE:
                self._legs.travel([around(sighted, 4)], 20 * STRIDE, is_over)
                self._explorer.dismiss(sighted)
                return
            course = angles_to(start, sighted)[1] if sighted else self._dry_course()
            self._legs.travel([around(ahead(start, course, STRIDE), 4)], 30 * STRIDE, is_over)
            senses.look_around(pitch=0)
            is_blocked = math.dist(start, senses.feet) < STRIDE / 3
            if is_blocked and sighted:
                senses.landmarks.dismiss(sighted)
            elif is_blocked:
                self._turn_aside()
            turns = turns + 1 if senses.feet == start else 0
            if turns == FULL_CIRCLE:
                self._map.forgive()  # the search that follows is willing to pay more for a way out
                return

    def _dry_course(self) -> float:
        """The held course, or the nearest to it that does not put out to sea. Rivers are swum."""
        course, feet, landmarks = self._held_course(), self._senses.feet, self._senses.landmarks

        def is_sea(turn: int) -> bool:
            stops = (ahead(feet, course + turn, distance) for distance in SOUNDINGS)
            return all(landmarks.sightings(self._map.liquids, stop, radius=0) for stop in stops)

        dry = course + next((turn for turn in (0, 40, -40, 80, -80, 120, -120) if not is_sea(turn)), 180)
        self._wake.append(feet)
        if dry != course and len(self._wake) == WAKE and math.dist(self._wake[0], feet) < 2 * STRIDE:
            self._course = dry  # on a headland, the old course would lead back to its tip for ever
            self._wake.clear()
        return dry

    def _climb_out(self, is_late: Callable[[], bool]) -> None:
        """Or until a new pickaxe is due, which the step will make before it climbs on."""

        def must_stop() -> bool:
            return is_late() or self._supplies.running_out

        self._map.forgive()
        while not (self._senses.outdoors or must_stop()) and self._explorer.climb(must_stop):
            pass

    def _break_out(self, down: bool) -> None:
        """Whatever the map says hems the agent in, look again, and make for the rock that it knows least of."""
        self._map.forgive()
        self._senses.look_around(pitch=20)
        feet = self._senses.feet

        def unseen(side: tuple[int, int]) -> int:
            line = (shifted(feet, side[0] * step, dy, side[1] * step) for step in range(STRIDE) for dy in (0, 1))
            return sum(self._map.block(cell) is None for cell in line)

        dx, dz = max(SIDES, key=unseen)
        goal, lowest = shifted(feet, dx * BREAKOUT, 0, dz * BREAKOUT), self._avatar.game.lava_level + 1 - feet[1]
        levels = (max(-BREAKOUT, lowest), max(-2, lowest)) if down else (max(-2, lowest), max(3, lowest))
        region = shifted(goal, -1, levels[0], -1), shifted(goal, 1, levels[1], 1)
        self._legs.travel([region], LONGEST, lambda: self._supplies.running_out)

    def _nearest(self, wanted: Array, area: float) -> Cell | None:
        feet = self._senses.feet
        seen = [cell for cell, shown in self._senses.landmarks.sightings(wanted, feet, radius=8) if shown > area]
        return min(seen, key=lambda cell: math.dist(cell, feet), default=None)

    def _held_course(self) -> float:
        """At first, on and away from the start: what lies behind has been seen."""
        if self._course is None:
            self._course = angles_to(self._senses.origin, self._avatar.position)[1]
        return self._course

    def _turn_aside(self) -> None:
        self._course = self._held_course() + 360 / FULL_CIRCLE
