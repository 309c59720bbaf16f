"""Carries out one step under the reflector's eye. Plans and skills both act through this, and nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from optimus.controller.avatar import Avatar
from optimus.controller.controller import Controller
from optimus.controller.failure import StepFailedError
from optimus.core.events import Listener, StepEnded, StepStarted
from optimus.core.goal import Goal, Step
from optimus.reflector.reflector import Objection, Watch


@dataclass(frozen=True)
class Performer:
    avatar: Avatar
    controller: Controller
    watch: Watch
    emit: Listener

    def holdings(self, goal: Goal | None) -> Counter[str]:
        """What can be counted on, on the way to `goal`."""
        have = self.controller.holdings()
        if goal:
            have[goal.item] = self.avatar.count(goal.item)  # a table on the ground is not a table in hand
        return have

    def perform(self, step: Step, later: Sequence[Step]) -> StepFailedError | Objection | None:
        """Returns what cut the step short, if anything did. A predicament has been escaped by then."""
        avatar, began = self.avatar, self.avatar.tick
        setback: StepFailedError | Objection | None = None
        self.emit(StepStarted(avatar.tick, step, avatar.position))
        try:
            self.controller.carry_out(step, later, self.watch.reflect)
        except StepFailedError as error:
            setback = error.with_traceback(None)
        except Objection as objection:
            setback = objection.with_traceback(None)
            if predicament := objection.opinion.predicament:
                self.controller.escape(predicament, step)
        self.emit(StepEnded(avatar.tick, step, str(setback) if setback else None, dict(avatar.inventory)))
        if avatar.tick == began:
            avatar.act({"ticks": 20})  # time must pass, or a step that fails at once would be retried for ever
        return setback
