"""The player's body: movement and health, a tick at a time. Speeds are in blocks a tick."""

import math

from optimus.core.contract import Action
from optimus.core.game import Body
from optimus.core.geometry import Cell, Point, cell_at, wrapped
from optimus.worlds.overworld.collision import SKIN, immersion, overlaps, slide
from optimus.worlds.overworld.hunger import Hunger
from optimus.worlds.overworld.palette import CUBE, FILL_HEIGHT, IDS, KIND, LAVA, SHAPE, WATER
from optimus.worlds.overworld.voxels import Voxels

GRAVITY, FALL_DRAG = 0.08, 0.98
GROUND_PUSH, GROUND_DRAG = 0.1, 0.546
AIR_PUSH, AIR_DRAG = 0.02, 0.91
WATER_DRAG, LAVA_DRAG, SWIM_LIFT, CURRENT = 0.8, 0.5, 0.04, 0.014
JUMP, SPRINT_JUMP, CLIMB_ASHORE, JUMP_PAUSE = 0.42, 0.2, 0.3, 10
SPRINT, SNEAK, KEY_STRENGTH = 1.3, 0.3, 0.98
WADING_DEPTH, STEP = 0.4, 0.6
REST = 0.003  # anything slower stops
IMMUNE_TICKS, BURN_TICKS = 10, 300


