"""Offers the library what worked. A new version of a skill must first prove itself on fresh worlds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from optimus.agent import Agent
from optimus.core.goal import Goal, Step
from optimus.core.rules import EMBEDDED_WORLD
from optimus.core.skill import Skill
from optimus.memory.library import Admission, Library, Results
from optimus.skills.compiler import Compiler
from optimus.skills.practice import goal_of
from optimus.worlds.catalogue import make_world

TRIAL_SEEDS, TRIAL_TICKS = (900, 901, 902), 24_000


@dataclass(frozen=True)
class Keeper:
    agent: Agent
    library: Library

    def keep(self, skill: Skill, inventory: Mapping[str, int]) -> Admission:
        """A trial starts with `inventory`, less what the skill is to obtain."""
        return self.library.add(skill, lambda version: self._trial(version, inventory))

    def compiled(self, goal: Goal, steps: Sequence[Step]) -> list[Skill]:
        self.agent.recall()
        knowledge = self.agent.knowledge
        return Compiler(knowledge.rules, knowledge.planner.prices, steps, self.library).skills_for(goal)

    def _trial(self, skill: Skill, inventory: Mapping[str, int]) -> Results:
        goal = goal_of(skill, self.agent.game)
        kept = {item: count for item, count in inventory.items() if not goal or item not in goal.items}
        options = {"inventory": kept}
        with make_world(EMBEDDED_WORLD) as env:
            episodes = [
                self.agent.run_skill(skill, env, seed, max_ticks=TRIAL_TICKS, options=options, learns=False)
                for seed in TRIAL_SEEDS
            ]
        return [(episode.success, episode.ticks) for episode in episodes]
