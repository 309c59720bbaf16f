"""All that a skill can call. Each acts by steps, as a plan does, and tells only what the agent has perceived.

The signatures and docstrings are what a backbone is shown, and what a skill's types are checked against.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from optimus.controller.failure import StepFailedError
from optimus.core.contract import items_in
from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.geometry import cell_at
from optimus.core.goal import Goal, Step
from optimus.planner.counts import checked_count
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.model_details import Reviewer
from optimus.planner.strategy import Brief
from optimus.planner.task import parse_task
from optimus.reflector.reflector import Objection
from optimus.skills.performer import Performer
from optimus.skills.signatures import Api

# The primitive for each action of the graph.
VERBS = {"mine": "mine", "craft": "craft", "smelt": "smelt", "kill": "hunt", "shear": "shear", "fill": "fill_bucket"}
ACTING = *VERBS.values(), "eat", "equip", "place", "place_at", "store", "take", "explore"
ASKING = "held", "inventory", "stored", "can_mine", "fuel", "nearby", "outdoors", "position", "health", "food"
ITEM_FIRST = {*ACTING, "held", "can_mine"} - {"shear", "explore"}  # these take an item first
FARTHEST_PLACE = 32  # blocks


class Primitives:
    def __init__(
        self, performer: Performer, knowledge: LearnedKnowledge, goal: Goal | None, later: Sequence[Step] = ()
    ) -> None:
        """`later` is the rest of the plan, when the skill serves one of its steps."""
        self._performer, self._avatar, self._controller = performer, performer.avatar, performer.controller
        self._knowledge, self._goal, self._later = knowledge, goal, later

    @property
    def api(self) -> Api:
        return {name: getattr(self, name) for name in (*ACTING, *ASKING)}

    @classmethod
    def signatures(cls) -> Api:
        """To read and to check against, and not to call."""
        return object.__new__(cls).api

    def mine(self, item: str, count: int = 1) -> None:
        """Find and dig blocks, or pick plants, until `count` more of the item are held. "log" is any log."""
        self._gather("mine", self._meaning("mine", item), count)

    def craft(self, item: str, count: int = 1) -> None:
        """Craft `count` more, from ingredients that are held. A large recipe needs a crafting_table to be held."""
        self._make("craft", self._meaning("craft", item), count)

    def smelt(self, item: str, count: int = 1) -> None:
        """Smelt `count` more of the product, such as "iron_ingot". Needs its input, a furnace, and coal or planks."""
        self._make("smelt", self._meaning("smelt", item), count)

    def hunt(self, item: str, count: int = 1) -> None:
        """Find and kill animals until `count` more of the item, such as "beef" or "leather", are held."""
        self._gather("kill", self._meaning("hunt", item), count)

    def shear(self, count: int = 1) -> None:
        """Find sheep and shear them for `count` more wool. Needs shears."""
        wool = next(each.drop.item for each in self._avatar.game.harvests if each.action == "shear")
        self._gather("shear", Goal(wool), count)

    def fill_bucket(self, liquid: str, count: int = 1) -> None:
        """Fill `count` empty buckets with "water", "lava" or "milk"."""
        self._gather("fill", self._meaning("fill_bucket", liquid), count)

    def eat(self, item: str) -> None:
        """Eat one. It fails when the agent is full."""
        self._perform(Step("eat", self._held_one(item), 1))

    def equip(self, item: str) -> None:
        """Take it in hand, or put it on."""
        self._perform(Step("equip", self._held_one(item), 1))

    def place(self, item: str) -> None:
        """Place one block beside the agent. `craft` and `smelt` place their own stations."""
        self._perform(Step("place", self._held_one(item), 1))

    def place_at(self, item: str, x: int, y: int, z: int) -> None:
        """Place one block in a cell that touches another block."""
        if math.dist((x, y, z), self.position()) > FARTHEST_PLACE:
            raise StepFailedError(
                f"({x}, {y}, {z}) is over {FARTHEST_PLACE} blocks from the agent at {self.position()}"
            )
        self._perform(Step("place", self._held_one(item), 1, cell=(x, y, z)))

    def store(self, item: str, count: int = 1) -> None:
        """Put whole stacks into a chest until `count` are in. A chest that is held is placed if none is near."""
        self._perform(Step("store", self._held_one(item), _checked(count)))

    def take(self, item: str, count: int = 1) -> None:
        """Go to the chests that hold it, and take whole stacks until `count` are out."""
        self._perform(
            Step("take", max(self._meaning("take", item).items, key=self._stored().__getitem__), _checked(count))
        )

    def explore(self, target: str, ticks: int = 1200) -> bool:
        """Walk the surface until this block, plant or animal is near, for at most `ticks`. Returns whether it is."""
        self._perform(Step("explore", target, 1, ticks=ticks))
        return target in self.nearby()

    def held(self, item: str) -> int:
        """How many are held. A crafting_table or furnace that stands by counts too."""
        return self._meaning("held", item).held(self._performer.holdings(self._goal))

    def inventory(self) -> dict[str, int]:
        """All that is carried or worn."""
        return dict(items_in(self._avatar.observation))

    def stored(self) -> dict[str, int]:
        """All that the agent has put into chests."""
        return dict(self._stored())

    def can_mine(self, item: str) -> bool:
        """Whether a tool that is good enough is held."""
        return isinstance(self._detailed("mine", self._meaning("mine", item), 1), Step)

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

    def _gather(self, action: str, goal: Goal, count: int) -> None:
        """An escape from a predicament is no failure: the step goes on from where it led."""
        total = goal.held(self._avatar.inventory) + _checked(count)
        while (short := total - goal.held(self._avatar.inventory)) > 0:
            # Checked for one only, since the controller replaces the pickaxes that wear out.
            step = _or_fail(self._detailed(action, goal, 1))
            self._perform(replace(step, count=short, alternatives=tuple(i for i in goal.items if i != step.item)))

    def _make(self, action: str, goal: Goal, count: int) -> None:
        total = goal.held(self._avatar.inventory) + _checked(count)
        while (short := total - goal.held(self._avatar.inventory)) > 0:
            step = self._detailed(action, goal, short)
            if goal.alternatives and not isinstance(step, Step):  # one oak log and one birch make eight planks
                step = self._detailed(action, goal, 1)
            self._perform(_or_fail(step))

    def _detailed(self, action: str, goal: Goal, count: int) -> Step | str:
        """A step with its source, tool, inputs and fuel; or why there can be none."""
        rules, graph = self._knowledge.rules, self._knowledge.planner.prices.graph
        ways = [way for item in goal.items for way in graph.sources(item)]
        if not (fitting := [way for way in ways if way.action == action]):
            others = " or ".join(dict.fromkeys(VERBS[way.action] for way in ways))
            return f"{VERBS[action]} cannot give {goal.item}" + (f"; use {others}" if others else "")
        batch = 1 if fitting[0].source else int(fitting[0].count)
        outline = Step(action, fitting[0].item, math.ceil(count / batch) * batch)
        brief = Brief("", Goal(outline.item, 0), self._performer.holdings(None))
        review = Reviewer(rules, graph).review([outline], brief, any_species=bool(goal.alternatives))
        return (
            f"cannot {VERBS[action]} {outline.count} {outline.item}: {review.fault.reason}"
            if review.fault
            else review.steps[0]
        )

    def _perform(self, step: Step) -> None:
        if (setback := self._performer.perform(step, self._later)) and not isinstance(setback, Objection):
            raise setback


def meaning(primitive: str, word: str, game: Game) -> Goal:
    """The items that `word` stands for as the argument of a primitive: to mine "stone" is to get cobblestone."""
    if primitive == "hunt" and word in game.animals and game.animals[word].drops:
        return Goal(game.animals[word].drops[0].item)
    if primitive == "fill_bucket":
        word = word.removesuffix("_bucket") + "_bucket"
    try:
        return parse_task(f"{primitive} {word}" if primitive in ("mine", "smelt") else word, game)
    except InputError as error:
        raise StepFailedError(str(error)) from None


def _or_fail(step: Step | str) -> Step:
    if isinstance(step, str):
        raise StepFailedError(step)
    return step


def _checked(count: int) -> int:
    try:
        return count and checked_count(count)
    except InputError as error:
        raise StepFailedError(str(error)) from None
