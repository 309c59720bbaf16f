"""Turns a wish in free words, such as "something to carry water in", into a goal."""

from optimus.backbones.backbone import Backbone, Form, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.errors import InputError
from optimus.core.events import FellBack, Listener
from optimus.core.game import Game
from optimus.core.goal import Goal
from optimus.planner.counts import checked_count, read_count
from optimus.planner.task import MAX_LENGTH, parse_goal, parse_task

NONE = "nothing"
REPLY_TOKENS = 60


def read_wish(text: str, game: Game, backbone: Backbone | None, emit: Listener) -> Goal:
    """A task that names an item never reaches the backbone, and neither does one with a bad count."""
    try:
        return parse_goal(text, game)
    except InputError as error:
        if backbone is None or not text.strip() or len(text) > MAX_LENGTH:
            raise
        refusal = error
    for word in text.lower().split():
        checked_count(read_count([word.rstrip(".,!?")])[0].number)
    # After the namespace, a small model thinks in ids. Without it, one that would begin with "an" ends at "andesite".
    form = Form({"item": tuple(f"minecraft:{item}" for item in (*game.items, NONE)), "count": range(1, 1000)})
    reply = consult(backbone, Request((prompt("wish", wish=text, none=NONE),), REPLY_TOKENS, form), "wish", 0, emit)
    answer = reply.text.strip(" \n`*\"'.")
    try:
        goal = parse_task("" if reply.flaw else answer, game)
    except InputError:
        raise InputError(f"{refusal} Nor did {backbone.name} name one: {reply.text[:80]!r}.") from None
    emit(FellBack(0, f"{backbone.name} took the wish to mean {goal.count} {goal.item}"))
    return goal
