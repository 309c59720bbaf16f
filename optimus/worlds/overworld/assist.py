"""The help that the released Optimus-1 harness gives its agent: ore that appears under its feet."""

from typing import Any, NamedTuple, cast

import gymnasium
import numpy as np

from optimus.core.contract import Action, Observation
from optimus.core.geometry import cell_at
from optimus.worlds.overworld.env import Overworld
from optimus.worlds.overworld.palette import IDS
from optimus.worlds.overworld.simulation import Simulation


class Band(NamedTuple):
    ore: str
    heights: range  # of the player
    lowest: int  # height of the ore


CHANCE = 0.1  # on each tick
DEPTHS = (3, 4, 5)
BANDS = (  # the first that fits
    Band("coal_ore", range(45, 51), 45),
    Band("iron_ore", range(26, 44), 26),
    Band("gold_ore", range(15, 26), 17),
    Band("redstone_ore", range(15, 26), 1),
    Band("diamond_ore", range(15), 1),
)


class PlantOre(gymnasium.Wrapper[Observation, Any, Observation, Any]):
    """Puts ore a few blocks under the player. A height serves once, whether the player or the ore was at it."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = self.env.reset(seed=seed, options=options)
        simulation = cast(Overworld, self.unwrapped).simulation
        dice = self.np_random.spawn(1)[0]  # of its own, so that the world rolls as it would have
        plain_tick, used = simulation.tick, set[int]()

        def tick(action: Action) -> None:
            plain_tick(action)
            if dice.random() < CHANCE:
                _plant(simulation, dice, used)

        # Cutting each step into single ticks would do the same, but draw a frame for every one.
        simulation.tick = tick  # type: ignore[method-assign]
        return start


def _plant(simulation: Simulation, dice: np.random.Generator, used: set[int]) -> None:
    x, height, z = cell_at(simulation.player.position)
    y = height - int(dice.choice(DEPTHS))
    ore = next((band.ore for band in BANDS if height in band.heights and y >= band.lowest), None)
    if ore and used.isdisjoint((height, y)):
        used.update((height, y))
        simulation.settling.set((x, y, z), IDS[ore])