class Player:
    def __init__(self, body: Body, voxels: Voxels, position: Point, yaw: float, hunger: Hunger) -> None:
        self.body, self.voxels, self.hunger = body, voxels, hunger
        self.position, self.pitch, self.yaw = position, 0.0, yaw
        self.velocity: Point = (0.0, -GRAVITY * FALL_DRAG, 0.0)
        self.grounded = self._is_supported(0, 0, depth=0.01)
        self.health, self.air = float(body.health), body.air
        self.death: str | None = None  # its cause
        self._fallen = 0.0
        self._jump_pause = self._immune = self._burning = 0
        self._last_damage = 0.0

    @property
    def eye(self) -> Point:
        x, y, z = self.position
        return x, y + self.body.eye_height, z

    @property
    def submerged(self) -> bool:
        return bool(KIND[self.voxels[cell_at(self.eye)]] == WATER) and self._immersion(WATER)[0] > self.body.eye_height

    def turn(self, pitch: float, yaw: float) -> None:
        self.pitch, self.yaw = min(max(self.pitch + pitch, -90.0), 90.0), wrapped(self.yaw + yaw)

    def occupies(self, cell: Cell) -> bool:
        low, high = self._box()
        return all(low[axis] + SKIN < cell[axis] + 1 and high[axis] - SKIN > cell[axis] for axis in range(3))

    def tick(self, action: Action) -> None:
        water, flow_x, flow_z = self._immersion(WATER)
        lava = self._immersion(LAVA)[0]
        if current := math.hypot(flow_x, flow_z):
            self._accelerate(flow_x / current * CURRENT, 0, flow_z / current * CURRENT)
        self._move(action, water, lava)
        self._suffer(water > 0, lava > 0)

    def _move(self, action: Action, water: float, lava: float) -> None:
        vx, vy, vz = (0.0 if abs(speed) < REST else speed for speed in self.velocity)
        self.velocity = vx, vy, vz
        liquid, sneaking = max(water, lava), bool(action.get("sneak"))
        forward = bool(action.get("forward")) - bool(action.get("back"))
        right = bool(action.get("right")) - bool(action.get("left"))
        sprinting = bool(action.get("sprint")) and forward > 0 and not (sneaking or liquid) and self.hunger.can_sprint
        self._jump(bool(action.get("jump")), liquid, sprinting)

        walking = self.grounded and not liquid
        strength = KEY_STRENGTH * (SNEAK if sneaking else 1)
        push = strength / max(strength * math.hypot(forward, right), 1) * (GROUND_PUSH if walking else AIR_PUSH)
        self._push(forward * push * (SPRINT if sprinting else 1), right * push * (SPRINT if sprinting else 1))
        # It must rise this far to be clear of every cell that holds liquid, however shallow.
        to_clear = math.ceil(self.position[1] + liquid - SKIN) - self.position[1]
        start = self.position
        hit_wall = self._advance(keep_to_edge=sneaking and self.grounded, cushioned=water > 0)
        if water or (sprinting and walking):
            self.hunger.exert("swim" if water else "sprint", math.dist(start[::2], self.position[::2]))

        vx, vy, vz = self.velocity
        if liquid:
            drag, weight = (WATER_DRAG, GRAVITY / 16) if water else (LAVA_DRAG, GRAVITY / 4)
            vy = vy * drag - weight
            self.velocity = vx * drag, CLIMB_ASHORE if hit_wall and to_clear < STEP + vy else vy, vz * drag
        else:
            drag = GROUND_DRAG if walking else AIR_DRAG
            self.velocity = vx * drag, (vy - GRAVITY) * FALL_DRAG, vz * drag

    def _jump(self, pressed: bool, liquid: float, sprinting: bool) -> None:
        self._jump_pause = max(self._jump_pause - 1, 0) if pressed else 0
        if pressed and liquid > (WADING_DEPTH if self.grounded else 0):
            self._accelerate(0, SWIM_LIFT, 0)
        elif pressed and self.grounded and not self._jump_pause:
            self._jump_pause = JUMP_PAUSE
            self._accelerate(0, JUMP - self.velocity[1], 0)
            self._push(SPRINT_JUMP * sprinting, 0)
            self.hunger.exert("leap" if sprinting else "jump")

    def _push(self, forward: float, right: float) -> None:
        sin, cos = math.sin(math.radians(self.yaw)), math.cos(math.radians(self.yaw))
        self._accelerate(-forward * sin - right * cos, 0, forward * cos - right * sin)

    def _accelerate(self, dx: float, dy: float, dz: float) -> None:
        self.velocity = self.velocity[0] + dx, self.velocity[1] + dy, self.velocity[2] + dz

    def _advance(self, keep_to_edge: bool, cushioned: bool) -> bool:
        """Move by the velocity. Returns whether a wall was in the way."""
        vx, vy, vz = self.velocity
        if keep_to_edge and vy <= 0:
            vx = vx if self._is_supported(vx, 0) else 0.0
            vz = vz if self._is_supported(vx, vz) else 0.0
        before, half = self.position[1], self.body.width / 2
        self.position, blocked = slide(self.voxels.cells, SHAPE, self.position, half, self.body.height, (vx, vy, vz))
        self.grounded = bool(blocked & 2) and vy < 0
        self.velocity = 0.0 if blocked & 1 else vx, 0.0 if blocked & 2 else vy, 0.0 if blocked & 4 else vz
        self._fallen = 0.0 if cushioned else self._fallen + max(before - self.position[1], 0)
        if self.grounded:
            if self._fallen > self.body.safe_fall and not self._immersion(WATER)[0]:
                self._hurt(math.ceil(round(self._fallen - self.body.safe_fall, 6)), "fall")
            self._fallen = 0.0
        return bool(blocked & 5)

    def _suffer(self, wet: bool, in_lava: bool) -> None:
        self._immune = max(self._immune - 1, 0)
        self.air = self.air - 1 if wet and self.submerged else min(self.air + 4, self.body.air)
        if self.air == -20:
            self.air = 0
            self._hurt(2, "drowning")
        self._burning = BURN_TICKS if in_lava else 0 if wet else max(self._burning - 1, 0)
        if in_lava:
            self._hurt(4, "lava")
        elif self._burning and self._burning % 20 == 0:
            self._hurt(1, "fire")
        if SHAPE[self.voxels[cell_at(self.eye)]] == CUBE:
            self._hurt(1, "suffocation")
        if self._immersion(IDS["cactus"], margin=0.001)[0]:
            self._hurt(1, "cactus")
        self.health += self.hunger.tick(self.health)

    def _hurt(self, damage: float, cause: str) -> None:
        """For a moment after a blow, only a harder one tells, and only by the difference."""
        if not self._immune:
            self._immune, self._last_damage = IMMUNE_TICKS, 0.0
        self.health = max(self.health - max(damage - self._last_damage, 0), 0.0)
        self._last_damage = max(self._last_damage, damage)
        if not self.health:
            self.death = self.death or cause

    def _box(self, margin: float = 0.0) -> tuple[Point, Point]:
        (x, y, z), half = self.position, self.body.width / 2 + margin
        return (x - half, y - margin, z - half), (x + half, y + self.body.height, z + half)

    def _immersion(self, kind: int, margin: float = 0.0) -> tuple[float, float, float]:
        return immersion(self.voxels.cells, SHAPE, KIND, FILL_HEIGHT, kind, *self._box(margin))

    def _is_supported(self, dx: float, dz: float, depth: float = STEP) -> bool:
        (x0, y, z0), (x1, _, z1) = self._box()
        return overlaps(self.voxels.cells, SHAPE, (x0 + dx, y - depth, z0 + dz), (x1 + dx, y, z1 + dz))
