"""Works out one complete plan for one set of choices: every amount, tool, station and piece of fuel."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from optimus.core.game import Ingredient
from optimus.core.goal import Goal
from optimus.memory.ways import Way
from optimus.planner.prices import GIVEN, Price, Prices
from optimus.planner.stock import Inventory, Job, Stock

Items = tuple[str, ...]  # any of which will do


@dataclass(frozen=True, slots=True)
class Choices:
    """Where a draft departs from the ways and tools that `Prices` settled on."""

    ways: Mapping[Items, Way] = field(default_factory=dict)
    tools: Items = ()  # held tools to use wherever they work and while they last, the first for preference
    tunneller: str | None = None  # digs the rock that held tools of the usual kind do not last for
    kept: frozenset[str] = frozenset()  # held items that are not to be crafted into others of their own accord


class ShortageError(Exception):
    """More is needed of something that can only come from the inventory."""

    def __init__(self, item: str) -> None:
        self.item = item


class Draft:
    """Works back from the goal. A demand is met from stock, then by converting what is held, then by growing a job.

    A demand claims its items only once they have all been provided for. What is held therefore goes to the earliest
    step that can use it, and planning again after that step finds the rest of the plan unchanged.
    """

    def __init__(self, goal: Goal, start: Inventory, prices: Prices, choices: Choices) -> None:
        self.choices = choices
        self.jobs: list[Job] = []
        self.fetched: dict[Items, Counter[Way]] = {}  # what the stock could not cover, by the way that did
        self.converted: dict[str, None] = {}
        self._goal = goal.items
        self._stock = Stock(prices.graph.items, start)
        self._prices = prices
        self._graph = prices.graph
        self._ways: set[Way] = set()
        self._tools_in_making: list[str] = []

        finish = Job(Way("hold", goal.item))
        self._complete(goal, finish)
        # Fuel and tunnels come last: by then their totals are known, and what is left in stock is truly spare.
        while job := next((job for job in self.jobs if job.rock_owed or job.heat_owed > 0), None):
            self._tunnel(job)
            self._stoke(job)
            self._complete(goal, finish)
        self.inventory = self._stock.inventory()  # at the end, the goal included
        for items in goal.pieces:
            self._stock.take(items, goal.count, finish, finish.inputs)

    def ticks(self, job: Job) -> float:
        tunnelling = sum(blocks * self._graph.tunnelling[tool] for tool, blocks in job.tunnel.items())
        return job.way.trip + job.runs * job.way.ticks[job.tool] + tunnelling

    @property
    def cost(self) -> float:
        """Expected ticks, plus a charge for the wear on tools."""
        wear = sum(uses * self._prices.wear(tool) for job in self.jobs for tool, uses in job.wear.items())
        return sum(map(self.ticks, self.jobs)) + wear

    def _complete(self, goal: Goal, finish: Job) -> None:
        for items in goal.pieces:
            self._provide(items, goal.count, finish)

    def _provide(self, items: Items, count: int, job: Job, products: Items = ()) -> None:
        """See to it that `job` can take `count` of `items`. They go into `products`, so must not come from them."""
        while (short := count - self._stock.count(items, job)) > 0:
            way, amount = self._conversion(items, short, products) or self._fetching(items, short, products)
            self._make(way, amount, job, products)

    def _make(self, way: Way, amount: int, taker: Job, products: Items = ()) -> None:
        tool, amount = self._tool(way, amount)
        job = self._job(way, tool, taker)
        is_new = not job.gain
        taker.after.add(job)
        gained, runs = job.grow(amount)
        for each in sorted(way.ingredients, key=self._claim_order):
            self._provide(each.items, each.count * runs, job, (*products, way.item))
            self._stock.take(each.items, each.count * runs, job, job.inputs)
        if way.station and is_new:
            self._provide((way.station,), 1, job)
            self._stock.borrow(way.station, job)
        if job.tool:
            self._wear(job.tool, runs, job)
        self._stock.add(job, gained)

    def _job(self, way: Way, tool: str | None, taker: Job) -> Job:
        for job in self.jobs:
            if job.way is way and job.tool == tool and (job in taker.after or not job.waits_for(taker)):
                return job
        self._ways.add(way)
        self.jobs.append(Job(way, tool))
        return self.jobs[-1]

    def _claim_order(self, ingredient: Ingredient) -> tuple[bool, int]:
        """Plain materials go before what could be made of them, and a station after the steps that need it."""
        price = self._prices.cheapest(ingredient.items)
        return ingredient.items[0] in self._graph.stations, price.depth if price else 0

    def _fetching(self, items: Items, short: int, products: Items) -> tuple[Way, int]:
        way = self.choices.ways.get(items) or self._usual_way(items)
        if way.item in products:
            raise ShortageError(way.item)
        self.fetched.setdefault(items, Counter())[way] += short
        return way, short

    def _usual_way(self, items: Items) -> Way:
        prices = [self._prices[item] for item in items if item in self._prices]
        if renewable := [price for price in prices if price.way.action != GIVEN]:
            return min(renewable, key=self._preference).way
        # What was held has run out, and so has whatever converts into it. Another recipe may still work.
        for quote in self._prices.quotes(items):
            if quote.way not in self._prices.conversions(quote.way.item):
                return quote.way
        raise ShortageError(next(filter(self._stock.is_known, items), items[0]))

    def _preference(self, price: Price) -> tuple[tuple[float, float], int, int]:
        """Between species that cost the same, one that is being gathered anyway, or else one that is held."""
        trips = sum(way not in self._ways for way in price.route if way.source)
        return price.ticks, trips, sum(not self._stock.is_known(way.item) for way in price.route)

    def _conversion(self, items: Items, short: int, products: Items) -> tuple[Way, int] | None:
        """A recipe that covers some of the shortfall from held items alone, as logs do for planks."""
        if self._stock.is_empty:
            return None
        for item in items:
            for way in self._prices.conversions(item):
                if amount := self._convertible(way, (*products, *items)):
                    self.converted |= dict.fromkeys(way.ingredients[0].items)
                    return way, min(short, amount)
        return None

    def _convertible(self, way: Way, excluded: Items) -> int:
        (ingredient,) = way.ingredients
        items = tuple(item for item in ingredient.items if item not in excluded and item not in self.choices.kept)
        return self._on_hand(items, excluded) // ingredient.count * int(way.count)

    def _on_hand(self, items: Items, excluded: Items = ()) -> int:
        """How many of `items` are held, or can be converted from what is."""
        ways = (way for item in items for way in self._prices.conversions(item))
        return self._stock.held(items) + sum(self._convertible(way, (*excluded, *items)) for way in ways)

    def _tool(self, way: Way, amount: int) -> tuple[str | None, int]:
        """The tool for `way`, and how much of `amount` to get with it."""
        for tool in self.choices.tools:
            if tool in way.ticks and (lasts_for := int(self._stock.held_uses(tool) * way.count)):
                return tool, min(amount, lasts_for)
        tunneller = self.choices.tunneller or self._prices.tunneller
        if way.rock and tunneller in way.ticks:
            return tunneller, amount
        return self._prices.tool_for(way), amount

    def _wear(self, tool: str, uses: int, job: Job) -> None:
        while (short := uses - self._stock.uses(tool, job)) > 0:
            if self._tools_in_making.count(tool) > 1:
                raise ShortageError(tool)
            self._tools_in_making.append(tool)
            self._make(self._usual_way((tool,)), math.ceil(short / self._graph.items[tool].durability), job)
            self._tools_in_making.pop()
        self._stock.wear(tool, uses, job)

    def _tunnel(self, job: Job) -> None:
        if not job.rock_owed:
            return
        usual = self._prices.tunneller
        tool = self.choices.tunneller or usual or job.tool or next(iter(self._graph.tunnelling))
        if usual and tool != usual:
            self._dig(job, usual, min(job.rock_owed, self._stock.held_uses(usual)))
        if tool not in self._prices.tunnellers and self._stock.held_uses(tool) < job.rock_owed:
            raise ShortageError(tool)
        self._dig(job, tool, job.rock_owed)

    def _dig(self, job: Job, tool: str, blocks: int) -> None:
        if blocks:
            job.rock_owed -= blocks
            job.tunnel[tool] += blocks
            self._wear(tool, blocks, job)

    def _stoke(self, job: Job) -> None:
        """Burn the fuel that is on hand, unless it is the goal, and fetch the cheapest for the rest."""
        *others, cheapest = self._prices.fuels
        for fuels in others:
            if job.heat_owed > 0 and set(fuels).isdisjoint(self._goal):
                self._burn(job, fuels, at_most=self._on_hand(fuels))
        self._burn(job, cheapest)

    def _burn(self, job: Job, fuels: Items, at_most: float = math.inf) -> None:
        burn_ticks = self._graph.items[fuels[0]].burn_ticks
        if (count := int(min(math.ceil(job.heat_owed / burn_ticks), at_most))) > 0:
            job.heat_owed -= count * burn_ticks
            self._provide(fuels, count, job, (job.way.item,))
            self._stock.take(fuels, count, job, job.fuel)
