"""One sitting of an exploration, from its settings."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from optimus.agent import Agent
from optimus.backbones.backbone import Backbone
from optimus.core.events import Listener
from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.explorer import Explorer
from optimus.exploration.records import Iteration, Summary
from optimus.exploration.staff import Staff
from optimus.memory.memory import Memory
from optimus.skills.critic import Critic
from optimus.skills.curriculum import Curriculum
from optimus.worlds.overworld.options import read_start


def explore(
    config: ExploreConfig,
    directory: ExploreDirectory,
    iterations: int,
    *,
    agent: Agent | None = None,
    backbone: Backbone | None = None,
    curriculum: Curriculum | None = None,
    critic: Critic | None = None,
    listeners: Sequence[Listener] = (),
    report: Callable[[Iteration], None] = lambda iteration: None,
) -> Summary:
    """Go on until `directory` holds so many iterations. Any part that is given takes the place of the config's.

    The `backbone` proposes, writes and criticises. It is the agent's own, unless another is given.
    """
    with ExitStack() as stack:
        if agent is None:
            parts = config.parts(config.token_cap)
            agent = Agent(memory=stack.enter_context(Memory.open(config.memory)), **parts)
        read_start(config.options, agent.game)
        config = config.model_copy(update={"memory": config.memory.resolve()})
        earlier = directory.iterations() if directory.has_begun() else []
        answers = {question: answer for each in earlier for question, answer in each.answers.items()}
        staff = Staff.of(config, agent, backbone or agent.backbone, answers, curriculum, critic)
        stack.enter_context(directory.claimed(config))
        explorer = Explorer(agent, staff, config, directory)
        for iteration in explorer.explore(iterations, listeners):
            report(iteration)
        return Summary.of(explorer.iterations)
