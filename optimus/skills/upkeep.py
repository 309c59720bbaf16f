"""Tasks that fixed rules set, whatever the curriculum: the first log, room in the inventory, and food."""

import math
from dataclasses import dataclass

from optimus.core.events import Listener
from optimus.core.goal import Goal
from optimus.planner.knowledge import LearnedKnowledge
from optimus.skills.chronicle import Chronicle
from optimus.skills.curriculum import Curriculum, Prospects
from optimus.skills.novelty import Novelty
from optimus.skills.tasks import Situation, Task

UPKEEP = "upkeep"
CROWDED, ROOMY = 29, 15  # slots, and kinds of item
HUNGRY, WEAK = 10, 14  # food, and health
MEAL = 5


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
        now, past, rubble = prospects.now, prospects.past, self.knowledge.rules.rubble
        # The controller throws away spare rubble by itself.
        slots = sum(1 if item in rubble else self._stacks(item, now) for item in now.inventory)
        if slots < CROWDED or (past.tasks and past.tasks[-1].kind == "store"):
            return None
        surplus = self._surplus(now, past)
        return Task(f"store {len(surplus)} kinds of item in a chest", "store", surplus, UPKEEP) if surplus else None

    def _surplus(self, now: Situation, past: Chronicle) -> tuple[Goal, ...]:
        """Two stacks of each are kept, of the things that lead to the most that is still to be found."""
        rules, prices = self.knowledge.rules, self.knowledge.planner.prices
        uses = Novelty(rules, prices, past.found).leads_to
        tunnelling, meals = prices.graph.tunnelling, [item for item in now.inventory if rules.items[item].food]
        pickaxes = sorted((item for item in now.inventory if item in tunnelling), key=tunnelling.__getitem__)
        essential = {*rules.tags["stations"], *rules.tags["chests"], *pickaxes[:1], *meals[:2], *now.worn}
        ranked = sorted(now.inventory, key=lambda item: (item not in essential, -uses[item], item))
        surplus = []
        for place, item in enumerate(ranked):
            stacks = self._stacks(item, now)
            if place >= ROOMY:
                surplus.append(Goal(item, now.inventory[item]))
            elif stacks > 2:
                surplus.append(Goal(item, (stacks - 2) * rules.items[item].stack))
        return tuple(surplus)

    def _stacks(self, item: str, now: Situation) -> int:
        return math.ceil(now.inventory[item] / self.knowledge.rules.items[item].stack)

    def _feeding(self, prospects: Prospects) -> Task | None:
        """The controller eats by itself, so it is enough to have food. Prey that is in sight is not passed up."""
        rules, now = self.knowledge.rules, prospects.now
        if now.food >= rules.body.healing_food or any(rules.items[item].food for item in now.inventory):
            return None
        meats = {
            drop.item: animal.name
            for animal in rules.animals.values()
            for drop in animal.drops
            if rules.items[drop.item].food and drop.item in self.knowledge.planner.prices
        }
        in_sight = [meat for meat, animal in meats.items() if animal in now.nearby]
        if not meats or not (in_sight or now.food <= HUNGRY or now.health <= WEAK):
            return None
        first, *others = in_sight or meats
        task = Task(f"hunt for {MEAL} pieces of meat", "gain", (Goal(first, MEAL, tuple(others)),), UPKEEP)
        return task if prospects.ticks(task) is not None else None
