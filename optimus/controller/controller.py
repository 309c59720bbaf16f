"""The controller's interface, and the one that plays from pixels."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from optimus.controller.avatar import Avatar
from optimus.controller.escapes import Escapes
from optimus.controller.failure import StepFailedError
from optimus.controller.hands import Hands
from optimus.controller.legs import Legs
from optimus.controller.mining import Miner
from optimus.controller.perception import Perception
from optimus.controller.senses import Senses, Surroundings
from optimus.controller.smelting import Smelter
from optimus.controller.stations import Stations
from optimus.controller.supplies import Supplies
from optimus.controller.toolkit import Toolkit
from optimus.core.experience import Predicament
from optimus.core.geometry import Cell
from optimus.core.goal import Step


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


class PixelController:
    """See, map, route, act. The methods after `holdings` are its primitives."""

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
        self._escapes = Escapes(senses, self._legs, self._miner.explorer, self._supplies)

    def carry_out(self, step: Step, later: Sequence[Step], checkpoint: Callable[[], None] = lambda: None) -> None:
        if self._avatar.tick == 0:
            self.senses.look_around(pitch=15)
        try:
            match step.action:
                case "mine":
                    self.mine([step.item, *step.alternatives], step.count, later, checkpoint)
                case "craft":
                    self._stations.craft(step.item, step.count, step.station)
                case "smelt":
                    self.smelt(step, later)
                case _:
                    raise StepFailedError(f"cannot {step.action}")
        except StepFailedError:
            if step.action != "mine":
                self._stations.pack_up(self._game.tags["stations"])
                self.explore(ticks=40)  # the same step would fail the same way from the same spot
            raise

    def escape(self, predicament: Predicament, step: Step) -> None:
        self._escapes.escape(predicament, step)

    def surroundings(self) -> Surroundings:
        return self.senses.surroundings()

    def holdings(self) -> Counter[str]:
        return self._avatar.inventory + Counter(self._stations.placed.values())

    def explore(self, blocks: Sequence[str] = (), ticks: int = 200) -> bool:
        """Walk the surface until one of `blocks` is on the map. Returns whether one is."""
        deadline, wanted = self._avatar.tick + ticks, self.senses.map.mask(blocks)

        def found() -> bool:
            return bool(self.senses.map.nearest(wanted, self.senses.feet, 30, 1))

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
        """Gain `count` of any of `items`."""
        heights = [source.height for step in later if (source := self._game.sources.get(step.source or ""))]
        self._stations.pack_up({step.station for step in later if step.station} | self._supplies.stations)
        keep = {*items, *(item for step in later for item in (step.item, *step.inputs, *step.fuel))}
        self._miner.mine(items, count, keep, min(filter(None, heights), default=None), checkpoint)

    def craft(self, item: str, count: int = 1) -> None:
        recipes = [recipe for recipe in self._avatar.game.recipes.get(item, ()) if recipe.action == "craft"]
        for recipe in recipes:
            if all(self._avatar.count(*need.items) >= need.count for need in recipe.ingredients):
                self._stations.craft(item, count, recipe.station)
                return
        raise StepFailedError(f"lacks the ingredients of {item}")

    def smelt(self, step: Step, later: Sequence[Step] = ()) -> None:
        self._smelter.smelt(step, reserved=sum((Counter(each.inputs) for each in later), Counter[str]()))

    def place(self, item: str, cell: Cell) -> None:
        if not self._hands.place(item, cell):
            raise StepFailedError(f"could not place {item} at {cell}")

    def equip(self, item: str) -> None:
        if not self._avatar.count(item):
            raise StepFailedError(f"no {item} to equip")
        self.senses.act({"equip": item}, look=False)
