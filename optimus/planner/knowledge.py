"""Plans from a recipe graph that play corrects."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from optimus.core.events import FellBack, Listener
from optimus.core.experience import Evidence
from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.recipe_book import explains
from optimus.memory.revision import measured, recipe_books, revised
from optimus.memory.ways import tunnelling_ticks, ways_of
from optimus.planner.guesses import guess
from optimus.planner.planner import Planner
from optimus.planner.provisions import for_a_miner, provisioned
from optimus.planner.strategy import Brief


class LearnedKnowledge:
    """`prior` is what is believed before any evidence. `sources` limits plans to those blocks and animals."""

    def __init__(self, prior: Game, evidence: Iterable[Evidence] = (), sources: Collection[str] | None = None) -> None:
        self._prior, self._sources = prior, sources
        self._stored = self._beliefs = _Beliefs(prior, tuple(evidence), sources)
        self.seen: list[Evidence] = []  # since `start_from`

    @property
    def rules(self) -> Game:
        return self._beliefs.rules

    @property
    def graph(self) -> KnowledgeGraph:
        return self._beliefs.graph

    @property
    def planner(self) -> Planner:
        """It knows only the sources that the agent can perceive."""
        return self._beliefs.planning[0]

    def start_from(self, evidence: Iterable[Evidence]) -> None:
        """Forget all but `evidence`, so that an episode depends on the memory alone and not on the one before."""
        if (stored := tuple(evidence)) != self._stored.evidence:
            self._stored = _Beliefs(self._prior, stored, self._sources)
        self._beliefs, self.seen = self._stored, []

    def observe(self, seen: Evidence) -> None:
        """A surprise at a station changes the graph at once. Costs and depths wait for the next episode."""
        self.seen.append(seen)
        if not seen.source and not any(explains(recipe, seen) for recipe in self.rules.recipes.get(seen.item, ())):
            made = (each for each in self.seen if not each.source)
            self._beliefs = _Beliefs(self._prior, (*self._stored.evidence, *made), self._sources)

    def plan(self, brief: Brief, emit: Listener) -> list[Step]:
        planner, guessed = self._beliefs.planning
        steps = planner.plan(brief.goal, brief.have, brief.uses_left)
        if trial := next((step.item for step in steps if (step.action, step.item) in guessed), None):
            # One kit shows the recipe, so the rest of the plan can wait for it.
            steps = planner.plan(Goal(trial, brief.have.get(trial, 0) + 1), brief.have, brief.uses_left)
            if len(steps) == 1:
                emit(FellBack(brief.tick, f"guessing at the recipe of {trial}, which the world refuted"))
        return provisioned(steps, self.rules)


class _Beliefs:
    def __init__(self, prior: Game, evidence: Sequence[Evidence], sources: Collection[str] | None) -> None:
        self.evidence, self._prior, self._sources = evidence, prior, sources
        self.rules = revised(prior, evidence)

    @cached_property
    def graph(self) -> KnowledgeGraph:
        return KnowledgeGraph.of(self.rules)

    @cached_property
    def planning(self) -> tuple[Planner, set[tuple[str, str]]]:
        """A miner's planner, and the actions and items for which it has only a guess."""
        rules, guessed = self.rules, set()
        planner = self._planner(rules)
        for item, book in recipe_books(self._prior, self.evidence).items():
            is_lost = book.refuted and item not in planner.prices
            if is_lost and (kit := guess(book, planner.prices, rules.tags["benches"])):
                rules = replace(rules, recipes={**rules.recipes, item: (*book.believed, kit)})
                planner = self._planner(rules)
                guessed.add((kit.action, item))
        return planner, guessed

    def _planner(self, rules: Game) -> Planner:
        ways = measured([*ways_of(for_a_miner(rules))], self.evidence)
        return Planner(KnowledgeGraph(rules.items, ways, rules.tags["fuels"], tunnelling_ticks(rules)), self._sources)
