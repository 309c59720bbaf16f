"""Knowledge for plans that are read and not played."""

from optimus.core.events import Listener
from optimus.core.game import Game
from optimus.core.goal import Step
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.planner import Planner
from optimus.planner.strategy import Brief


class FixedKnowledge:
    """Its plans count on no rubble and no pickaxes made on the way, so they hold step by step as they are written."""

    def __init__(self, rules: Game) -> None:
        self.rules, self.graph = rules, KnowledgeGraph.of(rules)
        self._planner = Planner(self.graph)

    def plan(self, brief: Brief, emit: Listener) -> list[Step]:
        return self._planner.plan(brief.goal, brief.have, brief.uses_left)
