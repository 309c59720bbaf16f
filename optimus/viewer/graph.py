"""The page of the recipe graph."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.memory import Memory
from optimus.memory.revision import revised
from optimus.planner.planner import NoRouteError, Planner
from optimus.viewer.findings import findings_of
from optimus.viewer.page import Page, render


class Branch(NamedTuple):
    item: str
    taken: int  # by the step above
    role: str
    action: str
    source: str | None
    total: int  # that its own step yields, for all takers
    needs: list[Branch] | None  # None where an earlier branch shows them


def graph_page(prior: Game, memory: Memory) -> Page:
    evidence = memory.evidence(prior.name)
    rules = revised(prior, evidence)
    graph, findings = KnowledgeGraph.of(rules), findings_of(prior, rules, evidence)
    planner = Planner(graph)
    items = {item: _facts(item, graph, planner) | {"findings": findings.get(item, [])} for item in sorted(graph.items)}
    return render("graph", [], game=prior.name, memory=memory.name, evidence=len(evidence), graph=graph, data=items)


def _facts(item: str, graph: KnowledgeGraph, planner: Planner) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "tier": graph.tiers.get(item),
        "ways": [
            (way.action, round(way.count, 3), way.source, [(n.role, n.count, n.items) for n in graph.needs(way)])
            for way in graph.sources(item)
        ],
        "uses": sorted({way.item for way in graph.uses(item)}),
    }
    try:
        steps = planner.plan(Goal(item), {})
    except NoRouteError as error:
        return facts | {"obstacle": str(error)}
    return facts | {
        "tree": _branch(item, 1, "goal", steps, set()),
        "steps": [(step.action, step.count, step.item) for step in steps],
    }


def _branch(item: str, count: int, role: str, earlier: Sequence[Step], shown: set[int]) -> Branch:
    """From the last of the `earlier` steps that yields the item. Each step's needs are `shown` once."""
    place = max((place for place, step in enumerate(earlier) if step.item == item), default=None)
    if place is None:
        return Branch(item, count, role, "left over", None, count, [])
    step, needs = earlier[place], None
    wanted = [
        *((name, amount, "ingredient") for name, amount in step.inputs.items()),
        *((name, amount, "fuel") for name, amount in step.fuel.items()),
        *((name, 1, "station") for name in [step.station] if name),
        *((name, 1, "tool") for name in dict.fromkeys([step.tool, *step.wear]) if name),
    ]
    if place not in shown or not wanted:
        shown.add(place)
        needs = [_branch(*need, earlier[:place], shown) for need in wanted]
    return Branch(item, count, role, step.action, step.source, step.count, needs)
