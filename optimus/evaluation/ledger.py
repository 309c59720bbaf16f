"""Where an episode's ticks and tokens went, what was decided, and what went wrong on the way."""

import re
from collections import Counter

from optimus.core.events import Consulted, Episode, Event, FellBack, PlanChecked, Reflected, StepEnded, StepStarted

PARTICULARS = re.compile(r"\(-?\d[^()]*\)|-?\d+(\.\d+)?")  # cells and counts


class Ledger:
    """A listener. Steps and reasons are kept without their numbers, so that they add up across episodes."""

    def __init__(self) -> None:
        self.ticks_by_step: Counter[str] = Counter()
        self.fallbacks: Counter[str] = Counter()
        self.failed_steps: Counter[str] = Counter()
        self.plans: Counter[str] = Counter()
        self.tokens: Counter[str] = Counter()
        self.verdicts: Counter[str] = Counter()
        self._step: str | None = None  # the latest to start
        self._began = 0
        self._failure: str | None = None

    def __call__(self, event: Event) -> None:
        match event:
            case StepStarted():
                # Counted only now, because the end of the episode fails its last step too.
                if self._failure:
                    self.failed_steps[f"{self._step}: {_in_general(self._failure)}"] += 1
                self._step, self._began = f"{event.step.action} {event.step.item}", event.tick
            case StepEnded() if self._step:
                self.ticks_by_step[self._step] += event.tick - self._began
                self._failure = event.failure
            case FellBack():
                self.fallbacks[_in_general(event.reason)] += 1
            case PlanChecked():
                self.plans[event.standing] += 1
            case Consulted(prompt_tokens=prompt, reply_tokens=reply):
                self.tokens.update(prompt=prompt, reply=reply, cached=(prompt + reply) * event.cached)
            case Reflected(opinion=opinion):
                self.verdicts[": ".join(filter(None, (opinion.verdict, opinion.predicament)))] += 1

    def cause(self, episode: Episode) -> str | None:
        return self._step if episode.ending == "out_of_time" else episode.detail


def _in_general(reason: str) -> str:
    return PARTICULARS.sub("#", reason)
