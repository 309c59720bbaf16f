"""Where an episode stands, folded from its events, and the words for it. The terminal and the video both show this."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.events import Episode, Event, FellBack, Planned, Reflected, Started, StepEnded, StepStarted
from optimus.core.goal import Step

ENDINGS = {
    "achieved": "Done",
    "died": "Died",
    "out_of_time": "Out of time",
    "no_plan": "No plan",
    "unmet": "Not done",
    "interrupted": "Interrupted",
}


@dataclass
class Progress:
    task: str = ""
    tick: int = 0
    max_ticks: int = 0
    done: list[tuple[int, Step]] = field(default_factory=list)  # with the tick at which each ended
    ahead: tuple[Step, ...] = ()  # the step under way comes first
    inventory: Mapping[str, int] = field(default_factory=dict)  # as the last step left it
    setback: str | None = None  # the latest since a step last succeeded
    reflection: Reflected | None = None  # the latest
    episode: Episode | None = None

    def __call__(self, event: Event) -> None:
        self.tick = event.ticks if isinstance(event, Episode) else event.tick
        match event:
            case Started():
                self.task, self.max_ticks = event.task, event.max_ticks
            case Planned():
                self.ahead = event.steps
            case StepStarted():
                self.ahead = event.step, *self.ahead[1:]
            case StepEnded():
                self.inventory, self.setback = event.inventory, event.failure
                if event.failure is None:
                    self.done.append((event.tick, event.step))
                    self.ahead = self.ahead[1:]
            case FellBack():
                self.setback = event.reason
            case Reflected():
                self.reflection = event
            case Episode():
                self.episode, self.inventory = event, event.inventory


def clock(ticks: int) -> str:
    """Game time, as minutes and seconds."""
    minutes, seconds = divmod(ticks // TICKS_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"


def spoken(item: str) -> str:
    return item.replace("_", " ")


def wording(step: Step) -> str:
    """Where any species will do, only the kind is named: "mine 6 log"."""
    kind, *other_kinds = {item.rpartition("_")[2] for item in (step.item, *step.alternatives)}
    return f"{step.action} {step.count} {kind if step.alternatives and not other_kinds else spoken(step.item)}"


def verdict(reflected: Reflected) -> str:
    opinion = reflected.opinion
    why = f", {spoken(opinion.predicament)}" if opinion.predicament else ""
    return f"{opinion.verdict}{why} (by {reflected.judge})"


def tally(inventory: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {spoken(item)}" for item, count in sorted(inventory.items())) or "nothing"


def outcome(episode: Episode) -> str:
    detail = f" ({episode.detail})" if episode.detail and not episode.success else ""
    return f"{ENDINGS[episode.ending]} after {clock(episode.ticks)}{detail}"
