"""A person at the terminal, as the curriculum or the critic."""

from contextlib import suppress
from dataclasses import dataclass, replace

from rich.console import Console

from optimus.cli.shared import complain
from optimus.core.errors import InputError
from optimus.core.events import Listener
from optimus.core.rules import load_game
from optimus.core.skill import PERSON
from optimus.recording.progress import spoken, tally
from optimus.skills.chronicle import Chronicle
from optimus.skills.critic import Frames, Judgement
from optimus.skills.tasks import Situation, Task

VERDICTS = {"y": True, "yes": True, "n": False, "no": False}


@dataclass(frozen=True)
class Person:
    console: Console
    has_backbone: bool

    def propose(self, now: Situation, past: Chronicle, emit: Listener) -> Task | None:
        self._describe(now)
        with suppress(EOFError):
            while text := self._ask("Next task (nothing to stop): "):
                try:
                    task = Task.read(text, load_game(), PERSON, may_be_free=self.has_backbone)
                except InputError as error:
                    complain(error)
                else:
                    return replace(task, context=self._ask("Advice, if any: ")) if self.has_backbone else task
        return None

    def judge(self, task: Task, before: Situation, after: Situation, frames: Frames, emit: Listener) -> Judgement:
        self.console.print(f"Before: {tally(before.inventory)}.")
        self._describe(after)
        try:
            while (done := VERDICTS.get(self._ask(f"Was '{task.text}' done? (y/n): ").lower())) is None:
                pass
            return Judgement(done, "" if done else self._ask("What was wrong: "), PERSON)
        except EOFError:
            raise InputError("The input ended before the verdict. The same command goes on from here.") from None

    def _ask(self, question: str) -> str:
        return self.console.input(question, markup=False).strip()

    def _describe(self, now: Situation) -> None:
        self.console.print(f"At {now.position}, {now.surroundings}. Health {now.health:g}, food {now.food:g}.")
        self.console.print(f"Nearby: {', '.join(map(spoken, now.nearby)) or 'nothing known'}.")
        self.console.print(f"Inventory: {tally(now.inventory)}.")
