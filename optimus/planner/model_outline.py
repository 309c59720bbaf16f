"""A plan as a model writes it: a line for each step, with action, count and item and nothing more."""

import re

from optimus.backbones.backbone import Form, Reply
from optimus.core.game import Game
from optimus.core.goal import Step

ACTIONS = ("mine", "craft", "smelt", "kill", "shear", "fill")
MOST_STEPS = 24

_ORNAMENT = re.compile(r"^\W*(?:(?:step\s*)?\d+\s*[.):]\W*)?|minecraft:")  # bullets and numbering
_STEP = re.compile(r"([a-z]{1,20}) +(\d{1,6}) +([a-z][a-z0-9_ ]{0,50}?) *(?:[^a-z0-9_ ]|$)", re.ASCII)


class UnreadableError(Exception):
    """The message completes "The plan ..."."""


def outline_form(game: Game) -> Form:
    """Every item is on offer, so the form gives away no recipe."""
    return Form({"action": ACTIONS, "count": range(1, 1000), "item": tuple(game.items)}, rows=MOST_STEPS)


def read_outline(reply: Reply) -> list[Step]:
    """Prose is passed over. A line that begins as a step must be one, since skipping it would be a repair."""
    if reply.flaw:
        raise UnreadableError(f"was {reply.flaw}")
    steps = []
    for line in (_ORNAMENT.sub("", line) for line in reply.text.lower().splitlines()):
        if re.match(rf"({'|'.join(ACTIONS)})\b", line):
            if not (match := _STEP.match(line)):
                raise UnreadableError(f"has a line that is not ACTION COUNT ITEM: {line[:60]!r}")
            steps.append(Step(match[1], "_".join(match[3].split()), int(match[2])))
    if not 0 < len(steps) <= MOST_STEPS:
        raise UnreadableError(f"must have 1 to {MOST_STEPS} lines of ACTION COUNT ITEM, and has {len(steps)}")
    return steps
