"""Turns a plan that worked into skills: one for each item on the way, which calls those for what it needs."""

import textwrap
from collections.abc import Collection, Container, Sequence

from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.core.skill import COMPILED, Skill
from optimus.memory.graph import Need
from optimus.memory.ways import Way
from optimus.planner.prices import Price, Prices
from optimus.planner.provisions import ROCK_PER_LOG, logs_for
from optimus.skills.description import description
from optimus.skills.orders import VERBS
from optimus.skills.practice import word_for
from optimus.skills.source import read_skill

LOGS_FOR_TOOLS = 3  # a table, and the pickaxes that lead up to the one for the ore
WIDTH = 110
SOURCE = '''\
def get_{word}(count: int = 1) -> None:
    """{description}

    Compiled from a plan that worked.
    Obtains: {word}
    """
    short = count - held("{word}")
    if short > 0:
        {body}
'''


class Compiler:
    """`steps` are those that worked. For an item that was already at hand, it takes the graph's cheapest way."""

    def __init__(self, rules: Game, prices: Prices, steps: Sequence[Step], known: Container[str]) -> None:
        """`known` holds the names of the skills that need no compiling."""
        self._rules, self._prices, self._graph = rules, prices, prices.graph
        self._steps, self._known = {step.item: step for step in steps}, known
        self._compiled: dict[str, Skill] = {}

    def skills_for(self, goal: Goal) -> list[Skill]:
        """Each after all that it calls. The last is for the goal."""
        word = word_for(goal, self._rules)
        if word and self._prices.cheapest(goal.items):
            self._compile(word, ())
        return list(self._compiled.values())

    def _compile(self, word: str, makers: tuple[str, ...]) -> None:
        items = self._items(word)
        way = self._way(items, makers := (*makers, *items))
        # What takes the longest chain to get comes first, as getting it uses up simpler things.
        needs = sorted(self._graph.needs(way), key=lambda need: -self._price(need).depth)
        words, supplies = [self._word(need, is_general=len(items) > 1) for need in needs], self._supplies(way)
        for needed in (*words, *supplies):
            if f"get_{needed}" not in self._known and needed not in self._compiled:
                self._compile(needed, makers)

        runs = "short" if way.source or way.count == 1 else "batches"
        lines = [f"batches = (short + {way.count - 1:g}) // {way.count:g}"] if runs == "batches" else []
        lines += [line for each in supplies.values() for line in each]
        for need, needed in zip(needs, words, strict=True):
            lines += _fetching(need, needed, word, way, runs)
        argument = {"shear": "", "fill": f'"{word.removesuffix("_bucket")}", '}.get(way.action, f'"{word}", ')
        body = "\n        ".join([*lines, f"{VERBS[way.action]}({argument}short)"])
        summary = textwrap.fill(description(word, way, needs, words), WIDTH, subsequent_indent="    ")
        self._compiled[word] = read_skill(SOURCE.format(word=word, description=summary, body=body), COMPILED)

    def _items(self, word: str) -> list[str]:
        return [item for item in self._rules.words.get(word, (word,)) if item in self._prices]

    def _way(self, items: Sequence[str], makers: Collection[str]) -> Way:
        """The one that worked, unless it starts from something that is made of what it is to make."""
        for step in filter(None, map(self._steps.get, items)):
            for quote in self._prices.quotes((step.item,)):
                earlier = (way.item for way in quote.route if way is not quote.way)
                if _explains(quote.way, step) and not any(item in makers for item in earlier):
                    return quote.way
        return min((self._prices[item] for item in items), key=lambda price: price.first).way

    def _price(self, need: Need) -> Price:
        price = self._prices.cheapest(need.items)
        assert price  # a way is priced only once all its needs are
        return price

    def _word(self, need: Need, is_general: bool) -> str:
        """The cheapest item that meets the need, or the word for its kind if the species makes no difference."""
        item = self._price(need).way.item
        for word in (word for word, items in self._rules.words.items() if item in items and " " not in word):
            if len(kin := self._items(word)) > 1 and (is_general or {*kin} <= {*need.items}):
                return word
        return item

    def _supplies(self, way: Way) -> dict[str, list[str]]:
        """What a tunnel takes, each with the lines that fetch it."""
        source = self._rules.sources.get(way.source or "")
        if not source or source.rock <= 1:
            return {}
        logs = LOGS_FOR_TOOLS + logs_for(source.descent + source.rock, source.rock)
        stocking = f"get_log({logs} + short // {max(ROCK_PER_LOG // source.rock, 1)})  # for pickaxes that wear out"
        benches = {bench: [f"get_{bench}()"] for bench in self._rules.tags["benches"]}
        return {"log": ["if outdoors():", f"    {stocking}"], **benches}


def _explains(way: Way, step: Step) -> bool:
    is_supplied = all(any(item in step.inputs for item in each.items) for each in way.ingredients)
    return (way.action, way.source) == (step.action, step.source) and is_supplied


def _fetching(need: Need, needed: str, word: str, way: Way, runs: str) -> list[str]:
    match need.role:
        case "ingredient":
            return [f"get_{needed}({runs if need.count == 1 else f'{need.count} * {runs}'})"]
        case "fuel":
            return ["if fuel() < short:", f"    get_{needed}(short)"]
        case "tool" if way.action == "mine":
            return [f'if not can_mine("{word}"):', f"    get_{needed}()"]
    return [f"get_{needed}()"]
