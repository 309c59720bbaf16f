"""Works out beforehand what a craft or a smelt would take. The game would fail without a word, or lose the product."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from optimus.core.game import Game, Recipe
from optimus.worlds.minedojo.names import is_meant
from optimus.worlds.minedojo.state import VariantStack
from optimus.worlds.overworld.inventory import RefusedError
from optimus.worlds.overworld.workshop import affordable


class Supplies:
    """A copy of the player's slots, to try things on."""

    def __init__(self, game: Game, slots: Sequence[VariantStack | None]) -> None:
        self._game, self._slots = game, len(slots)
        self._stacks = [replace(stack) for stack in slots if stack]

    def pay(self, action: str, item: str) -> Recipe:
        """Takes the ingredients of the first recipe that can be paid for, in slot order as the game does."""
        try:
            recipe = affordable(self._game, action, item, self._count)
        except RefusedError as refusal:
            others = tuple(f" {stack.item}" for stack in self._stacks if not is_meant(stack.item, stack.variant))
            raise RefusedError(f"{refusal}{str(refusal).endswith(others) * ', and not a variant of it'}") from None
        for need in recipe.ingredients:
            owed = need.count
            for stack in self._stacks:
                taken = min(owed, stack.count) * _serves(stack, need.items)
                stack.count, owed = stack.count - taken, owed - taken
        return recipe

    def burnt(self, ticks: int) -> Counter[str] | None:
        """What the game would burn for `ticks` of heat. None if there is too little."""
        return self._burnt_of(self._stacks, ticks)

    def plain_fuel(self, ticks: int) -> Counter[str] | None:
        """The same, with a stack in the hand that is enough and not worth keeping. The rules' fuels come first."""
        firsts = {stack.item: stack for stack in reversed(self._stacks)}  # `equip` takes the first of a kind
        names = [name for name in (*self._game.tags["fuels"], *firsts) if name in firsts]
        options = (self._burnt_of([firsts[name]], ticks) for name in names if not self.is_worth_keeping(name))
        return next(filter(None, options), None)

    def is_worth_keeping(self, item: str) -> bool:
        return (
            bool(self._game.items[item].durability) or item in self._game.tags["stations"] + self._game.tags["chests"]
        )

    def check_room(self, recipe: Recipe) -> None:
        stacks, most = [stack for stack in self._stacks if stack.count], self._game.items[recipe.item].stack
        # Planks take the species of their log, and then may not stack with those that are there.
        alike = [stack for stack in stacks if stack.item == recipe.item and stack.item not in self._game.tags["planks"]]
        room = sum(most - stack.count for stack in alike if is_meant(stack.item, stack.variant))
        if len(stacks) == self._slots and room < recipe.count:
            raise RefusedError("no room in the inventory")

    def _burnt_of(self, stacks: Sequence[VariantStack], ticks: int) -> Counter[str] | None:
        burnt = Counter[str]()
        for stack in stacks:
            if ticks > 0 and stack.count and (each := self._game.items[stack.item].burn_ticks):
                pieces = min(math.ceil(ticks / each), stack.count)
                burnt[stack.item], ticks = burnt[stack.item] + pieces, ticks - pieces * each
        return burnt if ticks <= 0 else None

    def _count(self, items: Sequence[str]) -> int:
        return sum(stack.count for stack in self._stacks if _serves(stack, items))


def _serves(stack: VariantStack, items: Sequence[str]) -> bool:
    return stack.item in items and is_meant(stack.item, stack.variant)
