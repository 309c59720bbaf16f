"""`optimus plan`"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optimus.cli.shared import (
    NOT_ACHIEVED,
    AsJson,
    GameName,
    Have,
    complain,
    console,
    parse_inventory,
    print_json,
    print_table,
)
from optimus.core.errors import InputError
from optimus.core.events import Consulted, Event, FellBack, Listener, PlanChecked
from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.core.rules import DEFAULT_GAME, load_game

if TYPE_CHECKING:
    from optimus.backbones.backbone import Backbone
    from optimus.planner.strategy import Brief


def plan(
    task: Annotated[list[str], typer.Argument(help="Such as 'craft an iron pickaxe' or '3 torches'.")],
    have: Have = None,
    game_name: GameName = DEFAULT_GAME,
    backbone: Annotated[str | None, typer.Option(help="A model to plan with: openai/MODEL or hf/OWNER/NAME.")] = None,
    memory: Annotated[Path | None, typer.Option(help="Plan with what this memory has learned.")] = None,
    repair: Annotated[bool, typer.Option(help="Whether the graph may finish a model's faulty plan.")] = True,
    as_json: AsJson = False,
) -> None:
    """Print the steps that lead to an item, with exact counts."""
    from optimus.planner.planner import NoRouteError
    from optimus.planner.strategy import Brief
    from optimus.planner.task import parse_goal

    game, text, events = load_game(game_name), " ".join(task), list[Event]()
    inventory = parse_inventory(have, game)
    if backbone is None:
        if not repair:
            raise InputError("--no-repair applies to a model's plan, so it needs --backbone.")
        model, goal = None, parse_goal(text, game)
    else:
        from optimus.backbones.load import load_backbone
        from optimus.planner.wish import read_wish

        model = load_backbone(backbone)
        goal = read_wish(text, game, model, events.append)
    try:
        steps, failure = _steps(Brief(text, goal, inventory), game, model, memory, repair, events.append), None
    except NoRouteError as error:
        steps, failure = [], error
    report = {**asdict(goal), "game": game.name, **_account(events)}
    if failure:
        complain(failure)
        if as_json:
            print_json({**report, "steps": [], "missing": failure.missing, "error": str(failure)})
        raise typer.Exit(NOT_ACHIEVED)
    if as_json:
        applicable = [{name: value for name, value in asdict(step).items() if value} for step in steps]
        print_json({**report, "ticks": sum(step.ticks for step in steps), "steps": applicable})
    else:
        rows = [(number, step, _origin(step), _means(step), f"{step.ticks:,}") for number, step in enumerate(steps, 1)]
        print_table(_title(goal, steps), ("", "Step", "From", "With", "Ticks"), rows)


def _steps(
    brief: Brief, game: Game, model: Backbone | None, path: Path | None, repair: bool, emit: Listener
) -> list[Step]:
    from optimus.planner.fixed_knowledge import FixedKnowledge

    if model is None and path is None:
        return FixedKnowledge(game).plan(brief, emit)

    from optimus.memory.memory import Memory
    from optimus.planner.knowledge import LearnedKnowledge
    from optimus.planner.model import InvalidPlanError, ModelPlanner

    with Memory.open(path, learns=False) if path else Memory.empty() as memory:
        knowledge = FixedKnowledge(LearnedKnowledge(game, memory.evidence(game.name)).rules)
        if model is None or brief.goal.is_met(brief.have):
            return knowledge.plan(brief, emit)
        proposal = ModelPlanner(model, knowledge, memory, repair=repair).propose(brief, emit)
    if proposal.standing == "invalid":
        raise InvalidPlanError(brief.goal.item, proposal.review.fault)
    return proposal.steps if proposal.standing == "repaired" else list(proposal.review.steps)


def _account(events: list[Event]) -> dict[str, object]:
    """Tells how a model fared, and returns the same for the JSON."""
    account: dict[str, object] = {}
    for event in events:
        if isinstance(event, FellBack):
            console(stderr=True).print(f"Note: {event.reason}.", soft_wrap=True)
        elif isinstance(event, PlanChecked):
            verdict = f"The model's plan: {event.standing.replace('_', ' ')}."
            console(stderr=True).print(verdict, *event.faults, sep="\n  ", soft_wrap=True)
            account |= {"standing": event.standing, "faults": event.faults}
    transcript = [asdict(event) for event in events if isinstance(event, Consulted)]
    return account | {"transcript": transcript} if transcript else account


def _title(goal: Goal, steps: list[Step]) -> str:
    wanted = f"{goal.count} {goal.name}{' or the like' if goal.alternatives else ''}"
    return f"{wanted}: about {sum(step.ticks for step in steps):,} ticks" if steps else f"{wanted}: already held"


def _origin(step: Step) -> str:
    return f"{step.source}{' or the like' if step.alternatives else ''}" if step.source else _amounts(step.inputs)


def _means(step: Step) -> str:
    tools = [f"{tool} ({uses} {'use' if uses == 1 else 'uses'})" for tool, uses in step.wear.items()]
    return ", ".join(filter(None, [*tools, step.station, _amounts(step.fuel)]))


def _amounts(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {item}" for item, count in amounts.items())
