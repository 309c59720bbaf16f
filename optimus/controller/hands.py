"""Digging and placing single blocks, and checking that it worked."""

import math
from collections.abc import Callable, Iterator

from optimus.controller.fusion import FELT, SEEN
from optimus.controller.senses import Senses
from optimus.controller.toolkit import Toolkit
from optimus.controller.voxel_map import HARMFUL, HOPELESS, LIQUID, LOOSE, SOLID
from optimus.core.contract import LONGEST_HOLD, Action
from optimus.core.geometry import FACES, Cell, Point, centre, shifted

SPOTS = ((0, 0), (0.3, 0), (-0.3, 0), (0, 0.3), (0, -0.3), (0.42, 0), (-0.42, 0), (0, 0.42), (0, -0.42))  # on a face
FLOWING_IN = FACES[:5]  # liquids come from the sides and from above
CAVE_IN_TICKS, LONGEST_BLIND, PATIENCE = 10, 70, 60
SLOW = 8  # ticks past the expected time, after which a tool that has not worn is cause for a look


class Hands:
    def __init__(self, senses: Senses, toolkit: Toolkit) -> None:
        self._senses, self._avatar, self._map, self.toolkit = senses, senses.avatar, senses.map, toolkit
        self._game = senses.avatar.game
        mapped = (self._game.blocks[kind] for kind in self._map.kinds[1:] if not self._game.body.pickup_delay)
        self._instant_drops = {item for block in mapped for drop in block.drops for item in drop.items}
        self._instant_drops |= set(self._game.tags["stems"])
        self._ready_at = 0  # the tick at which the pause after the last block ends
        self.on_dug: Callable[[Cell, str], None] | None = None

    def filler(self) -> str | None:
        """The most plentiful block to build with."""
        count = self._avatar.count
        spare = (item for item in self._game.tags["filler"] if count(item) > self.toolkit.reserved(item))
        return max(spare, key=count, default=None)

    def view_of(self, cell: Cell) -> tuple[Point, Cell | None]:
        """A point on the cell to aim at, and what hides it if every point is hidden."""
        eye = self._senses.resting_eye
        points = [point for face in FACES for point in _points_on(cell, face, eye)]
        # The middle of a face, and of those the lowest, so that the floor is in the picture once the block is gone.
        points.sort(key=lambda point: (round(math.dist(point, centre(cell)), 2), point[1]))
        for point in points:
            if not self._map.obstacle(eye, point, cell):
                return point, None
        point = points[0] if points else centre(cell)
        return point, self._map.obstacle(eye, point, cell)

    def work_on(self, cell: Cell) -> None:
        """Take one step towards clearing a cell: look at it if in doubt, or dig it, or dig what hides it."""
        point, obstacle = self.view_of(cell)
        if obstacle and obstacle != shifted(self._senses.feet, dy=-1):
            cell, (point, obstacle) = obstacle, self.view_of(obstacle)
        believed = self._map.block(cell)
        if not self._map.is_seen(cell):
            self._senses.look_at(point)
            if not self._map.has(cell, SOLID) or self._map.block(cell) != believed:
                return
        if obstacle or math.dist(self._avatar.eye, point) > self._game.body.reach or self._holds_back_harm(cell):
            self._map.shun(cell)
        else:
            self._dig(cell, point)

    def place(self, item: str, cell: Cell) -> bool:
        eye, had = self._senses.resting_eye, self._avatar.count(item)
        for face in reversed(FACES):
            support, inward = shifted(cell, *face), (-face[0], -face[1], -face[2])
            if not (self._map.has(support, SOLID) and self._map.block(support)):
                continue
            for point in _points_on(support, inward, eye):
                if math.dist(eye, point) < self._game.body.reach and not self._map.obstacle(eye, point, support):
                    self._senses.act({"camera": self._senses.turn_to(point), "place": item}, look=False)
                    if self._avatar.count(item) == had:
                        # Grass is not on the map, and it catches the crosshair. A touch clears it.
                        self._senses.act({"attack": 1, "ticks": 2}, look=False)
                        self._senses.act({"place": item}, look=False)
                    if placed := self._avatar.count(item) < had:
                        self._map.believe(cell, SEEN // 2, item)  # unless the frame shows that it went elsewhere
                    self._senses.see()
                    return placed
        return False

    def use(self, item: str, cell: Cell) -> bool:
        """Returns False if the cell shows no block to use it on."""
        point, obstacle = self.view_of(cell)
        if obstacle or not (self._map.has(cell, SOLID) and self._map.is_seen(cell)):
            return False
        self._senses.act({"camera": self._senses.turn_to(point), "equip": item, "use": 1})
        if self._avatar.uses_left()[item]:
            self.toolkit.chosen = dict.fromkeys(self._map.kinds, item)
            self.work_on(cell)
            self.toolkit.chosen = {}
        return True

    def can_scoop(self, cell: Cell) -> bool:
        eye, point = self._senses.resting_eye, _surface_of(cell)
        return math.dist(eye, point) < self._game.body.reach - 0.5 and not self._map.obstacle(eye, point, cell)

    def scoop(self, cell: Cell, bucket: str) -> None:
        """Only a source can be scooped, and it looks like the rest, so a cell that gives nothing is passed over."""
        self._senses.act({"camera": self._senses.turn_to(_surface_of(cell)), "ticks": 3}, look=False)  # to come to rest
        self._senses.act({"camera": self._senses.turn_to(_surface_of(cell)), "equip": bucket, "use": 1})
        self._map.shun(cell, HOPELESS - 1)

    def _dig(self, cell: Cell, point: Point) -> None:
        avatar, senses = self._avatar, self._senses
        block = self._map.block(cell) or self.toolkit.rock
        tool = self._tool_for(block)
        expected = self._game.dig_ticks(block, tool, grounded=not senses.swimming, submerged=senses.submerged)
        if math.isinf(expected):
            self._map.shun(cell, HOPELESS)
            return
        # Wear on a tool tells that a block broke, as does a drop that comes at once. Failing both only the frame can,
        # so it makes surer first.
        tells = bool(tool or self._instant_drops)
        due = max(avatar.tick, self._ready_at) + max(int(expected), 1) + (0 if tells else 2)
        uses, drops = avatar.uses_left()[tool or ""], avatar.count(*self._instant_drops)
        next_look = min(due + SLOW * tells, avatar.tick + LONGEST_BLIND)
        action: Action = {"camera": senses.turn_to(point)}
        if tool and tool != avatar.held:
            action["equip"] = tool
        while avatar.tick < due + 2 * expected + PATIENCE:
            # Past the expected time the holds grow, so that a block that is only a little slower costs little.
            ticks = due - avatar.tick if avatar.tick < due else 2 + (avatar.tick - due) // 2
            senses.act(action | {"attack": 1, "ticks": min(ticks, LONGEST_HOLD)}, look=False)
            action = {}
            if avatar.uses_left()[tool or ""] < uses or avatar.count(*self._instant_drops) > drops:
                self._look_into(cell, -FELT)
            elif avatar.tick >= next_look:
                self._look_into(cell, SEEN if tells or avatar.tick < due else 0)
                next_look = avatar.tick + (LONGEST_HOLD if avatar.tick < due else 0)
            if not self._map.has(cell, SOLID):
                self._ready_at = avatar.tick + self._game.body.dig_pause - (0 if tells else 2)
                self._settle(cell, block)
                return
            if senses.hurt or senses.submerged or self._tool_for(self._map.block(cell) or block) != tool:
                return
        avatar.report_fallback(f"gave up digging at {cell}, taken for {block}")
        self._map.believe(cell, -FELT)  # most likely nothing is there; if something is, walking into it will tell
        self._map.shun(cell, HOPELESS - 1)

    def _look_into(self, cell: Cell, evidence: int) -> None:
        self._map.believe(cell, evidence)
        for bared in self._map.neighbours(cell, SOLID):
            self._map.doubt(bared)  # whatever was believed about it was seen through a block
        self._senses.see()

    def _settle(self, cell: Cell, block: str) -> None:
        """Deal with what digging let loose."""
        if self.on_dug:
            self.on_dug(cell, block)
        for face in FLOWING_IN if self._senses.wary else ():
            if not self._map.is_felt(shifted(cell, *face), as_open=True):
                self._senses.spot_lava(cell, face, share=0.6)
        feet, filler = self._senses.feet, self.filler()
        if self._map.neighbours(cell, LIQUID, FLOWING_IN) and filler and not self._map.has(feet, LIQUID):
            self._avatar.report_fallback(f"sealing {cell} against a liquid")
            self._senses.act({"ticks": self._game.body.pickup_delay + 1}, look=False)  # or the drop is walled in
            self.place(filler, cell)
            self._map.shun(cell, HOPELESS)
        elif self._map.has(shifted(cell, dy=1), LOOSE):
            self._senses.act({"ticks": CAVE_IN_TICKS}, look=False)
            for changed in (cell, shifted(cell, dy=1), self._map.landing(cell)):
                self._map.believe(changed, 0)
            self._senses.see()
        elif not self._map.has(cell, LIQUID):
            self._map.believe(cell, -FELT)

    def _tool_for(self, block: str) -> str | None:
        """The best tool; failing that one already in hand, whose wear shows when the block breaks."""
        held, game = self._avatar.held, self._game
        tool = self.toolkit.best(block)
        if (
            tool is None
            and held in game.items
            and game.items[held].durability
            and held not in game.blocks[block].tool_drops
        ):
            return held
        return tool

    def _holds_back_harm(self, cell: Cell) -> bool:
        return any(self._map.has(near, HARMFUL) for near in self._map.neighbours(cell, LIQUID, FLOWING_IN))


def _surface_of(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.8, cell[2] + 0.5


def _points_on(cell: Cell, face: Cell, eye: Point) -> Iterator[Point]:
    """Points on one face of a cell, if that face is turned to the eye."""
    axis = next(axis for axis in range(3) if face[axis])
    middle = [coordinate + 0.5 * normal for coordinate, normal in zip(centre(cell), face, strict=True)]
    if (eye[axis] - middle[axis]) * face[axis] > 0.05:
        for spot in SPOTS:
            offsets = [*spot[:axis], 0, *spot[axis:]]
            yield middle[0] + offsets[0], middle[1] + offsets[1], middle[2] + offsets[2]
