"""Tasks that fixed rules set, whatever the curriculum: the first log, room in the inventory, and food."""

import math
from collections import Counter
from dataclasses import dataclass

from optimus.core.events import Listener
from optimus.core.goal import Goal
from optimus.planner.knowledge import LearnedKnowledge
from optimus.skills.chronicle import Chronicle
from optimus.skills.curriculum import Curriculum, Prospects
from optimus.skills.tasks import Situation, Task

UPKEEP = "upkeep"
CROWDED, ROOMY = 31, 17  # slots in use
WEAK = 14  # health
MEAL = 16  # points of food to hunt for


@dataclass(frozen=True)
class Upkeep:
    curriculum: Curriculum
    knowledge: LearnedKnowledge

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        rules, prospects = self.knowledge.rules, Prospects(self.knowledge, now, past)
        if not past.tasks and self.knowledge.planner.prices.cheapest(logs := rules.tags["logs"]):
            return Task.to_get(Goal(logs[0], 1, logs[1:]), UPKEEP)
        return self._storing(prospects) or self._feeding(prospects) or self.curriculum.propose(now, past, emit)

    def _storing(self, prospects: Prospects) -> Task | None:
        now, past = prospects.now, prospects.past
        if now.slots_used < CROWDED or (past.tasks and past.tasks[-1].kind == "store"):
            return None
        surplus = self._surplus(now, past)
        return Task(f"store {len(surplus)} kinds of item in a chest", "store", surplus, UPKEEP) if surplus else None

    def _surplus(self, now: Situation, past: Chronicle) -> tuple[Goal, ...]:
        """A stack of each is kept, of the things that lead to the most that is still to be found."""
        rules, prices = self.knowledge.rules, self.knowledge.planner.prices
        unfound = (prices[item] for item in rules.items if item in prices and item not in past.found)
        uses = Counter(way.item for price in unfound for way in price.route)
        tunnelling, meals = prices.graph.tunnelling, [item for item in now.inventory if rules.items[item].food]
        pickaxes = sorted((item for item in now.inventory if item in tunnelling), key=tunnelling.__getitem__)
        essential = {*rules.tags["stations"], *rules.tags["chests"], *pickaxes[:1], *meals[:2], *now.worn}
        ranked = sorted(now.inventory, key=lambda item: (item not in essential, -uses[item], item))
        surplus = []
        for place, item in enumerate(ranked):
            stacks = math.ceil(now.inventory[item] / rules.items[item].stack)
            if place >= ROOMY:
                surplus.append(Goal(item, now.inventory[item]))
            elif stacks > 2:
                surplus.append(Goal(item, (stacks - 2) * rules.items[item].stack))
        return tuple(surplus)

    def _feeding(self, prospects: Prospects) -> Task | None:
        """The controller eats by itself, so it is enough to have food."""
        rules, now, body = self.knowledge.rules, prospects.now, self.knowledge.rules.body
        is_in_need = now.food < body.sprinting_food or (now.food < body.healing_food and now.health < WEAK)
        if not is_in_need or any(rules.items[item].food for item in now.inventory):
            return None
        meals = (Goal(item.name, math.ceil(MEAL / item.food)) for item in rules.items.values() if item.food)
        tasks = [Task.to_get(goal, UPKEEP) for goal in meals]
        costs = {task: ticks for task in tasks if (ticks := prospects.ticks(task)) is not None}
        return min(costs, key=costs.__getitem__, default=None)
