"""A backbone writes a skill for a task, and mends it from what the last try showed."""

from collections.abc import Sequence
from dataclasses import dataclass

from optimus.backbones.backbone import Backbone, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.events import Listener
from optimus.core.goal import Step
from optimus.core.skill import SkillError
from optimus.memory.library import Library
from optimus.skills.orders import VERBS
from optimus.skills.primitives import Primitives
from optimus.skills.signatures import stubs
from optimus.skills.source import code_in
from optimus.skills.tasks import Situation, Task

RELEVANT = 5
REPLY_TOKENS = 600


@dataclass(frozen=True)
class Draft:
    """The last try. Those before it are not shown."""

    code: str
    error: str
    feedback: Sequence[str]
    critique: str


@dataclass(frozen=True)
class Writer:
    backbone: Backbone
    library: Library | None

    def write(self, task: Task, now: Situation, steps: Sequence[Step], last: Draft | None, emit: Listener) -> str:
        """`steps` are the graph's plan, as advice. Raises `SkillError` for a reply with no code in it."""
        error = last.error.partition("\n")[0] if last else ""
        skills = self.library.search(f"{task.text}. {error}", RELEVANT) if self.library else []
        message = prompt(
            "write",
            task=task,
            now=now,
            primitives=stubs(Primitives.signatures()),
            skills=skills,
            steps=steps,
            verbs=VERBS,
            last=last,
        )
        reply = consult(self.backbone, Request((message,), REPLY_TOKENS), "write", now.tick, emit)
        if reply.flaw == "refused":
            raise SkillError("The reply was a refusal.")
        return code_in(reply.text)
