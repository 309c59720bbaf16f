"""A backbone as the curriculum. It is told more as the agent gets on, and the graph vets what it asks for."""

import random
from dataclasses import dataclass, replace

from optimus.backbones.backbone import Backbone, Form, Message, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.errors import InputError
from optimus.core.events import FellBack, Listener
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError
from optimus.skills.chronicle import Chronicle
from optimus.skills.curriculum import Frontier, Prospects
from optimus.skills.notebook import Notebook
from optimus.skills.tasks import Situation, Task

# The number of tasks completed from which the backbone is shown each thing, and how often it is from then on.
WARM_UP = {"animals": 5, "inventory": 7, "surroundings": 10, "seen": 10, "health": 15, "food": 15, "answers": 15}
ODDS = dict.fromkeys(WARM_UP, 0.8) | {"inventory": 1.0}
BASICS = "log", "planks", "stick", "table", "furnace", "cobblestone", "dirt", "coal", "pickaxe", "sword", "axe"
VERBS = "mine", "craft", "smelt", "hunt", "get", "eat", "equip", "place"
TRIES, REPLY_TOKENS = 5, 40


@dataclass(frozen=True)
class ModelCurriculum:
    backbone: Backbone
    knowledge: LearnedKnowledge
    notebook: Notebook
    seed: int

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        rules, name, prospects = self.knowledge.rules, self.backbone.name, Prospects(self.knowledge, now, past)
        form = Form({"verb": VERBS, "count": range(1, 65), "item": tuple(rules.items)})
        messages = [self._question(now, past, emit)]
        for _ in range(TRIES):
            reply = consult(self.backbone, Request(tuple(messages), REPLY_TOKENS, form), "propose", now.tick, emit)
            text = reply.text.strip().rpartition("\n")[2].rpartition(": ")[2].strip(" `*\"'.")
            try:
                task = _vetted(Task.read(text, rules, name), prospects)
            except (InputError, NoRouteError) as fault:
                emit(FellBack(now.tick, f"rejected the task {text[:60]!r} of {name}: {fault}"))
                messages += [Message("assistant", (reply.text or "...",)), prompt("curriculum_again", fault=fault)]
            else:
                return replace(task, context=self.notebook.answer(f"How do I {task.text}?", now.tick, emit))
        emit(FellBack(now.tick, f"{name} proposed no task that can be done, so the graph's frontier chooses"))
        return Frontier(self.knowledge).propose(now, past, emit)

    def _question(self, now: Situation, past: Chronicle, emit: Listener) -> Message:
        dice, rules = random.Random(f"{self.seed} {len(past.tasks)}"), self.knowledge.rules
        shown = {topic for topic, start in WARM_UP.items() if dice.random() < ODDS[topic] and past.progress >= start}
        inventory = {
            item: count
            for item, count in now.inventory.items()
            if "inventory" in shown or item.rpartition("_")[2] in BASICS
        }
        return prompt(
            "curriculum",
            now=now,
            shown=shown,
            inventory=inventory,
            blocks=[kind for kind in now.nearby if kind in rules.blocks],
            animals=[kind for kind in now.nearby if kind in rules.animals],
            seen=[kind for kind in past.seen if kind not in now.nearby],
            completed=dict.fromkeys(task.text for task in past.completed),
            failed=dict.fromkeys(failure.task.text for failure in past.failures),
            answers=self.notebook.reflect_on(now, past, emit) if "answers" in shown else {},
            verbs=VERBS,
        )


def _vetted(task: Task, prospects: Prospects) -> Task:
    """Raises for a task that cannot be done, before it costs a try."""
    goal, now, rules = task.goals[0], prospects.now, prospects.knowledge.rules
    if task.kind == "eat" and (not rules.items[goal.item].food or now.food >= rules.body.food):
        raise InputError(f"{goal.item} is no food, or the player is not hungry.")
    if task.kind == "place" and goal.item not in rules.blocks:
        raise InputError(f"{goal.item} is not a block.")
    if not task.gain and not goal.is_met(now.inventory):
        raise InputError(f"The player does not hold {goal.count} {goal.item}.")
    if prospects.is_barred(task, prospects.steps(goal) if task.gain else ()):
        raise InputError("That has failed, and nothing has changed since.")
    return task
