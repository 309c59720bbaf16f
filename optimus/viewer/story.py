"""An episode's events, as the lines of a timeline."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from optimus.core.events import (
    Consulted,
    Episode,
    Event,
    FellBack,
    PlanChecked,
    Planned,
    Reflected,
    Said,
    SkillEnded,
    SkillStarted,
    StepEnded,
    StepStarted,
)
from optimus.recording.progress import outcome, spoken, verdict, wording


@dataclass
class Beat:
    tick: int
    kind: str
    text: str
    style: str = ""  # a step's action, a verdict, or "won" or "lost"
    lines: list[str] = field(default_factory=list)  # folded away
    end: int | None = None  # of a step
    failure: str | None = None
    fallbacks: Counter[str] = field(default_factory=Counter)  # during a step
    exchange: Consulted | None = None


def story_of(events: Iterable[Event]) -> list[Beat]:
    beats: list[Beat] = []
    step: Beat | None = None  # under way
    for event in events:
        match event:
            case StepStarted():
                beats.append(step := Beat(event.tick, "step", wording(event.step), event.step.action))
            case StepEnded() if step:
                step.end, step.failure, step = event.tick, event.failure and spoken(event.failure), None
            case FellBack() if step:
                step.fallbacks[event.reason] += 1
            case _ if beat := _beat(event):
                beats.append(beat)
    return beats


def _beat(event: Event) -> Beat | None:
    match event:
        case Planned(tick, steps):
            text = f"plan of {len(steps)} step{'s' * (len(steps) != 1)}"
            return Beat(tick, "plan", text, lines=list(map(wording, steps)))
        case PlanChecked(tick, standing, faults):
            return Beat(tick, "plan", f"the model's plan: {spoken(standing)}", lines=list(faults))
        case Consulted():
            return Beat(event.tick, "model", f"asked the model: {event.purpose}", exchange=event)
        case Reflected():
            return Beat(event.tick, "verdict", verdict(event), event.opinion.verdict)
        case SkillStarted(tick, name, author):
            return Beat(tick, "skill", f"skill {name} ({author})")
        case SkillEnded(tick, name, failure) if failure:
            return Beat(tick, "skill", f"skill {name} ended", failure=failure)
        case Said(tick, text) | FellBack(tick, text):
            return Beat(tick, "aside", text)
        case Episode():
            return Beat(event.ticks, "ending", outcome(event), "won" if event.success else "lost")
    return None
