"""What one iteration's events come to."""

import math

from optimus.controller.avatar import Avatar
from optimus.core.events import Acted, Event, Said, StepEnded
from optimus.core.goal import Step

FEEDBACK_LINES = 12  # the last


class Logbook:
    """A listener."""

    def __init__(self, avatar: Avatar) -> None:
        self._avatar, self._position = avatar, avatar.position
        self.held: dict[str, None] = {}  # at any moment
        self.distance = 0.0
        self.worked: list[Step] = []
        self.cut_short: Step | None = None  # the last step, if it did not end well
        self._lines: list[str] = []

    def __call__(self, event: Event) -> None:
        match event:
            case Acted():
                self.held |= dict.fromkeys(self._avatar.inventory)
                self.distance += math.dist(self._position[::2], self._avatar.position[::2])
                self._position = self._avatar.position
            case StepEnded(step=step, failure=failure):
                self.cut_short = step if failure else None
                self.worked += [] if failure else [step]
                self._lines.append(f"{step}: {failure or 'done'}")
            case Said():
                self._lines.append(event.text)

    @property
    def feedback(self) -> tuple[str, ...]:
        return tuple(self._lines[-FEEDBACK_LINES:])
