"""What a user may choose: the arguments of `gymnasium.make`, and the options of `reset`."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.worlds.minedojo.installation import import_minedojo
from optimus.worlds.minedojo.names import MEANT
from optimus.worlds.minedojo.tasks import find_task
from optimus.worlds.options import GameSettings, Start

Rays = Annotated[int, Field(ge=2, le=128)]


class Settings(GameSettings):
    task: str | None
    lidar: tuple[Rays, Rays] | None
    bridge: Callable[[], Any] | None


class DojoStart(Start):
    biome: str | None = None
    task: str | None = None

    def arguments(self, game: Game) -> dict[str, Any]:
        """For `minedojo.make`. They cannot say how worn a tool is."""
        if self.task and (self.inventory or self.biome):
            raise InputError("a task sets its own inventory and biome")
        sim, arguments = import_minedojo().sim, dict(find_task(self.task).arguments if self.task else {})
        if self.biome is not None:
            if self.biome not in (biomes := sim.mc_meta.mc.BIOMES_MAP):
                raise InputError(f"unknown biome {self.biome!r}: choose from {', '.join(sorted(biomes))}")
            arguments |= {"generate_world_type": "specified_biome", "specified_biome": self.biome}
        if self.position:
            arguments["start_position"] = dict(zip("xyz", self.position, strict=True), yaw=0, pitch=0)
        if stacks := self.stacks(game):
            arguments["initial_inventory"] = [
                sim.InventoryItem(slot, stack.item, MEANT.get(stack.item, 0), stack.count)
                for slot, stack in enumerate(stacks)
            ]
        return arguments
