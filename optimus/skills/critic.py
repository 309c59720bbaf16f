"""Judges whether a task was done, and says what was missing."""

import re
from dataclasses import dataclass
from typing import Protocol

from optimus.backbones.backbone import Backbone, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.events import FellBack, Listener
from optimus.core.experience import Frame
from optimus.core.goal import Goal
from optimus.skills.tasks import Situation, Task

type Frames = tuple[Frame, Frame]  # before and after

TRIES, REPLY_TOKENS = 3, 120
ANSWER = re.compile(r"\W*(?:(?:answer|verdict)\W+)?(yes|no)\b\W*(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Judgement:
    success: bool
    critique: str
    by: str


class Critic(Protocol):
    def judge(self, task: Task, before: Situation, after: Situation, frames: Frames, emit: Listener) -> Judgement:
        """`before` is from the first try at the task, so that tries add up."""


@dataclass(frozen=True)
class StateCritic:
    """Goes by the change in the inventory and the body. Only a free task is put to the backbone, with frames."""

    backbone: Backbone | None = None

    def judge(self, task: Task, before: Situation, after: Situation, frames: Frames, emit: Listener) -> Judgement:
        if task.kind != "free":
            lacks = [lack for goal in task.goals if (lack := _lack(task, goal, before, after))]
            return Judgement(not lacks, " ".join(lacks), "state")
        if self.backbone is None:
            return Judgement(False, "The inventory cannot show this, and there is no backbone to ask.", "state")
        messages = (prompt("critic", task=task, before=before, after=after, frames=frames),)
        for attempt in range(TRIES):
            request = Request((*messages, *[prompt("critic_again")] * attempt), REPLY_TOKENS)
            reply = consult(self.backbone, request, "criticise", after.tick, emit)
            if reply.flaw != "refused" and (answer := ANSWER.match(reply.text)):
                return Judgement(answer[1].lower() == "yes", " ".join(answer[2].split()), self.backbone.name)
        emit(FellBack(after.tick, f"{self.backbone.name} gave no readable verdict, so the task counts as failed"))
        return Judgement(False, "", self.backbone.name)


class NoCritic:
    """An ablation: every try is taken to have worked."""

    def judge(self, task: Task, before: Situation, after: Situation, frames: Frames, emit: Listener) -> Judgement:
        return Judgement(True, "", "nobody")


def _lack(task: Task, goal: Goal, before: Situation, after: Situation) -> str | None:
    gained = goal.held(after.inventory) - goal.held(before.inventory)
    stored = after.stored(goal) - before.stored(goal)
    if task.kind == "equip":
        return None if set(goal.items) & {after.in_hand, *after.worn} else f"{goal.item} is neither in hand nor worn."
    if task.kind == "eat":
        is_fed = after.food > before.food and gained < 0
        return None if is_fed else f"Food went from {before.food:g} to {after.food:g}, and {goal.item} by {gained:+}."
    if task.kind == "store" and gained < 0 and not goal.held(after.inventory):
        return None  # some may have gone into making the chest
    outcomes = {"gain": (gained, "gained"), "store": (stored, "stored"), "place": (-gained - stored, "placed")}
    done, word = outcomes[task.kind]
    return None if done >= goal.count else f"{max(done, 0)} of {goal.count} {goal.item} {word}."
