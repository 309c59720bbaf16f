"""Notes for the memory how the plan fared, and what each craft, smelt and dig took from the inventory and gave."""

from collections import Counter
from collections.abc import Callable

from optimus.core.contract import Action, Observation, items_in
from optimus.core.events import Acted, Episode, Event, Planned, Started, StepEnded, StepStarted
from optimus.core.experience import Evidence, PastPlan
from optimus.core.game import Game
from optimus.core.goal import Step


class Witness:
    """A listener for one episode."""

    def __init__(self, game: Game, observation: Observation, report: Callable[[Evidence], None]) -> None:
        self._game, self._report, self._inventory = game, report, items_in(observation)
        self.plans: tuple[PastPlan, ...] = ()  # the first that led to the goal, once the episode has shown how it fared
        self._started: Started | None = None
        self._first: tuple[tuple[Step, ...], Counter[str]] | None = None  # with the inventory that it set out from
        self._plan: tuple[Step, ...] = ()
        self._step: Step | None = None
        self._began = 0
        self._finds: Counter[int] = Counter()  # by height
        self._loaded: tuple[int, Counter[str]] | None = None  # when the step's first input went in, and what it was

    def __call__(self, event: Event) -> None:
        match event:
            case Started():
                self._started = event
            case Planned() if self._started and self._started.goal:
                self._plan, goal = event.steps, self._started.goal
                if not (self._first or goal.besides) and event.steps[-1].item in goal.items:
                    self._first = event.steps, self._inventory
            case Episode() if self._started and self._started.goal and self._first:
                (steps, inventory), task, goal = self._first, self._started.task, self._started.goal
                ticks = event.ticks - self._started.tick
                self.plans = (PastPlan(task, goal, steps, event.success, ticks, inventory=dict(inventory)),)
            case StepStarted():
                self._step, self._began, self._finds, self._loaded = event.step, event.tick, Counter(), None
            case Acted():
                before, self._inventory = self._inventory, items_in(event.observation)
                if self._step and (before != self._inventory or event.action.keys() & {"craft", "smelt"}):
                    self._compare(self._step, event, before)
            case StepEnded():
                self._step = None
                if event.step.source:
                    self._report_gathering(event.step, event.tick - self._began)

    def _compare(self, step: Step, event: Acted, before: Counter[str]) -> None:
        gained, spent = self._inventory - before, before - self._inventory
        if item := event.action.get("craft"):
            station = step.station if item == step.item else self._usual_station(item)
            self._report(Evidence("craft", item, gained[item], spent if gained[item] else before, station))
        elif "smelt" in event.action:
            self._load(step, event.tick, event.action, spent, before)
        elif self._loaded and gained[step.item]:
            (tick, inputs), self._loaded = self._loaded, None
            self._report(Evidence("smelt", step.item, 1, inputs, step.station, ticks=event.tick - tick))
        elif step.source and (found := sum(gained[item] for item in (step.item, *step.alternatives))):
            self._finds[round(event.observation["location_stats"]["pos"][1])] += found

    def _load(self, step: Step, tick: int, action: Action, spent: Counter[str], before: Counter[str]) -> None:
        if not spent:
            self._report(Evidence("smelt", action["smelt"], 0, before, step.station))
        elif self._loaded is None:
            # Fuel leaves the inventory with the input. Where logs burn logs, the one item is both.
            taken = next((item for item in spent if item != action.get("equip")), next(iter(spent)))
            self._loaded = tick, Counter([taken])

    def _usual_station(self, item: str) -> str | None:
        return next((recipe.station for recipe in self._game.recipes.get(item, ())), None)

    def _report_gathering(self, step: Step, ticks: int) -> None:
        found, height = self._finds.total(), self._telling_height(step)
        self._report(Evidence(step.action, step.item, found, {}, None, step.source, step.tool, ticks, height))

    def _telling_height(self, step: Step) -> int | None:
        """Where most was found, or else where it was sought. On the way to a deeper ore, that tells nothing."""
        sought = self._sought_at(step)
        if sought is None or any((self._sought_at(other) or sought) < sought for other in self._plan):
            return None
        return max(self._finds, key=self._finds.__getitem__, default=sought)

    def _sought_at(self, step: Step) -> int | None:
        source = self._game.sources.get(step.source or "")
        return source.height if source else None
