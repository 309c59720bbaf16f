"""All that a skill can call. Each acts by steps, as a plan does, and tells only what the agent has perceived.

The signatures and docstrings are what a backbone is shown, and what a skill's types are checked against.
"""

from collections import Counter
from collections.abc import Sequence

from optimus.controller.failure import StepFailedError
from optimus.core.geometry import cell_at
from optimus.core.goal import Goal, Step
from optimus.planner.knowledge import LearnedKnowledge
from optimus.skills.orders import VERBS, Orders, checked, meaning
from optimus.skills.performer import Performer
from optimus.skills.signatures import Api

ACTING = *VERBS.values(), "eat", "equip", "place", "place_at", "store", "take", "explore"
ASKING = "held", "inventory", "stored", "can_mine", "fuel", "nearby", "outdoors", "position", "health", "food"
ITEM_FIRST = {*ACTING, "held", "can_mine"} - {"shear", "explore"}
FARTHEST_PLACE = 32  # blocks


class Primitives:
    def __init__(
        self, performer: Performer, knowledge: LearnedKnowledge, goal: Goal | None, later: Sequence[Step] = ()
    ) -> None:
        """`later` is the rest of the plan, when the skill serves one of its steps."""
        self._performer, self._avatar, self._controller = performer, performer.avatar, performer.controller
        self._orders, self._goal = Orders(performer, knowledge, later), goal

    @property
    def api(self) -> Api:
        return {name: getattr(self, name) for name in (*ACTING, *ASKING)}

    @classmethod
    def signatures(cls) -> Api:
        """To read and to check against, and not to call."""
        return object.__new__(cls).api

    def mine(self, item: str, count: int = 1) -> None:
        """Find and dig blocks, or pick plants, until `count` more of the item are held. "log" is any log."""
        self._orders.gather("mine", self._meaning("mine", item), count)

    def craft(self, item: str, count: int = 1) -> None:
        """Craft `count` more, from ingredients that are held. A large recipe needs a crafting_table to be held."""
        self._orders.make("craft", self._meaning("craft", item), count)

    def smelt(self, item: str, count: int = 1) -> None:
        """Smelt `count` more of the product, such as "iron_ingot". Needs its input, a furnace, and coal or planks."""
        self._orders.make("smelt", self._meaning("smelt", item), count)

    def hunt(self, item: str, count: int = 1) -> None:
        """Find and kill animals until `count` more of the item, such as "beef" or "leather", are held."""
        self._orders.gather("kill", self._meaning("hunt", item), count)

    def shear(self, count: int = 1) -> None:
        """Find sheep and shear them for `count` more wool. Needs shears."""
        wool = next(each.drop.item for each in self._avatar.game.harvests if each.action == "shear")
        self._orders.gather("shear", Goal(wool), count)

    def fill_bucket(self, liquid: str, count: int = 1) -> None:
        """Fill `count` empty buckets with "water", "lava" or "milk"."""
        self._orders.gather("fill", self._meaning("fill_bucket", liquid), count)

    def eat(self, item: str) -> None:
        """Eat one. It fails when the agent is full."""
        self._orders.perform(Step("eat", self._held_one(item), 1))

    def equip(self, item: str) -> None:
        """Take it in hand, or put it on."""
        self._orders.perform(Step("equip", self._held_one(item), 1))

    def place(self, item: str) -> None:
        """Place one block beside the agent. `craft` and `smelt` place their own stations."""
        self._orders.perform(Step("place", self._held_one(item), 1))

    def place_at(self, item: str, x: int, y: int, z: int) -> None:
        """Place one block in a cell that touches another block."""
        if any(abs(there - here) > FARTHEST_PLACE for there, here in zip((x, y, z), self.position(), strict=True)):
            raise StepFailedError(f"the cell is over {FARTHEST_PLACE} blocks from the agent at {self.position()}")
        self._orders.perform(Step("place", self._held_one(item), 1, cell=(x, y, z)))

    def store(self, item: str, count: int = 1) -> None:
        """Put whole stacks into a chest until `count` are in. A chest that is held is placed if none is near."""
        self._orders.perform(Step("store", self._held_one(item), checked(count)))

    def take(self, item: str, count: int = 1) -> None:
        """Go to the chests that hold it, and take whole stacks until `count` are out."""
        most_stored = max(self._meaning("take", item).items, key=self._stored().__getitem__)
        self._orders.perform(Step("take", most_stored, checked(count)))

    def explore(self, target: str, ticks: int = 1200) -> bool:
        """Walk the surface until this block, plant or animal is near, for at most `ticks`. Returns whether it is."""
        game = self._avatar.game
        first, *others = kinds = game.words.get(target, (target,))
        if first not in game.blocks and first not in game.animals:
            raise StepFailedError(f"there is no block or animal called {target[:60]!r}")
        self._orders.perform(Step("explore", first, 1, alternatives=tuple(others), ticks=ticks))
        return not set(kinds).isdisjoint(self.nearby())

    def held(self, item: str) -> int:
        """How many are held. A crafting_table or furnace that stands by counts too."""
        return self._meaning("held", item).held(self._performer.holdings(self._goal))

    def inventory(self) -> dict[str, int]:
        """All that is carried or worn."""
        return dict(self._avatar.inventory)

    def stored(self) -> dict[str, int]:
        """All that the agent has put into chests."""
        return dict(self._stored())

    def can_mine(self, item: str) -> bool:
        """Whether a tool that is good enough is held."""
        return self._orders.is_possible("mine", self._meaning("mine", item))

    def fuel(self) -> int:
        """How many items the coal and planks that are held could smelt."""
        game = self._avatar.game
        heat = sum(self._avatar.count(fuel) * game.items[fuel].burn_ticks for fuel in game.tags["fuels"])
        return heat // next(recipe.ticks for recipes in game.recipes.values() for recipe in recipes if recipe.ticks)

    def nearby(self) -> list[str]:
        """The blocks, plants and animals that have been seen within 30 blocks."""
        self._controller.get_bearings()
        return self._controller.nearby()

    def outdoors(self) -> bool:
        """False underground."""
        self._controller.get_bearings()
        return self._controller.surroundings().outdoors

    def position(self) -> tuple[int, int, int]:
        """The cell of the feet. The second number is the height."""
        return cell_at(self._avatar.position)

    def health(self) -> float:
        """Out of 20."""
        return self._avatar.health

    def food(self) -> float:
        """Out of 20."""
        return self._avatar.food

    def _meaning(self, primitive: str, word: str) -> Goal:
        return meaning(primitive, word, self._avatar.game)

    def _stored(self) -> Counter[str]:
        return sum(self._controller.stored.values(), Counter[str]())

    def _held_one(self, word: str) -> str:
        if not self._avatar.count(item := max(self._meaning("held", word).items, key=self._avatar.count)):
            raise StepFailedError(f"no {word} is held")
        return item
