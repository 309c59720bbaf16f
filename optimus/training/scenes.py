"""Views of the embedded world as a player meets them: in the open, at trees, in caves, in water and in tunnels."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from optimus.controller.network import FRAME, GRID
from optimus.core.geometry import SIDES, Cell, Point, angles_to, centre, heading, pixel_rays, shifted
from optimus.core.kernel import Array
from optimus.core.rules import load_game
from optimus.training.labels import BUILT, FLOWERS, KINDS, LOGS, ORES, label_rays
from optimus.training.samples import Sample
from optimus.worlds.overworld.boxes import cubes
from optimus.worlds.overworld.caves import LAVA_LEVEL
from optimus.worlds.overworld.collision import overlaps
from optimus.worlds.overworld.drops import DROP_SIDE
from optimus.worlds.overworld.env import GAME
from optimus.worlds.overworld.herds import Herds
from optimus.worlds.overworld.landscape import SEA_LEVEL, Biome
from optimus.worlds.overworld.palette import AIR, CUBE, CUTOUT, IDS, LAVA, SHAPE, VOID, WATER, is_solid
from optimus.worlds.overworld.rays import trace
from optimus.worlds.overworld.render import Renderer
from optimus.worlds.overworld.spawning import spawn
from optimus.worlds.overworld.species import SPECIES
from optimus.worlds.overworld.terrain import Terrain
from optimus.worlds.overworld.textures import make_style
from optimus.worlds.overworld.voxels import Voxels

ODDITIES = (
    *("iron_ore", "gravel", "lava", "water", "obsidian", "cobblestone", "bedrock"),
    *("andesite", "granite", "diorite", "sandstone", "dirt", "air"),
)
VIEW, RAYS = 48, 1024
SNOWY = 0.14  # of sites; a spawn lies at the edge of a biome, and so seldom in the cold
SITE_BIOMES = [Biome.FOREST] * 4 + [Biome.PLAINS] * 2 + [Biome.TAIGA, Biome.RIVER] + list(Biome)

_SOLID = SHAPE >= CUTOUT


def samples(seed: int, styles: Sequence[int]) -> Iterator[Sample]:
    """An endless stream, from one new world after another."""
    rng = np.random.default_rng(seed)
    while True:
        site = Site(rng, styles)
        for scene in (site.open_air, site.trees, site.water, site.wildlife, site.caves, site.mines, site.breaches):
            yield from scene()


class Site:
    """A patch of one world, which the scenes dig into and build on."""

    def __init__(self, rng: np.random.Generator, styles: Sequence[int]) -> None:
        self.rng, self.game = rng, load_game(GAME)
        terrain = Terrain(self.game, int(rng.integers(2**62)))
        self.middle = spawn(terrain, [SITE_BIOMES[rng.integers(len(SITE_BIOMES))]])
        self.voxels = Voxels(terrain, VIEW)
        self.voxels.follow(centre(self.middle))
        if rng.random() < SNOWY:
            self.voxels.cells[self.voxels.cells == IDS["grass_block"]] = IDS["snow_block"]
        self.herds = Herds(self.game, self.voxels)
        self.herds.follow(centre(self.middle))
        fov = self.game.body.field_of_view
        self.renderers = [Renderer(make_style(int(style)), FRAME, fov, VIEW) for style in rng.choice(styles, 6)]

    def open_air(self) -> Iterator[Sample]:
        for feet in self._spots(44, lowest=SEA_LEVEL):
            if self.rng.random() < 0.25:
                self._build_beside(feet)
            yield self._photograph(feet, self.rng.normal(14, 20))

    def trees(self) -> Iterator[Sample]:
        trunks = np.isin(self._patch(), [IDS[log] for log in LOGS])
        for base in self._pick(trunks & ~np.roll(trunks, 1, -1), 5):
            for height in range(6):
                dx, dz = (0, 0) if height >= 3 else self.rng.integers(-2, 3, 2).tolist()
                for feet in (shifted(base, dx, dy, dz) for dy in (0, -1, 1)):
                    if self._fits(feet):
                        yield self._photograph(feet, target=shifted(base, dy=max(height, 1)))
                        break
                self.voxels[shifted(base, dy=(1, 0, 2, 3, 4, 5)[height])] = AIR

    def wildlife(self) -> Iterator[Sample]:
        """Animals, plants and clay, far thicker than in nature, from near and far."""
        rng, spots = self.rng, self._spots(400, lowest=SEA_LEVEL)
        for x, y, z in spots[:24]:
            self.herds.add(str(rng.choice([*SPECIES, "chicken"])), (x + rng.random(), y, z + rng.random()))
        for spot in spots[24:56]:
            plant = IDS[rng.choice([*FLOWERS, "sugar_cane"])]
            for level in range(rng.integers(1, 4) if plant == IDS["sugar_cane"] else 1):
                self.voxels[shifted(spot, dy=level)] = plant
        for spot, (dx, dz) in itertools.product(spots[56:60], SIDES):
            if SHAPE[self.voxels[ground := shifted(spot, dx, -1, dz)]] == CUBE:
                self.voxels[ground] = IDS["clay"]
        for subject in spots[:24] * 2 + spots[24:36] + spots[56:58]:
            distance = rng.choice([1.5, 2, 3, 4, 6, 8, 11, 15])
            feet = min(spots, key=lambda spot: abs(math.dist(spot, subject) - distance))
            yield self._photograph(feet, target=subject, spread=14)

    def caves(self) -> Iterator[Sample]:
        for feet in self._spots(16, highest=SEA_LEVEL - 3) + self._spots(8, highest=13):
            for _ in range(3):
                self._plant_vein(feet, spread=6)
            yield self._photograph(feet, self.rng.normal(15, 28))

    def water(self) -> Iterator[Sample]:
        wet = self._patch() == WATER
        for feet in self._pick(wet & ~np.roll(wet, -1, -1), 12) + self._pick(wet, 3):
            yield self._photograph(feet, self.rng.normal(5, 30), afloat=True)
        for feet in self._spots(8, lowest=SEA_LEVEL, highest=SEA_LEVEL):
            yield self._photograph(feet, self.rng.normal(22, 12))

    def mines(self) -> Iterator[Sample]:
        depths = self.rng.integers(5, [14, 14, 30, 55, 55]).tolist()
        starts = [(self.middle[0] + 9 * index - 18, y, self.middle[2]) for index, y in enumerate(depths)]
        for start in self._spots(2, lowest=SEA_LEVEL) + starts:
            yield from itertools.islice(self._mine(start), 15)

    def breaches(self) -> Iterator[Sample]:
        """A tunnel's end, with and without a cave behind or below it. To mistake one for the other is to fall."""
        rng, shapes = self.rng, SHAPE[self._patch()]
        under_rock = (shapes == VOID) & np.all([np.roll(shapes, -up, -1) == CUBE for up in (1, 2, 3, 4)], 0)
        for hollow in self._pick(under_rock[..., :SEA_LEVEL], 6) + self._pick(shapes[..., :50] == CUBE, 6):
            if hollow[1] < 6:
                continue
            if is_solid(self.voxels[hollow]) and rng.random() < 0.6:
                self._excavate(hollow)
            (dx, dz), rise = SIDES[rng.integers(4)], int(rng.choice([1, 1, 2, 2, 2, 3]))
            feet = shifted(hollow, dx, rise, dz)
            self.voxels[shifted(feet, dy=-1)] = IDS["stone"]
            for cell in (feet, shifted(feet, dy=1), *(shifted(hollow, dy=dy) for dy in range(2, rise + 2))):
                self.voxels[cell] = AIR
            for dy in (2, 1):
                self.voxels[shifted(hollow, dy=dy)] = AIR
                yield self._photograph(feet, target=shifted(hollow, dy=dy - int(rng.integers(2))))

    def _excavate(self, top: Cell) -> None:
        west, east, north, south = self.rng.integers(0, 4, 4).tolist()
        depth = min(int(self.rng.choice([1, 2, 3, 5, 8, 14, 25])), top[1])
        for offset in itertools.product(range(-west, east + 1), range(0, -depth, -1), range(-north, south + 1)):
            self.voxels[shifted(top, *offset)] = LAVA if top[1] + offset[1] <= LAVA_LEVEL else AIR

    def _mine(self, feet: Cell) -> Iterator[Sample]:
        """Tunnels, stairs, shafts and peepholes, photographed between blows."""
        rng = self.rng
        self.voxels[feet] = self.voxels[shifted(feet, dy=1)] = AIR
        (dx, dz), slope = SIDES[rng.integers(4)], -(feet[1] >= SEA_LEVEL)
        for _ in range(40):
            if rng.random() < 0.2:
                (dx, dz), slope = SIDES[rng.integers(4)], int(rng.choice([0, 0, 0, 0, -1, -1, -2, 1]))
            elif slope < 0 and rng.random() < 0.6:
                dx, dz = -dx, -dz
            rise = slope if feet[1] > 7 else 0
            ahead = shifted(feet, dx, rise, dz)
            cells = [shifted(ahead, dy=dy) for dy in range(1 - min(rise, 0), -1, -1)]
            cells = [shifted(feet, dy=2)] * (rise > 0) + cells
            if rng.random() < 0.2:
                side = int(rng.choice([-1, 1]))
                cells = [shifted(feet, dz * side * depth, 1, dx * side * depth) for depth in (1, 2, 3, 4)] + cells
            if rng.random() < 0.35:
                self._plant_vein(ahead, spread=2)
            if rng.random() < 0.06:
                self._build_beside(feet)
            for cell in cells:
                self.voxels[cell] = AIR
                if rng.random() < 0.3 and self._is_clear(feet):
                    aimed = rng.random() < 0.75
                    yield self._photograph(feet, rng.normal(15, 35), target=cell if aimed else None)
            feet = ahead

    def _plant_vein(self, near: Cell, spread: int) -> None:
        """Far more ore and liquid than nature has, so that the rare kinds are learned."""
        block = IDS[self.rng.choice([*ORES, *ORES, *ODDITIES])]
        corner = np.add(near, self.rng.integers(-spread, spread + 1, 3))
        for offset in self.rng.integers(0, 2, (self.rng.integers(1, 8), 3)):
            x, y, z = (corner + offset).tolist()
            if y > 0 and SHAPE[self.voxels[x, y, z]] == CUBE:
                self.voxels[x, y, z] = block

    def _build_beside(self, feet: Cell) -> None:
        dx, dz = SIDES[self.rng.integers(4)]
        self.voxels[shifted(feet, dx, int(self.rng.random() < 0.3), dz)] = IDS[self.rng.choice(BUILT)]

    def _photograph(
        self, feet: Cell, pitch: float = 0, target: Cell | None = None, afloat: bool = False, spread: float = 6
    ) -> Sample:
        rng, body = self.rng, self.game.body
        x, y, z = self._stance(feet, lift=rng.uniform(0, 1.2) if afloat or rng.random() < 0.12 else 0.0)
        eye, yaw = (x, y + body.eye_height, z), rng.uniform(-180, 180)
        if target:
            pitch, yaw = rng.normal(angles_to(eye, centre(target)), spread)
        pitch = float(np.clip(pitch, -90, 90))

        distance, aimed, _ = trace(self.voxels.cells, _SOLID, eye, heading(pitch, yaw), body.reach)
        dug = aimed if distance <= body.reach and rng.random() < 0.2 else None
        renderer = self.renderers[rng.integers(len(self.renderers))]
        boxes = np.concatenate([self._litter(target or feet), self.herds.parts(eye)[0]])
        rgb = renderer.draw(self.voxels, eye, pitch, yaw, boxes, dug, rng.random())
        pixels = rng.choice(GRID[0] * GRID[1], RAYS, replace=False)
        rays = pixel_rays(*GRID, body.field_of_view, pitch, yaw).reshape(-1, 3)[pixels]
        return Sample(rgb, eye, pitch, yaw, body.field_of_view, pixels, *label_rays(self.voxels, self.herds, eye, rays))

    def _stance(self, feet: Cell, lift: float) -> Point:
        half, height = self.game.body.width / 2, self.game.body.height
        for margin, rise in ((0.0, lift), (half, lift), (half, 0.0)):
            dx, dz = self.rng.normal(0.5, 0.25, 2).clip(margin, 1 - margin).tolist()
            x, y, z = feet[0] + dx, feet[1] + rise, feet[2] + dz
            if not overlaps(self.voxels.cells, SHAPE, (x - half, y, z - half), (x + half, y + height, z + half)):
                break
        return x, y, z

    def _litter(self, cell: Cell) -> Array:
        """Dropped items, which the labels ignore."""
        count = self.rng.choice([0, 0, 1, 1, 2])
        looks = [
            IDS[name] for name in self.rng.choice(["cobblestone"] * 6 + ["dirt", *KINDS[1:3], *LOGS, *ORES[:3]], count)
        ]
        middles = np.add(cell, self.rng.uniform([0, -1, 0], [1, 1, 1], (count, 3)))
        return cubes(np.column_stack([middles, looks]).tolist(), DROP_SIDE)

    def _patch(self) -> Array:
        x, _, z = self.middle
        side = len(self.voxels.tops)
        patch: Array = self.voxels.cells[np.ix_(np.arange(x - 20, x + 20) % side, np.arange(z - 20, z + 20) % side)]
        return patch[..., :140]

    def _pick(self, mask: Array, count: int) -> list[Cell]:
        found = np.argwhere(mask)
        chosen = found[self.rng.permutation(len(found))[:count]].tolist()
        return [(self.middle[0] - 20 + i, y, self.middle[2] - 20 + k) for i, k, y in chosen]

    def _spots(self, count: int, lowest: int = 1, highest: int = 135) -> list[Cell]:
        """Places to stand."""
        shapes = SHAPE[self._patch()]
        standing = (shapes < CUTOUT) & (np.roll(shapes, -1, -1) < CUTOUT) & (np.roll(shapes, 1, -1) == CUBE)
        standing[..., :lowest] = standing[..., highest + 1 :] = False
        return [feet for feet in self._pick(standing, count) if self._is_clear(feet)]

    def _is_clear(self, feet: Cell) -> bool:
        return not any(
            is_solid(block) or block == LAVA for block in (self.voxels[feet], self.voxels[shifted(feet, dy=1)])
        )

    def _fits(self, feet: Cell) -> bool:
        return self._is_clear(feet) and is_solid(self.voxels[shifted(feet, dy=-1)])
