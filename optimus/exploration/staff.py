"""The parts that an exploration adds to the agent, for its backbone and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from optimus.agent import Agent
from optimus.backbones.backbone import Backbone
from optimus.core.errors import InputError
from optimus.core.rules import load_game
from optimus.exploration.config import ExploreConfig
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError
from optimus.skills.critic import Critic, NoCritic, StateCritic
from optimus.skills.curriculum import Curriculum, Frontier, Lottery
from optimus.skills.notebook import Notebook
from optimus.skills.proposals import ModelCurriculum
from optimus.skills.tasks import Task
from optimus.skills.teacher import TEACHER, Assignment, Teacher
from optimus.skills.upkeep import Upkeep
from optimus.skills.writer import Writer


@dataclass(frozen=True)
class Staff:
    curriculum: Curriculum
    critic: Critic
    writer: Writer | None
    answers: Mapping[str, str]  # the notebook's, as they grow
    teacher: LearnedKnowledge  # the true graph

    @classmethod
    def of(
        cls,
        config: ExploreConfig,
        agent: Agent,
        backbone: Backbone | None,
        answers: Mapping[str, str],
        curriculum: Curriculum | None = None,
        critic: Critic | None = None,
    ) -> Self:
        """A `curriculum` or `critic` that is given takes the place of the one that `config` names."""
        if (config.curriculum == "person" and not curriculum) or (config.critic == "person" and not critic):
            raise InputError("A person needs a way to be asked: pass a curriculum or a critic.")
        knowledge = agent.knowledge
        teacher = LearnedKnowledge(load_game(agent.game.name), sources=agent.perception.kinds)
        if config.tasks:
            tasks = [
                _reachable(Task.read(text, agent.game, "user", may_be_free=bool(backbone)), teacher)
                for text in config.tasks
            ]
            curriculum = Assignment(tasks, knowledge, split=backbone is not None, library=agent.skills)
        elif curriculum is None:
            if backbone and config.curriculum == "auto":
                notebook = Notebook(backbone, answers)
                curriculum, answers = ModelCurriculum(backbone, knowledge, notebook, config.seed), notebook.answers
            else:
                curriculum = Lottery(knowledge, config.seed) if config.curriculum == "random" else Frontier(knowledge)
        if config.teacher:
            curriculum = Teacher(curriculum, [Task.read(text, agent.game, TEACHER) for text in config.teacher], teacher)
        if config.curriculum != "person" and not config.tasks:
            curriculum = Upkeep(curriculum, knowledge)
        critic = critic or (NoCritic() if config.critic == "none" else StateCritic(backbone))
        return cls(curriculum, critic, Writer(backbone, agent.skills) if backbone else None, answers, teacher)


def _reachable(task: Task, knowledge: LearnedKnowledge) -> Task:
    try:
        for goal in task.goals:
            knowledge.planner.plan(goal, {})
    except NoRouteError as error:
        raise InputError(str(error)) from None
    return task
