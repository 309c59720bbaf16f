"""The controller's interface, and the one that plays from pixels."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from optimus.controller.avatar import Avatar
from optimus.controller.chests import Chests
from optimus.controller.escapes import Escapes
from optimus.controller.failure import StepFailedError
from optimus.controller.hands import Hands
from optimus.controller.legs import Legs
from optimus.controller.mining import Miner
from optimus.controller.perception import Perception
from optimus.controller.senses import Senses, Surroundings
from optimus.controller.smelting import Smelter
from optimus.controller.stalking import Stalker
from optimus.controller.stations import Stations
from optimus.controller.supplies import Supplies
from optimus.controller.toolkit import Toolkit
from optimus.core.experience import Predicament
from optimus.core.geometry import SIDES, Cell, centre, shifted
from optimus.core.goal import Step

PLACING_TICKS = 600  # to get to a cell that is out of reach


class Controller(Protocol):
    """Plays one episode through an `Avatar`. A learned policy can fill this as well as code."""

    def carry_out(self, step: Step, later: Sequence[Step], checkpoint: Callable[[], None]) -> None:
        """Act until the step is done, or raise `StepFailedError`. `later` is the rest of the plan.

        Call `checkpoint` often, wherever it would be safe to stop: it raises if the reflector ends the step.
        """

    def escape(self, predicament: Predicament, step: Step) -> None:
        """Get out of what kept `step` from getting on."""

    def surroundings(self) -> Surroundings: ...

    def holdings(self) -> Counter[str]:
        """What a plan can count on: the inventory, and stations set down nearby."""

    # Only skills and exploration call the rest.

    def get_bearings(self) -> None:
        """Look around, if it has not yet."""

    def nearby(self) -> list[str]:
        """The blocks, plants and animals that it has seen around here."""

    @property
    def stored(self) -> dict[Cell, Counter[str]]:
        """What it has put into each chest."""


class PixelController:
    """See, map, route, act. The methods after `stored` are its primitives."""

    def __init__(self, avatar: Avatar, perception: Perception) -> None:
        self._avatar, self._game = avatar, avatar.game
        self.senses = senses = Senses(avatar, perception)
        toolkit = Toolkit(avatar, perception.kinds)
        self._hands = Hands(senses, toolkit)
        self._legs = Legs(senses, self._hands)
        self._stations = Stations(senses, self._hands, self._legs)
        self._smelter = Smelter(senses, self._legs, self._stations)
        self._supplies = Supplies(senses, self._stations, toolkit)
        self._miner = Miner(senses, self._hands, self._legs, self._supplies)
        self._stalker = Stalker(senses, self._legs, self._miner.explorer, self._supplies, toolkit)
        self._chests = Chests(senses, self._legs, self._stations)
        self._has_looked = False
        self._escapes = Escapes(senses, self._legs, self._miner.explorer, self._supplies, self._miner.bushes)

    def carry_out(self, step: Step, later: Sequence[Step], checkpoint: Callable[[], None] = lambda: None) -> None:
        self.get_bearings()
        match step.action:
            case "kill" | "shear" | "fill" | "mine" if self.senses.sightings.follows(step.source):
                self.hunt(step, later, checkpoint)
            case "mine" | "fill":
                self.mine([step.item, *step.alternatives], step.count, later, checkpoint)
            case "craft" | "smelt":
                self._make(step, later)
            case "eat":
                self.eat(step.item)
            case "store":
                self.store(step.item, step.count)
            case "take":
                self.take(step.item, step.count)
            case "place":
                self.place(step.item, step.cell)
            case "equip":
                self.equip(step.item)
            case "use":
                self.use(step.item)
            case "explore":
                self.explore([step.item, *step.alternatives], step.ticks)
            case _:
                raise StepFailedError(f"cannot {step.action} {step.source or step.item}")

    def get_bearings(self) -> None:
        if not self._has_looked:
            self._has_looked = True
            self.senses.look_around(pitch=15)

    def escape(self, predicament: Predicament, step: Step) -> None:
        if predicament != "in_water":
            self._miner.lay_in_filler()
        self._escapes.escape(predicament, step)

    def surroundings(self) -> Surroundings:
        return self.senses.surroundings()

    def holdings(self) -> Counter[str]:
        return self._avatar.inventory + Counter(self._stations.placed.values())

    def nearby(self) -> list[str]:
        return list(filter(self.senses.is_near, self.senses.map.kinds[1:]))

    @property
    def stored(self) -> dict[Cell, Counter[str]]:
        return self._chests.contents

    def explore(self, blocks: Sequence[str] = (), ticks: int = 200) -> bool:
        """Walk the surface until one of `blocks`, which may be plants or animals, is near. Returns whether one is."""
        deadline = self._avatar.tick + ticks

        def found() -> bool:
            return any(map(self.senses.is_near, blocks))

        while not found() and self._avatar.tick < deadline:
            self._miner.explorer.explore(blocks, lambda: found() or self._avatar.tick >= deadline)
        return found()

    def mine(
        self,
        items: Sequence[str],
        count: int,
        later: Sequence[Step] = (),
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        """Gain `count` of any of `items`, by digging or with a bucket."""
        heights = [source.height for step in later if (source := self._game.sources.get(step.source or ""))]
        self._miner.mine(
            items, count, self._set_out(items, later), min(filter(None, heights), default=None), checkpoint
        )

    def hunt(self, step: Step, later: Sequence[Step] = (), checkpoint: Callable[[], None] = lambda: None) -> None:
        """Kill, shear or milk the step's source, or pick it if it is a plant."""
        self._stalker.gather(step, self._set_out([step.item, *step.alternatives], later), checkpoint)

    def craft(self, item: str, count: int = 1) -> None:
        recipes = [recipe for recipe in self._avatar.game.recipes.get(item, ()) if recipe.action == "craft"]
        for recipe in recipes:
            if all(self._avatar.count(*need.items) >= need.count for need in recipe.ingredients):
                self._stations.craft(item, count, recipe.station)
                return
        raise StepFailedError(f"lacks the ingredients of {item}")

    def smelt(self, step: Step, later: Sequence[Step] = ()) -> None:
        self._smelter.smelt(step, reserved=sum((Counter(each.inputs) for each in later), Counter[str]()))

    def eat(self, item: str) -> None:
        if not self._supplies.eat(item):
            raise StepFailedError(f"could not eat {item}")

    def store(self, item: str, count: int) -> None:
        self._chests.store(item, count)

    def take(self, item: str, count: int) -> None:
        self._chests.take(item, count)

    def place(self, item: str, cell: Cell | None = None) -> None:
        """In a cell, or else anywhere beside the agent."""
        if cell is None:
            if not self._stations.set_down(item):
                raise StepFailedError(f"could not place {item}")
        elif not self._hands.place(item, cell):
            ring = [shifted(cell, 2 * dx, 0, 2 * dz) for dx, dz in SIDES]
            self._legs.travel([(shifted(spot, dy=-1), shifted(spot, dy=1)) for spot in ring], PLACING_TICKS)
            self.senses.look_at(centre(cell))
            if not self._hands.place(item, cell):
                raise StepFailedError(f"could not place {item} at {cell}")

    def equip(self, item: str) -> None:
        if not self._avatar.count(item):
            raise StepFailedError(f"no {item} to equip")
        self.senses.act({"equip": item}, look=False)

    def use(self, item: str) -> None:
        """Click with it on the ground nearby, and if it is a tool, dig there with it."""
        if not self._avatar.count(item):
            raise StepFailedError(f"no {item} to use")
        self._legs.stand_square()
        self.senses.look_around(pitch=45)
        feet = self.senses.feet
        near = (shifted(feet, dx * reach, dy, dz * reach) for reach in (2, 1) for dy in (-1, 0) for dx, dz in SIDES)
        if not any(self._hands.use(item, cell) for cell in near):
            self.explore(ticks=40)

    def _set_out(self, items: Sequence[str], later: Sequence[Step]) -> set[str]:
        """Pack the stations that will be needed. Returns what must not be eaten or thrown away."""
        self._stations.pack_up({step.station for step in later if step.station} | self._supplies.stations)
        return {*items, *_needed_by(later)}

    def _make(self, step: Step, later: Sequence[Step]) -> None:
        stations = self._game.tags["stations"]
        self._supplies.tend(_needed_by([step, *later]))
        if any(self._avatar.count(item) < count for item, count in step.inputs.items() if item in stations):
            self._stations.pack_up(stations)
        try:
            if step.action == "smelt":
                self.smelt(step, later)
            else:
                self._stations.craft(step.item, step.count, step.station)
        except StepFailedError:
            self._stations.pack_up(stations)
            self.explore(ticks=40)  # the same step would fail the same way from the same spot
            raise


def _needed_by(steps: Sequence[Step]) -> set[str]:
    return {item for step in steps for item in (step.item, *step.inputs, *step.fuel)}
