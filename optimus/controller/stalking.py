"""Gathering from animals and plants: close in on one by sight, put the crosshair on it, and strike or use a tool."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

from optimus.controller.exploring import Explorer
from optimus.controller.failure import StepFailedError
from optimus.controller.legs import Legs
from optimus.controller.senses import Senses
from optimus.controller.sightings import PATIENCE, Sighting
from optimus.controller.supplies import Supplies
from optimus.controller.toolkit import Toolkit
from optimus.core.contract import Action
from optimus.core.game import Game
from optimus.core.geometry import Cell, Point, angles_to, cell_at, shifted, wrapped
from optimus.core.goal import Step

MARGIN = 0.2  # of reach, against errors of depth
TRAIL = 120  # blocks: the farthest to go back for something seen earlier
STRAY = 5  # blocks that prey may have moved between two looks
GONE = 1.2  # blocks: with nothing so near to where a blow fell, it was the last
ALOFT = 8  # blocks
FETCH_TICKS = 80


@dataclass
class Chase:
    kinds: list[str]
    tool: str | None  # to use on it; None to strike it
    health: float
    checkpoint: Callable[[], None]
    last: Point | None = None  # where the prey was
    wounds: float = 0
    next_blow: int = 0

    @classmethod
    def of(cls, step: Step, game: Game, checkpoint: Callable[[], None]) -> Chase:
        tools = {(each.action, each.source): each.tool for each in game.harvests}
        tool, kinds = tools.get((step.action, step.source or "")), sought_by(step, game)
        health = max(game.animals[kind].health for kind in kinds) if step.action == "kill" else 0
        return cls(kinds, tool, health, checkpoint)

    def nearest(self, sightings: list[Sighting], eye: Point) -> Sighting | None:
        """In a herd, the one that was being chased. A doubtful sighting counts only where the prey is expected."""
        likely = (
            seen for seen in sightings if seen.is_sure or (self.last and math.dist(seen.point, self.last) < STRAY)
        )
        hopeful = (seen for seen in likely if seen.kind in self.kinds)
        return min(hopeful, key=lambda seen: math.dist(seen.point, self.last or eye), default=None)


class Stalker:
    def __init__(self, senses: Senses, legs: Legs, explorer: Explorer, supplies: Supplies, toolkit: Toolkit) -> None:
        self._senses, self._avatar, self._sightings = senses, senses.avatar, senses.sightings
        self._legs, self._explorer, self._supplies, self._toolkit = legs, explorer, supplies, toolkit

    def gather(self, step: Step, keep: Collection[str], checkpoint: Callable[[], None]) -> None:
        avatar, items = self._avatar, (step.item, *step.alternatives)
        chase, total = Chase.of(step, avatar.game, checkpoint), avatar.count(*items) + step.count
        while avatar.count(*items) < total:
            began = avatar.tick
            self._legs.recover()
            if not chase.last:  # a verdict can wait for the end of a chase
                checkpoint()
            self._supplies.tend(keep)
            if chase.tool and not avatar.count(chase.tool):
                raise StepFailedError(f"no {chase.tool} left")
            prey = self._in_view(chase) or self._recalled(chase)
            if prey is None:
                self._search(chase)
            elif prey.tick < avatar.tick:
                self._return_to(prey, chase)
            elif math.dist(prey.point, avatar.eye) < avatar.game.body.melee_reach - MARGIN:
                self._strike(prey, chase)
            else:
                self._close_in(prey, chase)
            if avatar.tick == began:
                self._senses.act({"camera": [20 - avatar.pitch, 75]})
            if prey:
                self._sightings.spend(prey, avatar.tick - began)

    def _in_view(self, chase: Chase) -> Sighting | None:
        """Having lost sight of its prey, the agent looks where that was, and then all round."""
        avatar, sightings = self._avatar, self._sightings
        if sightings.tick < avatar.tick:
            self._senses.see()
        if chase.last and not chase.nearest(sightings.in_view, avatar.eye):
            self._senses.look_at(chase.last)
            for _ in range(3):
                if not chase.nearest(sightings.in_view, avatar.eye):
                    self._senses.act({"camera": [20 - avatar.pitch, 90.0]})
        prey = chase.nearest(sightings.in_view, avatar.eye)
        chase.last = prey.point if prey else None
        return prey

    def _recalled(self, chase: Chase) -> Sighting | None:
        seen = chase.nearest(self._sightings.remembered(chase.kinds), self._avatar.eye)
        return seen if seen and math.dist(seen.point, self._avatar.eye) < TRAIL else None

    def _search(self, chase: Chase) -> None:
        def is_sighted() -> bool:
            chase.checkpoint()
            return self._recalled(chase) is not None

        self._explorer.explore(chase.kinds, is_sighted)

    def _return_to(self, seen: Sighting, chase: Chase) -> None:
        def is_sighted() -> bool:
            prey = chase.nearest(self._sightings.in_view, self._avatar.eye)
            return prey is not None and prey.tick == self._avatar.tick

        distance = math.dist(seen.point, self._avatar.eye)
        self._legs.travel([_beside(seen.point, 3)], 100 + 15 * distance, is_sighted)
        if not is_sighted():
            self._sightings.forget(chase.kinds, seen.point)
            chase.last = seen.point

    def _close_in(self, prey: Sighting, chase: Chase) -> None:
        """A few steps, since it may move."""
        avatar, distance = self._avatar, math.dist(prey.point, self._avatar.eye)
        deadline = avatar.tick + max(distance - 5, 0) * 2
        region = _beside(prey.point, int(distance > 4))
        if not self._legs.travel([region], PATIENCE, lambda: avatar.tick > deadline):
            self._sightings.spend(prey, PATIENCE // 4)

    def _strike(self, prey: Sighting, chase: Chase) -> None:
        avatar, senses = self._avatar, self._senses
        pitch, yaw = angles_to(avatar.eye, prey.point)
        action: Action = {"camera": [pitch - avatar.pitch, wrapped(yaw - avatar.yaw)]}
        if avatar.tick < chase.next_blow:
            senses.act(action | {"ticks": min(chase.next_blow - avatar.tick, 4)}, look=False)
            return
        held = chase.tool or (self._toolkit.weapon() if chase.health else None)
        action |= {"use": 1} if chase.tool else {"attack": 1}
        senses.act(action | {"equip": held} if held else action)
        weapon = avatar.game.weapon(avatar.held)
        chase.wounds, chase.next_blow = (
            chase.wounds + weapon.damage,
            avatar.tick + weapon.swing_ticks * bool(chase.health),
        )
        left = chase.nearest(self._sightings.in_view, avatar.eye)
        if left is None or math.dist(left.point, prey.point) > GONE or chase.wounds > chase.health:
            chase.wounds = 0
            self._fetch(prey.point, chase)

    def _fetch(self, point: Point, chase: Chase) -> None:
        """Drops are too small to see, so the agent goes to stand where they must have fallen."""
        ready = self._avatar.tick + self._avatar.game.body.pickup_delay + 2
        self._sightings.forget(chase.kinds, point)
        self._legs.travel([_beside(point, 0)], FETCH_TICKS)
        self._senses.act({"ticks": max(ready - self._avatar.tick, 1)}, look=False)


def sought_by(step: Step, game: Game) -> list[str]:
    """Its source, and those of its alternatives: the animals that drop them, or else the items themselves."""
    if step.action != "kill":
        return [step.source or step.item, *step.alternatives]
    others = (each.name for each in game.animals.values() if any(drop.item in step.alternatives for drop in each.drops))
    return [step.source or step.item, *others]


def _beside(point: Point, radius: int) -> tuple[Cell, Cell]:
    """Or well below it: what seems to be aloft is not worth a pillar."""
    cell = cell_at(point)
    return shifted(cell, -radius, -ALOFT, -radius), shifted(cell, radius, 1 + radius, radius)
