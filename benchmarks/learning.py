"""How the graph learns: `python benchmarks/learning.py falsified` and `python benchmarks/learning.py blank MEMORY`."""

import random
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import gymnasium
import torch
import typer

import optimus
from optimus.core.game import Game, Ingredient, Recipe
from optimus.core.goal import Step
from optimus.core.rules import load_game
from optimus.evaluation.config import Conditions, Trial
from optimus.evaluation.statistics import wilson
from optimus.evaluation.suite import Task
from optimus.evaluation.suite_file import load_suite
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.memory import Memory
from optimus.memory.revision import blank as blank_of
from optimus.planner.checker import check_plan
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.planner import NoRouteError, Planner
from optimus.planner.task import parse_task
from optimus.training.labels import KINDS

GAME = load_game()
SUITE = load_suite("optimus67")
app = typer.Typer(add_completion=False)


@app.command()
def falsified(draws: int = 3, passes: int = 3, first_seed: Annotated[int, typer.Option(min=0)] = 1000) -> None:
    """Play the wood, stone and iron groups with a fifth of their recipes wrong, learning after every episode."""
    tasks = SUITE.select(["wood", "stone", "iron"]).tasks
    wins = [0] * passes
    for draw in range(first_seed, first_seed + draws):
        believed, changes = falsify(tasks, random.Random(draw))
        invalid = sum(not _is_plannable(task, believed) for task in tasks)
        print(f"Draw {draw}: {invalid} of {len(tasks)} first plans are invalid. {'; '.join(changes)}.")
        with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
            agent = optimus.Agent(believed, memory=memory, without=["experience"])
            for index in range(passes):
                wins[index] += play(agent, tasks, first_seed + index)
    for index, won in enumerate(wins, 1):
        print(f"Pass {index}: {_share(won, draws * len(tasks))}")


@app.command()
def blank(memory: Path, seed: int = 1000, plays: Annotated[bool, typer.Option("--play")] = False) -> None:
    """Start from an empty graph, and give it only the evidence in a memory that played the true graph's plans."""
    with Memory.open(memory, learns=False) as taught:
        learned = LearnedKnowledge(blank_of(GAME), taught.evidence(GAME.name)).rules
        recipes = [step for step in needed(SUITE.tasks) if not step.source]
        print(f"Recipes learned: {sum(step.item in learned.recipes for step in recipes)} of {len(recipes)}.")
        lacking = [task.name for task in SUITE.tasks if not _is_plannable(task, learned)]
        print(f"Tasks with a valid plan: {len(SUITE.tasks) - len(lacking)} of {len(SUITE.tasks)}. Without: {lacking}")
        if plays:
            agent = optimus.Agent(blank_of(GAME), memory=taught, without=["experience"])
            print(_share(play(agent, SUITE.tasks, seed), len(SUITE.tasks)))


def falsify(tasks: Iterable[Task], rng: random.Random) -> tuple[Game, list[str]]:
    """A false ingredient is of a lower tier than the product, as a plausible mistake would be."""
    steps, tiers = [step for step in needed(tasks) if not step.source], KnowledgeGraph.of(GAME).tiers
    made = [recipe for step in steps for recipe in GAME.recipes[step.item] if recipe.action == step.action]
    materials = sorted({need.items for recipe in made for need in recipe.ingredients if _inputs(steps) & {*need.items}})
    recipes, changes = dict(GAME.recipes), []
    for step in rng.sample(steps, round(len(steps) / 5)):
        true = next(r for r in recipes[step.item] if r.action == step.action and _takes(r, step))
        lower = [kind for kind in materials if min(tiers.get(item, 99) for item in kind) < tiers[step.item]]
        strangers = [kind for kind in lower if kind not in {need.items for need in true.ingredients}]
        false = rng.choice(_mistakes(true, strangers, rng))
        recipes[step.item] = tuple(false if recipe == true else recipe for recipe in recipes[step.item])
        changes.append(f"{step.item} from {' + '.join(f'{n.count} {n.items[0]}' for n in false.ingredients)}")
    return replace(GAME, recipes=recipes), changes


def _mistakes(true: Recipe, strangers: list[tuple[str, ...]], rng: random.Random) -> list[Recipe]:
    """One ingredient with too many, too few or none; or another in its place, or beside it."""
    target = rng.choice(true.ingredients)
    rest = [need for need in true.ingredients if need != target]
    stranger = [Ingredient(kind, target.count) for kind in rng.sample(strangers, min(len(strangers), 1))]
    options = [[*rest, *stranger]] if stranger else []
    if true.action == "craft" or not options:
        options += [[*rest, replace(target, count=target.count + rng.randint(1, 2))]]
        options += [[*rest, replace(target, count=rng.randrange(1, target.count))]] if target.count > 1 else []
        options += [rest] if rest else []
        options += [[*true.ingredients, *stranger]] if stranger else []
    return [replace(true, ingredients=tuple(option)) for option in options]


def needed(tasks: Iterable[Task]) -> list[Step]:
    """One step for each item on the way to any of the tasks."""
    planner = Planner(KnowledgeGraph.of(GAME), KINDS)
    steps = {step.item: step for task in tasks for step in planner.plan(parse_task(task.goal, GAME), {})}
    return [steps[item] for item in sorted(steps)]


def play(agent: optimus.Agent, tasks: Iterable[Task], seed: int) -> int:
    env, won = gymnasium.make("optimus/Overworld-v0"), 0
    for task in tasks:
        world = Trial(task=task, seed=seed, conditions=Conditions()).world_seed
        episode = agent.run(task.goal, env, world, max_ticks=task.max_ticks, options=task.start)
        won += episode.success
        if not episode.success:
            print(f"  Seed {seed} lost {task.name}: {episode.ending}, {episode.detail}", flush=True)
    return won


def _is_plannable(task: Task, believed: Game) -> bool:
    """Whether the crafts and smelts that `believed` plans are all as the true rules have them."""
    goal = parse_task(task.goal, GAME)
    try:
        steps = Planner(KnowledgeGraph.of(believed), KINDS).plan(goal, {})
    except NoRouteError:
        return False
    free_of_tunnels = {name: replace(source, rock=0) for name, source in GAME.sources.items()}
    return check_plan(steps, goal, replace(GAME, sources=free_of_tunnels)) is None


def _inputs(steps: Iterable[Step]) -> set[str]:
    return {item for step in steps for item in step.inputs}


def _takes(recipe: Recipe, step: Step) -> bool:
    return all(step.inputs.keys() & set(need.items) for need in recipe.ingredients)


def _share(won: int, of: int) -> str:
    return f"{won}/{of}, in %: {wilson(won, of).as_percent()}"


if __name__ == "__main__":
    torch.set_num_threads(1)
    app()
