"""Plans every obtainable item in both games, checks each plan, and times the planner."""

import time
from statistics import median, quantiles

from optimus.core.game import Game
from optimus.core.goal import Goal, Step
from optimus.core.rules import load_game
from optimus.core.tables import game_names
from optimus.memory.graph import KnowledgeGraph
from optimus.planner.checker import Replay, check_plan
from optimus.planner.planner import Planner

COUNTS = (1, 64)


def measure(game: Game, count: int) -> str:
    graph = KnowledgeGraph.of(game)
    planner = Planner(graph)
    milliseconds, valid, stable = [], 0, 0
    for item in graph.tiers:
        goal = Goal(item, count)
        start = time.process_time()
        steps = planner.plan(goal, {})
        milliseconds.append(1000 * (time.process_time() - start))
        valid += check_plan(steps, goal, game) is None
        stable += is_stable(planner, game, goal, steps)
    spread = f"{median(milliseconds):.2f} | {quantiles(milliseconds, n=20)[-1]:.1f} | {max(milliseconds):.0f}"
    return f"| {game.name} | {count} | {len(graph.tiers)} | {valid} | {stable} | {spread} |"


def is_stable(planner: Planner, game: Game, goal: Goal, steps: list[Step]) -> bool:
    """Whether planning again after each step gives the same actions, items and counts for the rest."""
    replay = Replay(game)
    for done, step in enumerate(steps, 1):
        replay.apply(step)
        if list(map(str, planner.plan(goal, replay.have, replay.uses_left))) != list(map(str, steps[done:])):
            return False
    return True


def main() -> None:
    print("| Game | Count | Items | Valid | Stable | Median ms | 95th percentile | Slowest |")
    print("|---|---|---|---|---|---|---|---|")
    for name in reversed(game_names()):
        for count in COUNTS:
            print(measure(load_game(name), count))


if __name__ == "__main__":
    main()
