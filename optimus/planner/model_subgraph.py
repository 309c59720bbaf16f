"""The part of the graph that a model is shown: the ways that lead to the goal, but not how much of each to do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from optimus.core.goal import Step
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way


@dataclass(frozen=True)
class Fact:
    """A way, with one item named wherever any of several would do."""

    way: Way
    inputs: Mapping[str, int]  # for one batch
    tool: str | None  # if the hand will not do
    fuel: Mapping[str, float]  # how many batches one piece burns for


def subgraph(route: Iterable[Step], graph: KnowledgeGraph) -> list[Fact]:
    """Materials come before their products."""
    facts: dict[Way, Fact] = {}
    for step in route:
        if way := next((way for way in graph.sources(step.item) if _is_taken(way, step)), None):
            inputs = {next(i for i in each.items if i in step.inputs): each.count for each in way.ingredients}
            fuel = {item: graph.items[item].burn_ticks / way.heat for item in step.fuel if way.heat}
            facts.setdefault(way, Fact(way, inputs, None if None in way.ticks else step.tool, fuel))
    return list(facts.values())


def _is_taken(way: Way, step: Step) -> bool:
    supplied = all(step.inputs.keys() & each.items for each in way.ingredients)
    return (way.action, way.source) == (step.action, step.source) and supplied
