"""Chooses the next task from the recipe graph, with no backbone."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from optimus.core.events import Listener
from optimus.core.goal import Goal, Step
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError
from optimus.planner.provisions import spare_logs
from optimus.skills.chronicle import Chronicle
from optimus.skills.novelty import Novelty
from optimus.skills.tasks import Situation, Task

ITERATION_TICKS = 3000  # iterations are scarce too, so even a task that takes no time costs this much
CLIMB_TICKS = 60  # for each level up to daylight
STOCK_OF_LOGS = 12
SHARP = 4  # the damage of a weapon worth having
IN_SIGHT, UNSEEN = 0.5, 5  # times the usual ticks, for what lies in the open


class Curriculum(Protocol):
    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        """None when it has nothing more to ask."""


@dataclass(frozen=True)
class Prospects:
    """What the graph says of a task, from where the agent stands."""

    knowledge: LearnedKnowledge
    now: Situation
    past: Chronicle

    def steps(self, goal: Goal) -> list[Step]:
        """To gain it. Raises `NoRouteError`."""
        have = self.now.holdings | {goal.item: self.now.inventory.get(goal.item, 0)}
        return self.knowledge.planner.plan(goal.on_top_of(have), have, self.now.uses_left)

    def kit(self, steps: Sequence[Step]) -> list[Goal]:
        """What to get before the plan. A plan counts on the wood that is held, and would hunt bare-handed."""
        now, rules = self.now, self.knowledge.rules
        logs, spare = rules.tags["logs"], spare_logs(steps, rules)
        wood = Goal(logs[0], STOCK_OF_LOGS, logs[1:])
        is_handy = now.outdoors and not set(logs).isdisjoint(now.nearby)
        needs_wood = wood.held(now.inventory) < max(spare // 2, STOCK_OF_LOGS // 3 * is_handy)
        benches = [Goal(bench) for bench in rules.tags["benches"] if spare > 1 and not now.holdings.get(bench)]
        kit = [wood] * needs_wood + benches
        weapons = [item for item, rule in rules.items.items() if rule.damage >= SHARP]
        cheapest = self.knowledge.planner.prices.cheapest(weapons)
        if cheapest and any(step.action == "kill" for step in steps) and now.inventory.keys().isdisjoint(weapons):
            kit.append(Goal(cheapest.way.item))
        return kit

    def is_barred(self, task: Task, steps: Sequence[Step]) -> bool:
        prices = self.knowledge.planner.prices
        route = [way for goal in task.goals if goal.item in prices for way in prices[goal.item].route]
        means = {name for way in route for name in (way.item, way.source) if name}
        return self.past.bars(task, {step.source for step in steps if step.source}, means, self.now)

    def ticks(self, task: Task) -> float | None:
        """None for a task that is impossible, or barred by a failure."""
        try:
            steps = self.steps(task.goals[0])
        except NoRouteError:
            return None
        if self.is_barred(task, steps):
            return None
        now, rules = self.now, self.knowledge.rules
        in_the_open = [step for step in steps if step.source and rules.sources[step.source].height is None]
        unseen = [step for step in in_the_open if {step.source, *step.alternatives}.isdisjoint(now.nearby)]
        must_climb = not now.outdoors and (unseen or self.kit(steps))
        climb = max(rules.sea_level - now.position[1], 0) * CLIMB_TICKS if must_climb else 0
        return climb + sum(s.ticks * (UNSEEN if s in unseen else IN_SIGHT if s in in_the_open else 1) for s in steps)


@dataclass(frozen=True)
class Frontier:
    """The item at the edge of what has been found that gives the most novelty for its cost."""

    knowledge: LearnedKnowledge

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        novelty = Novelty(self.knowledge.rules, self.knowledge.planner.prices, past.found)
        prospects = Prospects(self.knowledge, now, past)
        asked = {task.goals[0].item for task in past.completed if task.gain}
        worths = {item: novelty.of(item) for item in novelty.frontier() if item not in asked}
        best, best_yield = None, 0.0
        for item in sorted(worths, key=worths.__getitem__, reverse=True):
            if worths[item] / ITERATION_TICKS <= best_yield:
                break  # not even for free would the rest do better
            task = Task.to_get(Goal(item), "frontier")
            if (ticks := prospects.ticks(task)) is not None and worths[item] / (ITERATION_TICKS + ticks) > best_yield:
                best, best_yield = task, worths[item] / (ITERATION_TICKS + ticks)
        return best


@dataclass(frozen=True)
class Lottery:
    """An ablation: any item that the graph can reach and that has not been found."""

    knowledge: LearnedKnowledge
    seed: int

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        prices, prospects = self.knowledge.planner.prices, Prospects(self.knowledge, now, past)
        items = [item for item in prices.graph.items if item in prices and item not in past.found]
        random.Random(f"{self.seed} {len(past.tasks)}").shuffle(items)
        tasks = (Task.to_get(Goal(item), "random") for item in items)
        return next((task for task in tasks if prospects.ticks(task) is not None), None)
