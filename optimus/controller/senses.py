"""Every action passes through here, so that what it shows and what the body feels both reach the map."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from optimus.controller.avatar import Avatar
from optimus.controller.fusion import AIR, FELT, SURE
from optimus.controller.glimpses import Glimpses
from optimus.controller.landmarks import Landmarks
from optimus.controller.perception import Perception
from optimus.controller.sightings import Sightings
from optimus.controller.voxel_map import LIQUID, SOLID, VoxelMap
from optimus.core.contract import Action
from optimus.core.geometry import Cell, Point, angles_to, cell_at, centre, shifted, wrapped

COAST = 1.2  # on letting go of the keys, the body slides on for this many ticks' worth of its speed
SINKING = 0.05  # blocks a tick
OPEN_SKY, HORIZON = 0.02, 0.3  # a share of the frame, below this sine of elevation
AFLOAT = 2  # blocks under sea level, for the feet of a swimmer
SPECKS, WARY_TICKS = 3, 100
NEARBY = 30  # blocks


@dataclass(frozen=True, slots=True)
class Surroundings:
    height: int
    outdoors: bool
    swimming: bool
    blocks: tuple[str, ...]  # the commonest in the last frame that was read

    def __str__(self) -> str:
        place = "in water" if self.swimming else "outdoors" if self.outdoors else "underground"
        return f"{place} at height {self.height}, among {' and '.join(self.blocks) or 'nothing known'}"


class Senses:
    def __init__(self, avatar: Avatar, perception: Perception) -> None:
        self.avatar, self._perception = avatar, perception
        game = avatar.game
        self.map = VoxelMap(game, perception.kinds, avatar.position)
        self.landmarks = Landmarks(len(perception.kinds))
        ores = [
            source.name
            for source in game.sources.values()
            if source.rock > 1 and source.name not in game.tags["liquids"]
        ]
        self.glimpses = Glimpses(perception.kinds, self.map.mask(ores))
        self.sightings = Sightings(game, perception.kinds)
        self.submerged = False
        self.hurt = 0.0  # by the last action, falls aside
        self.origin = self.last_safe = cell_at(avatar.position)
        self.surface = math.inf  # the height at which the agent was last in the open
        self._water = next(name for name in game.tags["liquids"] if name not in game.tags["harmful"])
        self._drift = (0.0, 0.0)
        self._scalding = self.map.liquids & self.map.mask(game.tags["harmful"])
        self._daylight = self.map.mask([perception.kinds[AIR], *game.tags["leaves"]])
        self._shown = np.zeros(len(self._scalding), np.int64)  # rays of the last frame, by kind
        self._wary_until = self._sinking = 0

    def act(self, action: Action, look: bool = True) -> None:
        """Act, and unless told otherwise spend the time that it takes to read the frame."""
        avatar, ticks = self.avatar, action.get("ticks", 1)
        if self.swimming:
            action["jump"] = 1
        before, air, health, was_grounded = avatar.position, avatar.air, avatar.health, avatar.grounded
        was_hurt = self.hurt
        avatar.act(action)
        fallen = before[1] - avatar.position[1]
        # Some games take the breath in gulps, seconds apart.
        self.submerged = avatar.air < air or avatar.air == 0 or (self.submerged and avatar.air == air)
        self.hurt = 0.0 if avatar.grounded and fallen > 0 else max(health - avatar.health, 0.0)
        if cell_at(before)[::2] != cell_at(avatar.position)[::2] and was_grounded and not was_hurt:
            self.last_safe = cell_at(before)
        # In air, no two actions in a row lose height this slowly.
        is_slow = not (was_grounded or avatar.grounded) and 0 < fallen < SINKING * ticks
        self._sinking = self._sinking + 1 if is_slow else 0
        if self._sinking >= 2:
            self.map.believe(cell_at(avatar.position), SURE, self._water)
        coast = COAST / ticks if action.get("forward") else 0.0
        self._drift = (avatar.position[0] - before[0]) * coast, (avatar.position[2] - before[2]) * coast
        self.see() if look else self._feel()

    def look_at(self, point: Point) -> None:
        self.act({"camera": self.turn_to(point)})

    def look_around(self, pitch: float) -> None:
        for _ in range(4):
            self.act({"camera": [pitch - self.avatar.pitch, 90.0]})

    def surroundings(self) -> Surroundings:
        commonest = [kind for kind in np.argsort(-self._shown, stable=True)[:3] if kind != AIR and self._shown[kind]]
        blocks = tuple(self.map.kinds[kind] for kind in commonest)
        return Surroundings(math.floor(self.avatar.position[1]), self.outdoors, self.swimming, blocks)

    def is_near(self, kind: str) -> bool:
        """Whether such a block, plant or animal has been seen around here."""
        if self.sightings.follows(kind):
            return any(math.dist(seen.point, self.avatar.eye) < NEARBY for seen in self.sightings.remembered([kind]))
        return bool(self.map.nearest(self.map.mask([kind]), self.feet, NEARBY, 1))

    @property
    def outdoors(self) -> bool:
        return self.avatar.position[1] >= self.surface - 2

    @property
    def wary(self) -> bool:
        """Whether lava was in sight just now."""
        return self.avatar.tick < self._wary_until

    def spot_lava(self, cell: Cell, face: Cell, share: float) -> None:
        """If lava fills so much of one face of an open cell, it lies right behind: colour is surer than depth."""
        axis, eye, percept = int(np.argmax(np.abs(face))), np.array(self.avatar.eye), self._percept
        middle = np.add(centre(cell), np.divide(face, 2))
        outward = percept.rays[:, axis] * face[axis] > 1e-3
        rays = percept.rays[outward]
        crossings = eye + rays * ((middle[axis] - eye[axis]) / rays[:, [axis]])
        shown = percept.kinds[outward][(np.abs(crossings - middle) < 0.42).all(1)]
        lava = shown[self._scalding[shown]]
        if len(lava) > max(SPECKS, share * len(shown)):
            self.map.believe(shifted(cell, *face), SURE, self.map.kinds[lava[0]])

    def turn_to(self, point: Point) -> list[float]:
        pitch, yaw = angles_to(self.resting_eye, point)
        return [pitch - self.avatar.pitch, wrapped(yaw - self.avatar.yaw)]

    @property
    def resting_eye(self) -> Point:
        """Where the eye will be once the body has stopped sliding."""
        x, y, z = self.avatar.eye
        return x + self._slide(0, self._drift[0]), y, z + self._slide(2, self._drift[1])

    @property
    def feet(self) -> Cell:
        """The cell that the agent stands in. Leaning over an edge, it is the one that has the floor."""
        position = self.avatar.position
        under = sorted(self.footprint(), key=lambda cell: math.dist(centre(cell), position))
        floored = (cell for cell in under if self.map.has(shifted(cell, dy=-1), SOLID) and self.avatar.grounded)
        return next(floored, shifted(under[0], dy=-self._is_bobbing(under[0])))

    @property
    def swimming(self) -> bool:
        feet = cell_at(self.avatar.position)
        wading = self.avatar.grounded and not self.map.has(shifted(feet, dy=1), LIQUID)
        return self.submerged or self._is_bobbing(feet) or (self.map.has(feet, LIQUID) and not wading)

    def footprint(self, position: Point | None = None) -> list[Cell]:
        x, y, z = position or self.avatar.position
        half = self.avatar.game.body.width / 2 - 1e-4
        xs, zs = (range(math.floor(middle - half), math.floor(middle + half) + 1) for middle in (x, z))
        return list(itertools.product(xs, [math.floor(y + 1e-4)], zs))

    def _is_bobbing(self, feet: Cell) -> bool:
        """Whether a stroke has lifted the feet just clear of the water."""
        is_clear = not (self.avatar.grounded or self.map.has(feet, LIQUID))
        return is_clear and self.map.has(shifted(feet, dy=-1), LIQUID)

    def _slide(self, axis: int, drift: float) -> float:
        """The drift along one axis, cut short by a wall."""
        feet, start = cell_at(self.avatar.position), self.avatar.position[axis]
        sign = 1 if drift > 0 else -1
        ahead = shifted(feet, sign * (axis == 0), 0, sign * (axis == 2))
        if drift and (self.map.has(ahead, SOLID) or self.map.has(shifted(ahead, dy=1), SOLID)):
            room = 0.5 - self.avatar.game.body.width / 2 - (start - feet[axis] - 0.5) * sign
            return sign * min(abs(drift), max(room, 0))
        return drift

    def see(self) -> None:
        """Read the latest frame."""
        avatar = self.avatar
        frame, field_of_view = avatar.observation["rgb"], avatar.game.body.field_of_view
        percept = self._perception.see(frame, avatar.eye, avatar.pitch, avatar.yaw, field_of_view)
        self.map.absorb(self.sightings.take_from(percept, avatar.eye, avatar.tick), avatar.eye, self.submerged)
        self.landmarks.absorb(percept, avatar.eye)
        self.glimpses.absorb(percept, avatar.eye)
        self._percept, self._shown = percept, np.bincount(percept.kinds, minlength=len(self._scalding))
        if self._shown @ self._scalding > SPECKS:
            self._wary_until = avatar.tick + WARY_TICKS
        # From a pit there are sky and leaves too, but none near the horizon. Deep down, that is only distance.
        open_air = self._daylight[percept.kinds] & (percept.rays[:, 1] < HORIZON)
        is_open = open_air.mean() > OPEN_SKY and avatar.position[1] > avatar.game.sea_level - AFLOAT
        if (is_open or avatar.position[1] > self.surface) and not self.submerged:
            self.surface = math.floor(avatar.position[1])
        self._feel()

    def _feel(self) -> None:
        avatar, under = self.avatar, self.footprint()
        levels = math.ceil(avatar.position[1] + avatar.game.body.height - 1e-4) - under[0][1]
        for cell in (shifted(feet, dy=level) for feet in under for level in range(levels)):
            if self.submerged and cell[1] <= avatar.eye[1]:
                self.map.believe(cell, SURE, self._water)
            elif not self.map.has(cell, LIQUID) or (cell[1] + 0.85 > avatar.eye[1] > cell[1]):
                self.map.believe(cell, -FELT)
        floors = [shifted(feet, dy=-1) for feet in under]
        if avatar.grounded and len(floors) == 1:
            self.map.believe(floors[0], FELT)
