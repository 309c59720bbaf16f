"""`optimus plan`"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated

import typer

from optimus.cli.shared import NOT_ACHIEVED, AsJson, GameName, Have, complain, parse_inventory, print_json, print_table
from optimus.core.goal import Goal, Step
from optimus.core.rules import DEFAULT_GAME, load_game


def plan(
    task: Annotated[list[str], typer.Argument(help="Such as 'craft an iron pickaxe' or '3 torches'.")],
    have: Have = None,
    game_name: GameName = DEFAULT_GAME,
    as_json: AsJson = False,
) -> None:
    """Print the steps that lead to an item, with exact counts."""
    from optimus.memory.graph import KnowledgeGraph
    from optimus.planner.planner import NoRouteError, Planner
    from optimus.planner.task import parse_task

    game = load_game(game_name)
    goal = parse_task(" ".join(task), game)
    report = {**asdict(goal), "game": game.name}
    try:
        steps = Planner(KnowledgeGraph.of(game)).plan(goal, parse_inventory(have, game))
    except NoRouteError as error:
        complain(error)
        if as_json:
            print_json({**report, "steps": [], "missing": error.missing, "error": str(error)})
        raise typer.Exit(NOT_ACHIEVED) from None
    if as_json:
        applicable = [{name: value for name, value in asdict(step).items() if value} for step in steps]
        print_json({**report, "ticks": sum(step.ticks for step in steps), "steps": applicable})
    else:
        rows = [(number, step, _origin(step), _means(step), f"{step.ticks:,}") for number, step in enumerate(steps, 1)]
        print_table(_title(goal, steps), ("", "Step", "From", "With", "Ticks"), rows)


def _title(goal: Goal, steps: list[Step]) -> str:
    wanted = f"{goal.count} {goal.item}{' or the like' if goal.alternatives else ''}"
    return f"{wanted}: about {sum(step.ticks for step in steps):,} ticks" if steps else f"{wanted}: already held"


def _origin(step: Step) -> str:
    return f"{step.source}{' or the like' if step.alternatives else ''}" if step.source else _amounts(step.inputs)


def _means(step: Step) -> str:
    tools = [f"{tool} ({uses} {'use' if uses == 1 else 'uses'})" for tool, uses in step.wear.items()]
    return ", ".join(filter(None, [*tools, step.station, _amounts(step.fuel)]))


def _amounts(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {item}" for item, count in amounts.items())
