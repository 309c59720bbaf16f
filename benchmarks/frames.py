"""Frames a second per core, the embedded world's and Luanti's side by side: `python benchmarks/frames.py`.

Each frame is one `step` of one tick at 160x256. Time is the CPU time of this process and all that it started, so for
Luanti it includes the client, the server, the display and keeping them in lockstep. The player stands and turns, which
makes no new map.
"""

import itertools
import platform
import statistics
import time
from typing import Annotated, Any

import cv2
import gymnasium
import numpy as np
import psutil
import typer

from optimus.core.game import Game
from optimus.core.geometry import cell_at
from optimus.worlds.catalogue import open_world
from optimus.worlds.stage import Stage

FIRST_SEED = 1000
WARM_UP = 20
DEPTH, TUNNEL = 30, 12
GRID, LEAST_TREES = (10, 16), 0.25  # the share of the view that is trees, in a forest

Env = gymnasium.Env[Any, Any]


def cpu_seconds() -> float:
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def frames_a_second(env: Env, frames: int) -> float:
    for _ in range(WARM_UP):
        env.step({})
    start = cpu_seconds()
    for _ in range(frames):
        env.step({"camera": [0, 3]})
    return frames / (cpu_seconds() - start)


def is_forest(env: Env, stage: Stage, game: Game) -> bool:
    seen: list[str] = []
    for _ in range(4):
        env.step({"camera": [0, 90]})
        seen += stage.labels(np.arange(GRID[0] * GRID[1]), GRID).blocks
    return bool(np.isin(seen, [*game.tags["logs"], *game.tags["leaves"]]).mean() >= LEAST_TREES)


def go_underground(env: Env, stage: Stage, game: Game) -> None:
    """To the crossing of two tunnels."""
    x, y, z = cell_at(env.step({})[0]["location_stats"]["pos"])
    y -= DEPTH
    stage.move_to((x + 0.5, y, z + 0.5), 0, 0)
    stage.fill((x - TUNNEL - 1, y - 1, z - TUNNEL - 1), (x + TUNNEL + 1, y + 2, z + TUNNEL + 1), game.tags["rock"][0])
    stage.fill((x - TUNNEL, y, z), (x + TUNNEL, y + 1, z), "air")
    stage.fill((x, y, z - TUNNEL), (x, y + 1, z + TUNNEL), "air")
    stage.move_to((x + 0.5, y, z + 0.5), 0, 0)


def measure(world: str, places: int, frames: int, view_distance: int) -> dict[str, list[float]]:
    """At the first seeds that start the player in a forest."""
    rates: dict[str, list[float]] = {"Forest": [], "Underground": []}
    env, stage, game = open_world(world, view_distance=view_distance)
    with env:
        seeds = itertools.count(FIRST_SEED)
        while len(rates["Forest"]) < places:
            env.reset(seed=next(seeds))
            if is_forest(env, stage, game):
                rates["Forest"].append(frames_a_second(env, frames))
                go_underground(env, stage, game)
                rates["Underground"].append(frames_a_second(env, frames))
    return rates


def main(
    places: Annotated[int, typer.Option(min=1)] = 5,
    frames: Annotated[int, typer.Option(min=1)] = 600,
    view_distance: Annotated[int, typer.Option(min=20, max=128)] = 48,
) -> None:
    cv2.setNumThreads(1)
    ours, theirs = (measure(world, places, frames, view_distance) for world in ("overworld", "luanti"))
    print(f"{places} places, {frames} frames each, {view_distance} blocks of view, {platform.machine()}")
    print("\n| Frames/s per core: median (range) | Embedded | Luanti | Ratio |\n|---|---|---|---|")
    for scene in ours:
        both = ours[scene], theirs[scene]
        cells = [f"{statistics.median(rates):,.0f} ({min(rates):,.0f}-{max(rates):,.0f})" for rates in both]
        print(f"| {scene} | {' | '.join(cells)} | {statistics.median(both[0]) / statistics.median(both[1]):.1f} |")


if __name__ == "__main__":
    typer.run(main)
