"""Whether a floor is really there. Most deaths by falling or by lava come from a wrong answer."""

from optimus.controller.senses import Senses
from optimus.controller.voxel_map import LOOSE
from optimus.core.geometry import SIDES, Cell, Point, shifted

# Evidence. A floor below the agent's own shows little of itself, so even a clear look at it gives less.
FAIR, GOOD, FIRM = 20, 30, 45
SETTLING_TICKS = 6
LONG_DROP = 8
DOWN = (0, -1, 0)


class Footing:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._map = senses, senses.map
        self.inspected: Cell | None = None  # the floor that was looked at last, on purpose

    def inspect(self, floor: Cell, point: Point) -> None:
        if self._may_give_way(floor):
            self._senses.act({"ticks": SETTLING_TICKS}, look=False)
        self.inspected = floor
        self._map.doubt(floor)
        self._senses.look_at(point)
        self._senses.spot_lava(shifted(floor, dy=1), DOWN, share=0.1)

    def _may_give_way(self, floor: Cell) -> bool:
        """Gravel can hang over a cave until the block on it is dug."""
        return self._map.has(floor, LOOSE) and self._map.is_felt(shifted(floor, dy=1), as_open=True)

    def is_perilous(self, floor: Cell) -> bool:
        """Whether it is a step down over lava, or beside a known drop. That is looked at from the edge, every time."""
        avatar = self._senses.avatar
        if floor[1] >= round(avatar.position[1]) - 1:
            return False
        beneath = (shifted(floor, dx, -avatar.game.body.safe_fall, dz) for dx, dz in ((0, 0), *SIDES))
        return floor[1] <= avatar.game.lava_level + LONG_DROP or "air" in map(self._map.block, beneath)

    def trusts(self, floor: Cell) -> bool:
        senses = self._senses
        if self._map.is_felt(floor):
            return True
        drop = round(senses.avatar.position[1]) - 1 - floor[1]
        is_risky = senses.wary or self._may_give_way(floor) or self.is_perilous(floor)
        is_fresh = floor == self.inspected or (drop <= 1 and not is_risky)
        if drop <= 0:
            return is_fresh and self._map.is_seen(floor, FAIR if senses.outdoors else FIRM)
        if drop == 1 and self._map.is_felt(shifted(floor, dy=1), as_open=True):
            return is_fresh and self._map.is_seen(floor, FAIR)  # a step dug just now, in what was solid rock
        if drop == 1 and senses.outdoors:
            return is_fresh and self._map.is_seen(floor, GOOD)
        # Through a natural opening, a distant floor is easily taken for a near one.
        return floor == self.inspected and self._map.is_seen(floor, FIRM)
