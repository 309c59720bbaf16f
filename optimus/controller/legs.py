"""Turns routes into keys and camera moves, and corrects the map when the body disagrees with it."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from optimus.controller.footing import Footing
from optimus.controller.fusion import FELT, SURE
from optimus.controller.hands import Hands
from optimus.controller.moves import Ground, is_walkway
from optimus.controller.routing import Move, Region, Route, route_to
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import HARMFUL, LIQUID, SOLID
from optimus.core.contract import Action
from optimus.core.geometry import Cell, Point, cell_at, centre, shifted

STRIDE = 3  # blocks run between two looks
GAZE = 22.0  # pitch on the move: the next floor and the horizon are both in view
ARRIVED = 0.16
JUMP_TICKS = 4  # until the feet are a block up
DITHERING, MEMORY = 5, 20  # so many tries at one cell, among the last so many


class Legs:
    def __init__(self, senses: Senses, hands: Hands) -> None:
        self._senses, self._avatar, self._map, self._hands = senses, senses.avatar, senses.map, hands
        self._body = senses.avatar.game.body
        self._tried: deque[Cell] = deque(maxlen=MEMORY)
        self._footing = Footing(senses)

    def ground(self) -> Ground:
        layers, dig_ticks, can_build = (
            self._map.layers,
            self._hands.toolkit.dig_ticks(),
            self._hands.filler() is not None,
        )
        walk = 1 / self._body.sprint_speed
        return Ground(layers.belief, layers.trouble, self._map.traits, dig_ticks, walk, self._body.safe_fall, can_build)

    def travel(self, regions: Sequence[Region], budget: float, until: Callable[[], object] = lambda: False) -> bool:
        """Go to one of the regions, unless that takes more than `budget` ticks. Ends early, and true, on `until`."""
        deadline = self._avatar.tick + budget
        while not until():
            self.recover()
            route = route_to(self.ground(), self._senses.feet, regions)
            if not route.moves or self._avatar.tick + route.ticks * (route.goal is not None) > deadline:
                return route.goal is not None and not route.moves
            self.advance(route)
        return True

    def advance(self, route: Route) -> None:
        """Do the next thing that the route needs: one look, one block dug, or one move."""
        feet, move = self._senses.feet, route.moves[0]
        blocked = [cell for cell in _swept(feet, move.to) if self._map.has(cell, SOLID)]
        if blocked:
            self._clear(blocked[0])
            return
        self._tried.append(move.to)
        if self._tried.count(move.to) >= DITHERING:
            self._avatar.report_fallback(f"avoiding {move.to}, after many tries at it")
            self._map.shun(move.to)
        floor = shifted(move.to, dy=-1)
        if move.built and floor in (feet, self._footing.inspected):
            self._build(feet, move)
        elif move.built or not (self._footing.trusts(floor) or self._map.has(move.to, LIQUID)):
            self._check_floor(floor)
        else:
            self._go(feet, self._farthest(feet, route.moves), last=len(route.moves) == 1)

    def approach(self, route: Route, block: Cell) -> None:
        """Do the next thing towards digging `block`, at the end of `route`."""
        self.advance(route) if route.moves else self._clear(block)

    def _clear(self, cell: Cell) -> None:
        """Work on a cell beside or above, from the middle of the agent's own if that gives a better view."""
        if self._hands.view_of(cell)[1]:
            self.step_to(centre(self._senses.feet))
        self._hands.work_on(cell)

    def step_to(self, point: Point, sneak: bool = False) -> None:
        """Shuffle to a spot close by, on the same level."""
        speed = self._body.walk_speed * (0.3 if sneak else 1)
        if ticks := round(self._distance(point) / speed):
            self._senses.act(self._towards(point) | {"ticks": min(ticks, 20), "sneak": sneak}, look=False)

    def recover(self) -> None:
        """Reflexes: land, come up for air, and get out of whatever hurts."""
        senses, avatar = self._senses, self._avatar
        for _ in range(20):
            if senses.hurt and not senses.submerged:
                self._escape()
            elif senses.submerged and not self._map.has(shifted(cell_at(avatar.eye), dy=1), SOLID):
                senses.act({"camera": [-60 - avatar.pitch, 0], "ticks": 5})
            elif not avatar.grounded and not senses.swimming:
                self._fall()
            else:
                return

    def _fall(self) -> None:
        position = self._avatar.position
        drop = position[1] - self._map.landing(cell_at(position))[1]
        self._senses.act({"ticks": max(math.ceil(math.sqrt(drop) * 3), 2)}, look=False)

    def _escape(self) -> None:
        senses, avatar = self._senses, self._avatar
        feet = senses.feet
        if any(self._map.neighbours(shifted(feet, dy=dy), HARMFUL) for dy in (0, 1)) or senses.hurt > 2:
            avatar.report_fallback(f"fleeing harm at {feet}")
            self._map.shun(feet, 3)
            senses.act(self._towards(centre(senses.last_safe)) | {"jump": 1, "ticks": 12})
        else:
            avatar.report_fallback(f"digging out of a cave-in at {feet}")
            for dy in (0, 1, 2):
                self._map.believe(shifted(feet, dy=dy), 0)
            senses.act({"camera": [60 - avatar.pitch, 0], "attack": 1, "ticks": 20}, look=False)
            senses.act({"ticks": 10})

    def _check_floor(self, floor: Cell) -> None:
        point, hidden = self._hands.view_of(floor)
        if hidden or floor == self._footing.inspected:
            own = centre(self._senses.feet)
            self.step_to(_between(own, centre(floor), 0.5), sneak=True)
            point, _ = self._hands.view_of(floor)
        self._senses.inspect_floor(floor, point)
        self._footing.inspected = floor
        if (
            self._map.has(floor, SOLID)
            and not self._footing.trusts(floor)
            and self._tried.count(shifted(floor, dy=1)) >= 2
        ):
            self._map.shun(shifted(floor, dy=1))

    def _farthest(self, feet: Cell, moves: Sequence[Move]) -> Cell:
        """The last cell of the route's level start that can be run to in a straight line."""
        ground, best = self.ground(), moves[0].to
        for move in moves[1:STRIDE] if best[1] == feet[1] else ():
            goal = centre(move.to)
            line = (_between(self._avatar.position, goal, step / 8) for step in range(1, 9))
            cells = {cell for point in line for cell in self._senses.footprint(point)}
            is_safe = all(is_walkway(ground, *cell) and self._footing.trusts(shifted(cell, dy=-1)) for cell in cells)
            if move.to[1] != feet[1] or not is_safe or any(map(self._map.trouble, cells)):
                break
            best = move.to
        return best

    def _go(self, feet: Cell, to: Cell, last: bool) -> None:
        senses, avatar, goal = self._senses, self._avatar, centre(to)
        rise, stalls = to[1] - feet[1], 0
        for _ in range(8):
            before, distance = avatar.position, self._distance(goal)
            climbing = avatar.position[1] < to[1] - 0.01
            wet = senses.swimming or self._map.has(cell_at(before), LIQUID)
            sprint = rise == 0 and distance > 1.2 and not wet
            speed = self._body.sprint_speed if sprint else self._body.walk_speed
            action = self._towards(goal) if distance > ARRIVED else {}
            action |= {"sprint": sprint, "jump": climbing and (avatar.grounded or wet)}
            ticks = 6 if wet else JUMP_TICKS + 3 if action["jump"] else max(round(distance / speed), 1)
            senses.act(action | {"ticks": min(ticks, 20)}, look=False)
            near = self._distance(goal) < (ARRIVED if rise < 0 and avatar.position[1] >= feet[1] else 0.45)
            if (near and avatar.position[1] > to[1] - (0.6 if wet else 0.01)) or avatar.position[1] < min(
                feet[1], to[1] + 0.9
            ) - 0.01 - wet:
                break
            stalls += math.dist(before[::2], avatar.position[::2]) < 0.05 and abs(before[1] - avatar.position[1]) < 0.3
            if stalls == 2 or senses.hurt:
                self._bump(feet, to)
                return
        if rise < 0 and avatar.grounded and avatar.position[1] == feet[1]:
            senses.act({"ticks": 3}, look=False)
            if avatar.position[1] == feet[1] and len(senses.footprint()) > 1:
                self._map.shun(to)
        self.recover()
        if not last or not self._map.has(shifted(to, dy=2), SOLID):
            senses.see()

    def _bump(self, feet: Cell, to: Cell) -> None:
        """Something that the map lacks is in the way. Look; if it still does not show, take it to be there."""
        (x, y, z), goal = self._avatar.position, centre(to)
        distance = max(math.hypot(goal[0] - x, goal[2] - z), 1e-6)
        nudged = x + (goal[0] - x) / distance * 0.2, max(y, to[1]), z + (goal[2] - z) / distance * 0.2
        own = {cell[::2] for cell in self._senses.footprint()}
        ahead = [cell for cell in self._senses.footprint(nudged) if cell[::2] not in own]
        suspects = [shifted(cell, dy=dy) for cell in ahead for dy in (1, 0)] + [shifted(feet, dy=2)] * (to[1] > feet[1])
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

    def _build(self, feet: Cell, move: Move) -> None:
        senses, avatar, filler = self._senses, self._avatar, self._hands.filler()
        assert filler is not None
        floor, had, self._footing.inspected = shifted(move.to, dy=-1), avatar.count(filler), None
        if floor == feet:
            self.step_to(centre(feet))
            senses.act({"camera": [90 - avatar.pitch, 0], "jump": 1, "ticks": JUMP_TICKS}, look=False)
            senses.act({"place": filler, "ticks": 4}, look=False)
            if avatar.count(filler) < had:
                self._map.believe(floor, SURE, filler)
            else:
                self._map.believe(shifted(feet, dy=2), 0)
            self.recover()
            senses.act({"camera": [-70 - avatar.pitch, 0]})
        elif not self._hands.place(filler, floor):
            # Sneaking, the body can lean far enough out to see the side of its own floor.
            own, goal = centre(feet), centre(move.to)
            self.step_to(_between(own, goal, 0.72), sneak=True)
            senses.act({"sneak": 1, "ticks": 3}, look=False)
            if not self._hands.place(filler, floor):
                self._map.shun(move.to)
                self.step_to(own, sneak=True)

    def _towards(self, point: Point) -> Action:
        return {"forward": 1, "camera": [GAZE - self._avatar.pitch, self._senses.turn_to(point)[1]]}

    def _distance(self, point: Point) -> float:
        return math.dist(self._senses.resting_eye[::2], point[::2])


def _between(start: Point, end: Point, share: float) -> Point:
    """On the level of `start`."""
    return start[0] + (end[0] - start[0]) * share, start[1], start[2] + (end[2] - start[2]) * share


def _swept(feet: Cell, to: Cell) -> list[Cell]:
    """The cells that must be open for a move, in the order to dig them."""
    overhead = [shifted(feet, dy=2)] * (to[1] > feet[1])
    column = [(to[0], y, to[2]) for y in range(max(feet[1], to[1]) + 1, to[1] - 1, -1)]
    return overhead + (column[::-1] if to[1] > feet[1] else column)
