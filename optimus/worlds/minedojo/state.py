"""What the game reported after one tick, in the contract's terms."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from optimus.core.contract import EMPTY, Observation
from optimus.core.game import Body
from optimus.core.geometry import Point, wrapped
from optimus.worlds.overworld.inventory import WORN_SLOTS, Stack, observe_slots

CAUSES = {"is_fire_damage": "fire", "is_explosion": "explosion", "is_projectile": "shot", "is_magic_damage": "magic"}


@dataclass(slots=True)
class VariantStack(Stack):
    variant: int = 0


@dataclass(frozen=True)
class State:
    """Items and the pose are read from the game's own report: MineDojo's arrays respell the one and round the other."""

    arrays: Mapping[str, Any]  # MineDojo's observation
    report: Mapping[str, Any]  # its `info`

    @property
    def feet(self) -> Point:
        return float(self.report["xpos"]), float(self.report["ypos"]), float(self.report["zpos"])

    @property
    def angles(self) -> tuple[float, float]:
        return float(self.report["pitch"]), wrapped(float(self.report["yaw"]))

    @property
    def slots(self) -> list[VariantStack | None]:
        return self._stacks[: -len(WORN_SLOTS)]

    @property
    def worn(self) -> list[VariantStack | None]:
        return self._stacks[-len(WORN_SLOTS) :]

    @property
    def held(self) -> str | None:
        return self._stacks[0].item if self._stacks[0] else None

    @cached_property
    def counts(self) -> Counter[str]:
        """Of what is carried, not worn."""
        return sum((Counter({stack.item: stack.count}) for stack in self.slots if stack), Counter[str]())

    def faces(self, station: str) -> bool:
        """The game's own test: one that the player placed is near, and towards the middle of the picture."""
        return bool(self.report[f"nearby_{station}"])

    def death_since(self, before: State) -> str | None:
        """Its cause. The player respawns at once, so any one sign of it may be missed."""
        if (
            self.report["life"] > 0
            and not self.report.get("living_death_event_fired")
            and self._deaths <= before._deaths
        ):
            return None
        damage = self.report.get("damage_source", {})
        otherwise = "drowning" if before.report["air"] <= 0 else "unknown"
        return next((cause for flag, cause in CAUSES.items() if damage.get(flag)), otherwise)

    def observation(self, body: Body, is_alive: bool = True) -> Observation:
        pitch, yaw = self.angles
        return {
            "rgb": self.arrays["rgb"].transpose(1, 2, 0).copy(),
            "inventory": observe_slots(self.slots),
            "equipment": observe_slots([self.slots[0], *self.worn]),
            "location_stats": {"pos": np.array(self.feet), "pitch": np.array([pitch]), "yaw": np.array([yaw])},
            "life_stats": {
                "life": np.array([min(self.report["life"], body.health) * is_alive], np.float32),
                "food": np.array([self.report["food"]], np.float32),
                "oxygen": np.array([max(self.report["air"], 0)], np.float32),
            },
        }

    @property
    def _deaths(self) -> int:
        return int(self.report.get("stat", {}).get("deaths", 0))

    @cached_property
    def _stacks(self) -> list[VariantStack | None]:
        # The list also has the slots of any chest under the crosshair.
        return [_stack(row) for row in self.report["inventory"] if row["inventory"] == "inventory"]


def _stack(row: Mapping[str, Any]) -> VariantStack | None:
    if row["name"] == EMPTY or not row["quantity"]:
        return None
    uses_left = max(row["cur_durability"], 1) if row["max_durability"] > 0 else 0  # at 0 it has one use more
    return VariantStack(row["name"], row["quantity"], uses_left, row["variant"])
