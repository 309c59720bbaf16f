"""The item verbs. Each is checked, sent, and then watched for, since the game never says that one failed."""

from collections import Counter
from collections.abc import Callable, Mapping

from optimus.core.contract import EMPTY
from optimus.core.game import Game, Recipe
from optimus.worlds.minedojo.clock import Clock
from optimus.worlds.minedojo.installation import import_minedojo
from optimus.worlds.minedojo.mission import LAG, replace_item_command
from optimus.worlds.minedojo.state import State
from optimus.worlds.minedojo.supplies import Supplies
from optimus.worlds.overworld.inventory import WORN_SLOTS, RefusedError

PATIENCE = 5  # ticks without a result, after which a verb has failed


class Verbs:
    def __init__(self, clock: Clock, game: Game) -> None:
        self._clock, self._game = clock, game
        self._heat = 0  # ticks of it that the game has kept from earlier fuel

    @property
    def _state(self) -> State:
        return self._clock.mission.state

    def apply(self, verb: str, item: str, equipped: str) -> None:
        """`equipped` is what the same action has put in the hand."""
        match verb:
            case "discard":
                self._discard(item)
            case "equip":
                self._equip(item)
            case "craft":
                self._craft(item)
            case "smelt":
                self._smelt(item, equipped)
            case "place":
                self._place(item)
            case _:
                raise RefusedError("MineDojo cannot reach into a chest")

    def _discard(self, item: str) -> None:
        slot, had = self._find(item), self._state.counts[item]
        command = {"chat": replace_item_command(slot, EMPTY)}
        self._send(command, lambda now: now.counts[item] < had or not now.slots[slot])

    def _equip(self, item: str) -> None:
        slot, kind = self._find(item), item.rpartition("_")[2]
        if kind in WORN_SLOTS:
            self._send({"equip": item}, lambda now: any(stack and stack.item == item for stack in now.worn))
        elif slot:  # else it takes no time, so that naming the tool with every blow does not restart a dig
            self._send({"equip": item}, lambda now: now.held == item)

    def _craft(self, item: str) -> None:
        supplies, lists = Supplies(self._game, self._state.slots), import_minedojo().sim.mc_meta.mc
        recipe = supplies.pay("craft", item)
        supplies.check_room(recipe)
        # The game's `craft` would make or smelt anything with no station, so it gets only what MineDojo allows by hand.
        if not recipe.station and item in lists.ALL_PERSONAL_CRAFTING_ITEMS:
            self._make("craft", recipe)
        elif item in lists.ALL_CRAFTING_TABLE_ITEMS:
            self._face("crafting_table")
            self._make("craft_with_table", recipe)
        else:
            raise RefusedError(f"MineDojo does not craft {item}")

    def _smelt(self, item: str, equipped: str) -> None:
        supplies = Supplies(self._game, self._state.slots)
        recipe = supplies.pay("smelt", item)
        supplies.check_room(recipe)
        self._face("furnace")
        burnt = self._put_fuel_first(supplies, recipe.ticks - self._heat, equipped)
        self._make("smelt", recipe)
        self._heat += sum(self._game.items[name].burn_ticks * count for name, count in burnt.items()) - recipe.ticks

    def _put_fuel_first(self, supplies: Supplies, ticks: int, equipped: str) -> Counter[str]:
        """The game burns in slot order, be it a wooden pickaxe. Returns what it will burn."""
        if (burnt := supplies.burnt(ticks)) is None:
            raise RefusedError("no fuel in the inventory")
        if at_risk := [name for name in burnt if name != equipped and supplies.is_worth_keeping(name)]:
            if (burnt := supplies.plain_fuel(ticks)) is None:
                raise RefusedError(f"it would burn the {at_risk[0]}; equip that in the same action to allow it")
            self._equip(next(iter(burnt)))
        return burnt

    def _place(self, item: str) -> None:
        self._find(item)
        if item not in self._game.blocks:  # the game would use it up to place air
            raise RefusedError(f"{item} cannot be placed")
        self._clock.finish_turn()
        had = self._state.counts[item]
        self._send({"place": item}, lambda now: now.counts[item] < had, "no free cell within reach to place it in")

    def _make(self, command: str, recipe: Recipe) -> None:
        """Either sign may be hidden: by an ingredient that is picked up, or by coal that is burnt to make coal."""
        had, item = self._state.counts, recipe.item
        taken = [name for need in recipe.ingredients for name in need.items]
        self._send(
            {command: item},
            lambda now: now.counts[item] > had[item] or any(now.counts[name] < had[name] for name in taken),
        )

    def _face(self, station: str) -> None:
        self._clock.finish_turn()
        if not self._state.faces(station):
            raise RefusedError(f"no placed {station} is near and faced")

    def _find(self, item: str) -> int:
        for slot, stack in enumerate(self._state.slots):
            if stack and stack.item == item:
                return slot
        raise RefusedError(f"no {item} in the inventory")

    def _send(
        self, command: Mapping[str, str], is_done: Callable[[State], bool], failure: str = "the game ignored it"
    ) -> None:
        self._clock.tick(command)
        for waited in range(1, PATIENCE + 1):
            self._clock.tick()
            if waited >= LAG and is_done(self._state):
                return
        raise RefusedError(failure)
