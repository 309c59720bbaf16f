"""Replays a plan against a game's rules. It shares no code with the planner or the graph, so it can judge both."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from optimus.core.game import Drop, Game, Recipe, Source
from optimus.core.goal import Goal, Step


@dataclass(frozen=True, slots=True)
class Fault:
    reason: str
    number: int | None = None  # of the step at fault, from 1; None when the plan ends short of the goal
    step: Step | None = None

    def __str__(self) -> str:
        return f"Step {self.number} ({self.step}): {self.reason}." if self.step else f"The plan {self.reason}."


class IllegalStepError(Exception):
    """The rules do not allow a step. The message says why."""


def check_plan(
    steps: Iterable[Step],
    goal: Goal,
    game: Game,
    have: Mapping[str, int] | None = None,
    uses_left: Mapping[str, int] | None = None,
) -> Fault | None:
    """The first fault in `steps`, or None if they lead from `have` to `goal`."""
    replay = Replay(game, have, uses_left)
    for number, step in enumerate(steps, 1):
        try:
            replay.apply(step)
        except IllegalStepError as error:
            return Fault(str(error), number, step)
    if goal.is_met(replay.have):
        return None
    return Fault(f"ends with {goal.held(replay.have)} of the {goal.count} {goal.name} wanted")


class Replay:
    """An inventory that steps are applied to. Drops come at their mean rate, and tools wear out one at a time."""

    def __init__(
        self, game: Game, have: Mapping[str, int] | None = None, uses_left: Mapping[str, int] | None = None
    ) -> None:
        self._game = game
        self.have: Counter[str] = Counter()
        self.uses_left: Counter[str] = Counter()
        for item, count in (have or {}).items():
            if item in game.items:
                self._gain(item, count)
        for tool, uses in (uses_left or {}).items():
            if tool in self.uses_left:
                self.uses_left[tool] = min(self.uses_left[tool], uses)

    def apply(self, step: Step) -> None:
        for item in (step.item, *step.inputs, *step.fuel, *step.wear, *filter(None, [step.tool, step.station])):
            _require(item in self._game.items, f"there is no item called {item}")
        amounts = (step.count, *step.inputs.values(), *step.fuel.values(), *step.wear.values())
        _require(min(amounts) > 0, "every count must be at least 1")
        match step.action:
            case "mine":
                self._mine(step)
            case "kill":
                self._kill(step)
            case "fill" | "shear":
                self._harvest(step)
            case _:
                self._make(step)
        self._gain(step.item, step.count)

    def _kill(self, step: Step) -> None:
        animal = self._game.animals[self._source(step, self._game.animals).name]
        _require(_mean(animal.drops, step.item) > 0, f"{animal.name} does not drop {step.item}")

    def _harvest(self, step: Step) -> None:
        fitting = {h.source: h for h in self._game.harvests if (h.action, h.drop.item) == (step.action, step.item)}
        _require(bool(fitting), f"there is no way to {step.action} {step.item}")
        source = self._source(step, fitting)
        tool, runs = fitting[source.name].tool, math.ceil(step.count / _mean([fitting[source.name].drop], step.item))
        if step.action == "shear":
            self._wear(tool, runs)
        else:
            self._spend(tool, runs)
        if source.rock:
            self._tunnel(source.descent + runs * source.rock, step, runs)

    def _mine(self, step: Step) -> None:
        source = self._source(step, self._game.blocks)
        mean = _mean(self._game.blocks[source.name].drops_to(step.tool), step.item)
        _require(mean > 0, f"{source.name} does not drop {step.item} to {step.tool or 'the bare hand'}")
        blocks = math.ceil(round(step.count / mean, 6))
        if step.tool:
            self._wear(step.tool, blocks)
        if source.rock:
            self._tunnel(source.descent + blocks * source.rock, step, blocks)

    def _tunnel(self, rock: int, step: Step, blocks: int) -> None:
        """Dig with the tools that the step names for it, or failing that with any held, its own tool last."""
        pickaxes = self._game.blocks[self._game.tags["rock"][0]].tools
        offered = Counter(step.wear) - Counter({step.tool or "": blocks}) if step.wear else self.uses_left.copy()
        left = rock
        for tool in sorted(pickaxes & offered.keys(), key=lambda tool: (tool == step.tool, tool)):
            if uses := min(left, offered[tool]):
                self._wear(tool, uses)
                left -= uses
        _require(not left, f"finding it means digging {rock} blocks of rock, and the pickaxes last for {rock - left}")

    def _make(self, step: Step) -> None:
        recipe = self._recipe(step)
        batches = step.count // recipe.count
        if recipe.station:
            _require(self.have[recipe.station] > 0, f"it needs a {recipe.station}, and none is held")
            _require(step.station == recipe.station, f"its station must be {recipe.station}")
        heat = sum(self._game.items[fuel].burn_ticks * count for fuel, count in step.fuel.items())
        needed = batches * recipe.ticks
        _require(heat >= needed, f"it takes {needed} ticks of fuel, and the fuel given burns for {heat}")
        for item, count in (Counter(step.inputs) + Counter(step.fuel)).items():
            self._spend(item, count)
        for container, count in recipe.returns:
            self._gain(container, count * batches)

    def _recipe(self, step: Step) -> Recipe:
        recipes = [recipe for recipe in self._game.recipes.get(step.item, ()) if recipe.action == step.action]
        _require(bool(recipes), f"there is no way to {step.action} {step.item}")
        for recipe in recipes:
            batches, spare = divmod(step.count, recipe.count)
            wanted = [each.count * batches for each in recipe.ingredients]
            offered = [sum(step.inputs.get(item, 0) for item in each.items) for each in recipe.ingredients]
            if not spare and offered == wanted and sum(wanted) == sum(step.inputs.values()):
                return recipe
        raise IllegalStepError(f"its inputs and count fit no recipe: {'; or '.join(map(_describe, recipes))}")

    def _source(self, step: Step, kinds: Mapping[str, object]) -> Source:
        if step.source is None:
            raise IllegalStepError(f"it does not say what to {step.action}")
        if step.source not in kinds or step.source not in self._game.sources:
            raise IllegalStepError(f"there is no {step.source} to {step.action} in nature")
        return self._game.sources[step.source]

    def _wear(self, tool: str, uses: int) -> None:
        _require(self.have[tool] > 0, f"it needs a {tool}, and none is held")
        if durability := self._game.items[tool].durability:
            _require(self.uses_left[tool] >= uses, f"it takes {uses} uses of {tool}, with {self.uses_left[tool]} left")
            self.uses_left[tool] -= uses
            self.have[tool] = min(self.have[tool], math.ceil(self.uses_left[tool] / durability))

    def _spend(self, item: str, count: int) -> None:
        _require(self.have[item] >= count, f"it uses {count} {item}, with {self.have[item]} held")
        self._gain(item, -count)

    def _gain(self, item: str, count: int) -> None:
        self.have[item] += count
        if durability := self._game.items[item].durability:
            self.uses_left[item] = max(0, self.uses_left[item] + count * durability)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise IllegalStepError(otherwise)


def _mean(drops: Iterable[Drop], item: str) -> float:
    return sum(
        (drop.item == item) * drop.chance * (drop.low + drop.high) / 2 + (drop.otherwise == item) * (1 - drop.chance)
        for drop in drops
    )


def _describe(recipe: Recipe) -> str:
    parts = [f"{each.count} {each.items[0]}{' or the like' * (len(each.items) > 1)}" for each in recipe.ingredients]
    return f"each batch of {recipe.count} takes {' and '.join(parts)}"
