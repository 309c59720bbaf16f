"""Watches each sub-goal, and now and then asks whether to go on with it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from optimus.controller.avatar import Avatar
from optimus.controller.controller import Controller
from optimus.core.events import Acted, Episode, Event, Listener, Planned, Reflected, StepEnded, StepStarted
from optimus.core.experience import VERDICTS, Case, Clip, Opinion, Verdict
from optimus.core.goal import Step
from optimus.memory.buffers import ClipBuffer
from optimus.memory.memory import Memory
from optimus.reflector.hindsight import Hindsight, Moment
from optimus.reflector.judge import Judge
from optimus.reflector.signs import Gauge

PERIOD, STALL = 600, 300  # ticks


class Objection(Exception):
    """A verdict other than "continue". It ends the step."""

    def __init__(self, opinion: Opinion) -> None:
        self.opinion = opinion
        super().__init__(f"reflection: {opinion.predicament or opinion.verdict}")


@dataclass(frozen=True)
class Reflector:
    """With no `judge` it only watches, which still fills the pool. `verdicts` limits the cases that are retrieved."""

    memory: Memory
    judge: Judge | None
    verdicts: Collection[Verdict] = VERDICTS
    keeps_cases: bool = False


class Watch:
    """A reflector at work on one episode, to which it listens."""

    def __init__(self, reflector: Reflector, task: str, avatar: Avatar, controller: Controller, emit: Listener) -> None:
        self._reflector, self._task, self._emit = reflector, task, emit
        self._avatar, self._controller = avatar, controller
        self._hindsight, self._buffer = Hindsight(), ClipBuffer()
        self.cases: tuple[Case, ...] = ()  # once the episode is over
        self._plan: Sequence[Step] = ()
        self._gauge: Gauge | None = None

    def __call__(self, event: Event) -> None:
        match event:
            case Acted() if self._gauge:
                self._buffer.add(event.observation["rgb"], event.tick)
                if self._gauge.read(self._controller.surroundings()):
                    self._hindsight.headway[self._gauge.sub_goal].append(event.tick)
            case Planned():
                self._plan = event.steps
            case StepStarted() if event.step.source:  # only gathering is watched: a craft works or fails at once
                self._gauge = Gauge(event.step, self._avatar)
                self._buffer.clear()
            case StepEnded():
                if self._gauge and self._buffer.frames and self._reflector.keeps_cases:
                    self._cut(self._gauge)
                self._gauge, self._plan = None, self._plan[1:]
            case Episode():
                self.cases = tuple(self._hindsight.cases(event.ticks, died=event.ending == "died"))

    def reflect(self) -> None:
        """Give a verdict if one is due. Raises `Objection`."""
        if not (self._gauge and self._is_due(self._gauge)):
            return
        clip, tick, reflector = self._cut(self._gauge), self._avatar.tick, self._reflector
        if reflector.judge:
            matches = reflector.memory.recall(clip, verdicts=reflector.verdicts)
            opinion = reflector.judge.judge(clip, matches, tick, self._emit)
            self._emit(Reflected(tick, clip.sub_goal, opinion, reflector.judge.name, tuple(matches)))
            if opinion.verdict != "continue":
                self._hindsight.interventions.append(tick)
                self._gauge = None
                raise Objection(opinion)

    def _is_due(self, gauge: Gauge) -> bool:
        now = self._avatar.tick
        return now - gauge.clip_began >= (STALL if now - gauge.headway_at >= STALL else PERIOD)

    def _cut(self, gauge: Gauge) -> Clip:
        avatar, surroundings = self._avatar, self._controller.surroundings()
        frames = self._buffer.frames or (avatar.observation["rgb"],)
        signs, inventory = gauge.signs(surroundings), dict(avatar.inventory)
        clip = Clip(
            frames, gauge.sub_goal, signs, self._task, str(surroundings), inventory, tuple(map(str, self._plan))
        )
        if self._reflector.keeps_cases:
            self._hindsight.moments.append(Moment(clip, avatar.tick))
        self._buffer.clear()
        gauge.restart_clip()
        return clip
