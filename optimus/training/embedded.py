"""Scenes of the embedded world, drawn straight from its voxels, in many styles and with its animals."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from optimus.controller.network import FRAME, GRID
from optimus.core.camera import pixel_rays
from optimus.core.geometry import SIDES, Cell, Point, cells_in, centre, heading, shifted
from optimus.core.kernel import Array
from optimus.training.labels import FLOWERS, KIND_OF_BLOCK, KINDS, LOGS, ORES, label_rays
from optimus.training.legend import load_legend
from optimus.training.samples import RAYS, Sample
from optimus.training.scenes import Scenes
from optimus.worlds.overworld.boxes import cubes
from optimus.worlds.overworld.drops import DROP_SIDE
from optimus.worlds.overworld.herds import Herds
from optimus.worlds.overworld.landscape import SEA_LEVEL, Biome
from optimus.worlds.overworld.palette import CUTOUT, IDS, SHAPE
from optimus.worlds.overworld.rays import trace
from optimus.worlds.overworld.render import Renderer
from optimus.worlds.overworld.resource_pack import ResourcePack
from optimus.worlds.overworld.spawning import spawn
from optimus.worlds.overworld.species import SPECIES
from optimus.worlds.overworld.terrain import Terrain
from optimus.worlds.overworld.textures import make_style
from optimus.worlds.overworld.voxels import Voxels

VIEW, RADIUS, TOP = 48, 20, 140
SNOWY = 0.14  # of sites; a spawn lies at the edge of a biome, and so seldom in the cold
SITE_BIOMES = [Biome.FOREST] * 4 + [Biome.PLAINS] * 2 + [Biome.TAIGA, Biome.RIVER] + list(Biome)

_SOLID = SHAPE >= CUTOUT


def samples(seed: int, styles: Sequence[int], pack: ResourcePack | None = None) -> Iterator[Sample]:
    """An endless stream, from one new world after another."""
    rng = np.random.default_rng(seed)
    while True:
        site = EmbeddedSite(rng, styles, pack)
        yield from itertools.chain(site.above_ground(), site.wildlife(), site.underground())


class EmbeddedSite(Scenes):
    def __init__(self, rng: np.random.Generator, styles: Sequence[int], pack: ResourcePack | None) -> None:
        legend = load_legend()
        terrain = Terrain(legend.game, int(rng.integers(2**62)))
        x, _, z = middle = spawn(terrain, [SITE_BIOMES[rng.integers(len(SITE_BIOMES))]])
        self._voxels = voxels = Voxels(terrain, VIEW)
        voxels.follow(centre(middle))
        if rng.random() < SNOWY:
            voxels.cells[voxels.cells == IDS["grass_block"]] = IDS["snow_block"]
        self._herds = Herds(legend.game, voxels)
        self._herds.follow(centre(middle))
        looks = (make_style(int(style), pack) for style in rng.choice(styles, 6))
        self._renderers = [Renderer(look, FRAME, legend.game.body.field_of_view, VIEW) for look in looks]
        columns = np.ix_(*(np.arange(at - RADIUS, at + RADIUS) % len(voxels.tops) for at in (x, z)))
        kinds = KIND_OF_BLOCK[voxels.cells[columns][..., :TOP]].swapaxes(1, 2)
        super().__init__(rng, legend, (x - RADIUS, 0, z - RADIUS), kinds)

    def wildlife(self) -> Iterator[Sample]:
        """Animals, plants and clay, far thicker than in nature, from near and far."""
        rng, spots = self.rng, self._spots(400, lowest=SEA_LEVEL)
        for x, y, z in spots[:24]:
            self._herds.add(str(rng.choice([*SPECIES, "chicken"])), (x + rng.random(), y, z + rng.random()))
        for spot in spots[24:56]:
            plant = str(rng.choice([*FLOWERS, "sugar_cane"]))
            self._fill(spot, shifted(spot, dy=int(rng.integers(3)) if plant == "sugar_cane" else 0), plant)
        for spot, (dx, dz) in itertools.product(spots[56:60], SIDES):
            if self._is_ground[self._at(ground := shifted(spot, dx, -1, dz))]:
                self._put(ground, "clay")
        for subject in spots[:24] * 2 + spots[24:36] + spots[56:58]:
            distance = rng.choice([1.5, 2, 3, 4, 6, 8, 11, 15])
            feet = min(spots, key=lambda spot: abs(math.dist(spot, subject) - distance))
            yield self._photograph(feet, target=subject, spread=14)

    def _build(self, low: Cell, high: Cell, block: str) -> None:
        for cell in cells_in(low, high):
            self._voxels[cell] = IDS[block]

    def _shoot(self, feet: Point, pitch: float, yaw: float, subject: Cell) -> Sample:
        rng, body, voxels = self.rng, self.game.body, self._voxels
        eye = feet[0], feet[1] + body.eye_height, feet[2]
        distance, aimed, _ = trace(voxels.cells, _SOLID, eye, heading(pitch, yaw), body.reach)
        dug = aimed if distance <= body.reach and rng.random() < 0.2 else None
        renderer = self._renderers[rng.integers(len(self._renderers))]
        boxes = np.concatenate([self._litter(subject), self._herds.parts(eye)[0]])
        rgb = renderer.draw(voxels, eye, pitch, yaw, boxes, dug, rng.random())
        pixels = rng.choice(GRID[0] * GRID[1], RAYS, replace=False)
        rays = pixel_rays(*GRID, body.field_of_view, pitch, yaw).reshape(-1, 3)[pixels]
        return Sample(rgb, eye, pitch, yaw, body.field_of_view, pixels, *label_rays(voxels, self._herds, eye, rays))

    def _litter(self, cell: Cell) -> Array:
        """Dropped items, which the labels ignore."""
        count = self.rng.choice([0, 0, 1, 1, 2])
        names = self.rng.choice(["cobblestone"] * 6 + ["dirt", *KINDS[1:3], *LOGS, *ORES[:3]], count)
        middles = np.add(cell, self.rng.uniform([0, -1, 0], [1, 1, 1], (count, 3)))
        return cubes(np.column_stack([middles, [IDS[name] for name in names]]).tolist(), DROP_SIDE)
