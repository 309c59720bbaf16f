"""The player's slots. Slot 0 is the main hand."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from optimus.core.contract import EMPTY, Slots
from optimus.core.game import Game

WORN_SLOTS = ("boots", "leggings", "chestplate", "helmet", "shield")  # by the last word of an item's name


class RefusedError(Exception):
    """An action that the rules do not allow. As in the game it just has no effect; the reason goes into `info`."""


@dataclass(slots=True)
class Stack:
    item: str
    count: int
    uses_left: int = 0


class Inventory:
    def __init__(self, game: Game) -> None:
        self._items = game.items
        self.slots: list[Stack | None] = [None] * game.body.slots
        self.worn: list[Stack | None] = [None] * len(WORN_SLOTS)

    @property
    def held(self) -> str | None:
        return self.slots[0].item if self.slots[0] else None

    def count(self, items: Collection[str]) -> int:
        return sum(stack.count for stack in self.slots if stack and stack.item in items)

    def find(self, items: Collection[str]) -> int:
        """The first slot that holds one of `items`."""
        for slot, stack in enumerate(self.slots):
            if stack and stack.item in items:
                return slot
        raise RefusedError(f"no {next(iter(items))} in the inventory")

    def add(self, item: str, count: int, uses_left: int | None = None) -> int:
        """Returns how many did not fit."""
        rule = self._items[item]
        for stack in self.slots:
            if stack and stack.item == item:
                moved = min(count, rule.stack - stack.count)
                stack.count, count = stack.count + moved, count - moved
        while count and None in self.slots:
            moved = min(count, rule.stack)
            self.slots[self.slots.index(None)], count = Stack(item, moved, uses_left or rule.durability), count - moved
        return count

    def take(self, items: Collection[str], count: int = 1) -> None:
        """Remove `count` of any mix of `items`, in slot order."""
        for slot, stack in enumerate(self.slots):
            if stack and stack.item in items:
                moved = min(count, stack.count)
                stack.count, count = stack.count - moved, count - moved
                self.slots[slot] = stack if stack.count else None

    def equip(self, item: str) -> None:
        slot, kind = self.find([item]), item.rpartition("_")[2]
        others, place = (self.worn, WORN_SLOTS.index(kind)) if kind in WORN_SLOTS else (self.slots, 0)
        self.slots[slot], others[place] = others[place], self.slots[slot]

    def discard(self, item: str) -> None:
        self.slots[self.find([item])] = None

    def wear_held(self, uses: int) -> None:
        tool = self.slots[0]
        if tool and tool.uses_left:
            tool.uses_left -= uses
            self.slots[0] = tool if tool.uses_left > 0 else None


def observe_slots(stacks: Iterable[Stack | None]) -> Slots:
    rows = [(stack.item, stack.count, stack.uses_left) if stack else (EMPTY, 0, 0) for stack in stacks]
    names, counts, uses = zip(*rows, strict=True)
    return {"name": names, "quantity": np.array(counts, np.int32), "durability": np.array(uses, np.int32)}
