"""Follows routes, a look, a blow or a move at a time."""

from collections import deque
from collections.abc import Callable, Sequence

from optimus.controller import reflexes
from optimus.controller.footing import Footing
from optimus.controller.hands import Hands
from optimus.controller.motor import Motor, between
from optimus.controller.moves import Ground, is_walkway
from optimus.controller.routing import Move, Region, Route, route_to, route_to_dig
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import HOPELESS, LIQUID, SOLID
from optimus.core.geometry import Cell, centre, shifted

STRIDE = 3  # blocks run between two looks
DITHERING, MEMORY = 5, 20  # so many tries at one cell, among the last so many
TO_THE_EDGE, PAST_THE_EDGE = 0.5, 0.72


class Legs:
    def __init__(self, senses: Senses, hands: Hands) -> None:
        self._senses, self._avatar, self._map, self._hands = senses, senses.avatar, senses.map, hands
        self._motor, self._footing = Motor(senses), Footing(senses)
        self._tried: deque[Cell] = deque(maxlen=MEMORY)

    def ground(self) -> Ground:
        body = self._avatar.game.body
        return Ground(
            belief=self._map.layers.belief,
            trouble=self._map.layers.trouble,
            traits=self._map.traits,
            dig_ticks=self._hands.toolkit.dig_ticks(),
            walk=1 / body.sprint_speed,
            safe_fall=body.safe_fall,
            can_build=self._hands.filler() is not None,
        )

    def travel(self, regions: Sequence[Region], budget: float, until: Callable[[], object] = lambda: False) -> bool:
        """Go to one of the regions, unless that takes more than `budget` ticks. Ends early, and true, on `until`."""
        deadline = self._avatar.tick + budget
        while not until():
            self.recover()
            route = route_to(self.ground(), self._senses.feet, regions)
            if not route.moves or self._avatar.tick + route.ticks * (route.goal is not None) > deadline:
                return route.goal is not None and not route.moves
            self._advance(route.moves)
        return True

    def approach(self, route: Route, block: Cell) -> None:
        """Do the next thing towards digging `block`, at the end of `route`."""
        self._advance(route.moves) if route.moves else self._clear(block)

    def dig_out(self, cell: Cell, budget: float, until: Callable[[], object] = lambda: False) -> None:
        """Get to a block and dig it, unless that proves hopeless or takes more than `budget` ticks."""
        deadline = self._avatar.tick + budget
        while self._map.has(cell, SOLID) and self._map.trouble(cell) < HOPELESS:
            if self._avatar.tick >= deadline or until():
                return
            self.approach(route_to_dig(self.ground(), self._senses.feet, [cell], budget), cell)

    def recover(self) -> None:
        reflexes.recover(self._senses, self._motor)

    def stand_square(self) -> None:
        """In the middle of a cell, from where all its neighbours can be seen and built on."""
        self.recover()
        self._motor.step_to(centre(self._senses.feet))

    def _advance(self, moves: Sequence[Move]) -> None:
        feet, move = self._senses.feet, moves[0]
        if blocked := [cell for cell in _swept(feet, move.to) if self._map.has(cell, SOLID)]:
            self._clear(blocked[0])
            return
        self._tried.append(move.to)
        if self._tried.count(move.to) >= DITHERING:
            self._avatar.report_fallback(f"avoiding {move.to}, after many tries at it")
            self._map.shun(move.to)
        floor, filler = shifted(move.to, dy=-1), self._hands.filler()
        if move.built and filler and floor == feet:
            self._motor.pillar(filler)
        elif move.built and filler and floor == self._footing.inspected:
            self._bridge(floor, filler)
        elif move.built or not (self._footing.trusts(floor) or self._map.has(move.to, LIQUID)):
            self._inspect(floor)
        else:
            self._motor.go(feet, self._farthest(feet, moves))
            self.recover()
            # After a step into a fresh tunnel there is nothing new to see before the next blow.
            if len(moves) > 1 or not self._map.has(shifted(move.to, dy=2), SOLID):
                self._senses.see()

    def _clear(self, cell: Cell) -> None:
        began = self._avatar.tick
        if self._hands.view_of(cell)[1]:
            self.stand_square()
        self._hands.work_on(cell)
        if self._avatar.tick == began:
            self._map.shun(cell)
            self._senses.look_at(centre(cell))

    def _inspect(self, floor: Cell) -> None:
        """Look at a floor, and the second time from the edge."""
        if self._hands.view_of(floor)[1] or floor == self._footing.inspected or self._footing.is_perilous(floor):
            self._motor.lean_over(floor, TO_THE_EDGE)
        self._footing.inspect(floor, self._hands.view_of(floor)[0])
        is_doubtful = self._map.has(floor, SOLID) and not self._footing.trusts(floor)
        if is_doubtful and self._tried.count(shifted(floor, dy=1)) >= 2:
            self._map.shun(shifted(floor, dy=1))

    def _bridge(self, floor: Cell, filler: str) -> None:
        self._footing.inspected = None
        if not self._hands.place(filler, floor):
            # From far enough out, the side of the agent's own floor is there to build on.
            own = centre(self._senses.feet)
            self._motor.lean_over(floor, PAST_THE_EDGE)
            self._senses.act({"sneak": 1, "ticks": 3}, look=False)
            if not self._hands.place(filler, floor):
                self._map.shun(shifted(floor, dy=1))
                self._motor.step_to(own, sneak=True)

    def _farthest(self, feet: Cell, moves: Sequence[Move]) -> Cell:
        """The last cell of the route's level start that can be run to in a straight line."""
        ground, best = self.ground(), moves[0].to
        for move in moves[1:STRIDE] if best[1] == feet[1] else ():
            line = (between(self._avatar.position, centre(move.to), step / 8) for step in range(1, 9))
            cells = {cell for point in line for cell in self._senses.footprint(point)}
            is_safe = all(is_walkway(ground, *cell) and self._footing.trusts(shifted(cell, dy=-1)) for cell in cells)
            if move.to[1] != feet[1] or not is_safe or any(map(self._map.trouble, cells)):
                break
            best = move.to
        return best


def _swept(feet: Cell, to: Cell) -> list[Cell]:
    """The cells that must be open for a move, in the order to dig them."""
    column = [(to[0], y, to[2]) for y in range(to[1], max(feet[1], to[1]) + 2)]
    return [shifted(feet, dy=2), *column] if to[1] > feet[1] else column[::-1]
