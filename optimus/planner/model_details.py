"""Fills in what a model is not asked for (source, tool, inputs, fuel, station), and has the checker judge the result.

An action or a count is never changed, and no step is added, dropped or moved.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from optimus.core.game import Game
from optimus.core.goal import Step
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way
from optimus.planner.checker import Fault, IllegalStepError, Replay, check_plan
from optimus.planner.strategy import Brief


@dataclass(frozen=True)
class Review:
    steps: tuple[Step, ...]
    fault: Fault | None

    @property
    def sound(self) -> tuple[Step, ...]:
        """The steps before the first that is at fault."""
        return self.steps[: self.fault.number - 1] if self.fault and self.fault.number else self.steps


def without_tunnels(game: Game) -> Game:
    """The controller makes pickaxes as tunnels wear them out, so a plan need not."""
    return replace(game, sources={name: replace(each, descent=0, rock=0) for name, each in game.sources.items()})


class Reviewer:
    def __init__(self, rules: Game, graph: KnowledgeGraph) -> None:
        self._rules, self._graph = without_tunnels(rules), graph

    def review(self, outline: Sequence[Step], brief: Brief, *, any_species: bool = False) -> Review:
        """`any_species` is for a plan under way: if the trees were birches, its oak planks become birch planks."""
        replay, steps = self._start(brief), []
        for index, line in enumerate(outline):
            items = (line.item, *self._kin(line.item)) if any_species else (line.item,)
            lines = (Step(line.action, item, line.count) for item in items)
            options = [option for each in lines for option in self._options(each, replay.have, outline[index + 1 :])]
            if (step := next((option for option in options if self._is_legal(option, replay)), None)) is None:
                steps += [options[0], *outline[index + 1 :]]
                break
            replay.apply(step)
            steps.append(step)
        return Review(tuple(steps), check_plan(steps, brief.goal, self._rules, brief.have, brief.uses_left))

    def with_alternatives(self, steps: Sequence[Step], brief: Brief) -> list[Step]:
        """Lets the controller take any species of tree with which the plan goes just as far."""

        def serves(index: int, item: str) -> bool:
            swapped = [*steps[:index], replace(steps[index], item=item), *steps[index + 1 :]]
            review = self.review(swapped, brief, any_species=True)
            return len(review.sound) == len(steps) and not (complete and review.fault)

        complete = not self.review(steps, brief).fault
        return [
            replace(step, alternatives=tuple(item for item in self._kin(step.item) if step.source and serves(i, item)))
            for i, step in enumerate(steps)
        ]

    def after(self, steps: Sequence[Step], brief: Brief) -> Brief:
        """How things will stand once `steps`, all sound, are done."""
        replay = self._start(brief)
        for step in steps:
            replay.apply(step)
        return replace(brief, have=+replay.have, uses_left=replay.uses_left, rest=())

    def _start(self, brief: Brief) -> Replay:
        return Replay(self._rules, brief.have, brief.uses_left)

    def _is_legal(self, step: Step, replay: Replay) -> bool:
        try:
            Replay(self._rules, +replay.have, replay.uses_left).apply(step)
        except IllegalStepError:
            return False
        return True

    def _kin(self, item: str) -> list[str]:
        family = next((items for items in self._rules.words.values() if item in items), ())
        return [other for other in family if other != item]

    def _ways(self, line: Step) -> list[Way]:
        ways = self._graph.sources(line.item) if line.item in self._graph.items else []
        return sorted((way for way in ways if way.action == line.action), key=lambda way: way.trip / way.count)

    def _options(self, line: Step, have: Counter[str], later: Sequence[Step]) -> Iterator[Step]:
        """At least one. When none is legal, the first has the most telling fault."""
        for way in self._ways(line):
            runs = math.ceil(round(line.count / way.count, 6))
            inputs = dict(
                sum((_drawn(each.items, each.count * runs, have) for each in way.ingredients), Counter[str]())
            )
            if way.source:
                for tool in sorted(way.ticks, key=lambda tool: self._preference(tool, way, have)):
                    ticks = round(way.trip + runs * way.ticks[tool])
                    wear = {tool: runs} if tool else {}
                    yield replace(line, source=way.source, inputs=inputs, tool=tool, wear=wear, ticks=ticks)
            else:
                fuel = self._fuel(runs * way.heat, have - Counter(inputs), later) if way.heat else {}
                ticks = round(way.trip + runs * way.ticks[None])
                yield replace(line, inputs=inputs, fuel=fuel, station=way.station, ticks=ticks)
        yield replace(line, source=line.item) if line.action in ("mine", "kill") else line

    def _preference(self, tool: str | None, way: Way, have: Counter[str]) -> tuple[bool, float]:
        """The fastest that is held, and of the others the most basic."""
        return (False, way.ticks[tool]) if tool is None or have[tool] else (True, self._graph.tiers.get(tool, math.inf))

    def _fuel(self, heat: int, have: Counter[str], later: Sequence[Step]) -> dict[str, int]:
        """What later steps have no use for burns first."""
        wanted: Counter[str] = Counter()
        for line in later:
            for way in self._ways(line)[:1]:
                for each in way.ingredients:
                    wanted += _drawn(each.items, each.count * math.ceil(line.count / way.count), have - wanted)
        fuel: Counter[str] = Counter()
        for stock in (have - wanted, have):
            for item in (*self._graph.fuels, *self._rules.tags["logs"]):
                if heat > 0 and (burn := self._rules.items[item].burn_ticks):
                    count = min((stock - fuel)[item], math.ceil(heat / burn))
                    fuel[item] += count
                    heat -= count * burn
        return dict(+fuel)


def _drawn(items: Sequence[str], count: int, have: Mapping[str, int]) -> Counter[str]:
    """`count` of `items`, the most plentiful first. What is lacking is put down to that one."""
    ranked = sorted(items, key=lambda item: -have.get(item, 0))
    drawn: Counter[str] = Counter()
    for item in ranked:
        drawn[item] = min(have.get(item, 0), count - drawn.total())
    drawn[ranked[0]] += count - drawn.total()
    return +drawn
