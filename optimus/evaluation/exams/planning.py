"""The suite `planning`: a plan for each task of optimus67, from an empty inventory and the episode's first frame."""

from collections.abc import Sequence
from functools import cached_property, partial

from optimus.backbones.backbone import Backbone
from optimus.core.ablation import retrievable
from optimus.core.errors import InputError
from optimus.core.events import Listener
from optimus.core.experience import Frame, Lesson, PastPlan
from optimus.core.goal import Goal, Step
from optimus.core.rules import load_game
from optimus.evaluation.config import Conditions, Trial
from optimus.evaluation.exams.paper import Marks, Paper, Question
from optimus.evaluation.suite_file import load_suite
from optimus.memory.memory import Memory
from optimus.memory.store import Store
from optimus.planner.checker import Fault, check_plan
from optimus.planner.fixed_knowledge import FixedKnowledge
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.model import ModelPlanner
from optimus.planner.model_details import without_tunnels
from optimus.planner.planner import NoRouteError
from optimus.planner.strategy import Brief
from optimus.planner.task import parse_goal

TASKS = "optimus67"


def planning_trials(paper: Paper) -> list[Trial]:
    if paper.backbone is None and "knowledge" in paper.without:
        raise InputError("With neither a backbone nor knowledge, nothing is left to plan.")
    tasks = load_suite(TASKS).select(paper.groups, paper.tasks).tasks
    return [Trial(task=task, seed=seed, conditions=Conditions()) for task in tasks for seed in sorted(set(paper.seeds))]


class OtherPlans:
    """A memory less every plan that makes the item asked for, even on its way to another: that would be the answer."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def similar_plan(self, task: str, goal: Goal) -> PastPlan | None:
        wanted = {goal.item, *goal.alternatives}
        others = tuple(p for p in self._plans if wanted.isdisjoint([p.goal.item, *(step.item for step in p.steps)]))
        with Memory(store := Store(), store) as sieved:
            sieved.learn(Lesson(load_game().name, plans=others))
            return sieved.similar_plan(task, goal)

    @cached_property
    def _plans(self) -> list[PastPlan]:
        goals = [task.goal for task in load_suite(TASKS).tasks]
        return list(filter(None, (self._memory.similar_plan(goal, parse_goal(goal, load_game())) for goal in goals)))


class PlanningExam:
    """Plans are judged by the game's true rules, whatever the memory has come to believe."""

    def __init__(self, paper: Paper, backbone: Backbone | None, memory: Memory) -> None:
        self._game, self._repair = load_game(), paper.repair
        self._use_graph = "knowledge" not in paper.without
        learned = LearnedKnowledge(self._game, memory.evidence(self._game.name) if self._use_graph else ())
        self._knowledge = FixedKnowledge(without_tunnels(learned.rules))
        plans = OtherPlans(memory) if "complete" in retrievable(paper.without) else Memory.empty()
        options = {"use_graph": self._use_graph, "repair": paper.repair}
        self._planner = backbone and ModelPlanner(backbone, self._knowledge, plans, **options)

    def questions(self, trials: Sequence[Trial]) -> list[Question]:
        return [Question(f"{t.task.name}/{t.seed}", t.task.group, partial(self._ask, t)) for t in trials]

    def _ask(self, trial: Trial, emit: Listener) -> Marks:
        task, goal = trial.task.goal, parse_goal(trial.task.goal, self._game)
        try:
            if self._planner:
                return self._of_model(self._planner, Brief(task, goal, frame=_first_frame(trial)), emit)
            steps = self._knowledge.plan(Brief(task, goal), emit)
        except NoRouteError as error:
            return Marks(correct=False, said="", fault=str(error))
        fault = self._fault(steps, goal)
        return Marks(correct=not fault, said=_listed(steps), fault=str(fault or ""))

    def _of_model(self, planner: ModelPlanner, brief: Brief, emit: Listener) -> Marks:
        proposal = planner.propose(brief, emit)
        review = proposal.review
        fault = review.fault or self._fault(review.steps, brief.goal)
        after_feedback = proposal.standing == "valid_after_feedback"
        checks = {"first step legal": bool(review.sound), "valid at once": not fault and not after_feedback}
        if self._use_graph:
            checks["valid after feedback"] = not fault and after_feedback
            checks["repaired" if self._repair else "invalid"] = bool(review.fault)
        return Marks(correct=not fault, said=_listed(review.steps), checks=checks, fault=str(fault or ""))

    def _fault(self, steps: Sequence[Step], goal: Goal) -> Fault | None:
        return check_plan(steps, goal, without_tunnels(self._game))


def _first_frame(trial: Trial) -> Frame:
    with trial.conditions.make_env() as env:
        frame: Frame = env.reset(seed=trial.world_seed, options=trial.start)[0]["rgb"]
    return frame


def _listed(steps: Sequence[Step]) -> str:
    return "; ".join(map(str, steps))
