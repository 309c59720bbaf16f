"""What is asked in an exam, and what is kept of each answer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from optimus.core.ablation import Ablation
from optimus.core.events import Listener
from optimus.core.validation import Frozen
from optimus.evaluation.grouping import grouped


class Paper(Frozen):
    suite: Literal["planning", "reflection"]
    backbone: str | None = None  # None examines the graph, or the retrieved cases
    without: tuple[Ablation, ...] = ()
    repair: bool = True
    groups: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    seeds: tuple[NonNegativeInt, ...] = Field(default=(0,), min_length=1)
    limit: PositiveInt | None = None  # questions from each group

    def __str__(self) -> str:
        phrases = [self.suite, self.backbone or "no backbone", *(f"without {part}" for part in self.without)]
        return ", ".join(phrases + ["no repair"] * (not self.repair))


class Marks(Frozen):
    correct: bool
    said: str
    checks: dict[str, bool] = Field(default_factory=dict)  # each becomes a rate, over the answers that have it
    fault: str = ""


class Answer(Marks):
    question: str
    group: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class Question:
    name: str
    group: str
    ask: Callable[[Listener], Marks]


def sample(questions: Iterable[Question], limit: int | None) -> list[Question]:
    """At most `limit` of each group, evenly spaced through it."""
    chosen = []
    for group in grouped(questions, lambda question: question.group).values():
        count = min(limit or len(group), len(group))
        chosen += [group[(2 * index + 1) * len(group) // (2 * count)] for index in range(count)]
    return chosen
