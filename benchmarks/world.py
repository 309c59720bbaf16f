"""The speed and memory of the embedded world: `python benchmarks/world.py`.

Times are this process's CPU time, on one thread. Every tick is one `step` that draws a 160x256 frame.
"""

import platform
import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import Annotated, Any

import cv2
import gymnasium
import typer

import optimus  # noqa: F401  (registers the world)
from optimus.core.geometry import cell_at
from optimus.worlds.overworld.palette import AIR

FIRST_SEED = 1000
MINE_HEIGHT = 30

Env = gymnasium.Env[Any, Any]


def roam(env: Env, seed: int, ticks: int) -> float:
    """Walk and jump through a forest on a weaving course, with the horizon in view. New chunks are made on the way."""
    env.reset(seed=seed, options={"biome": "forest"})
    return _rate(env, ticks, lambda tick: {"forward": 1, "jump": 1, "camera": [0, 3 if tick % 200 < 100 else -2]})


def tunnel(env: Env, seed: int, ticks: int) -> float:
    """Dig forward through rock, nodding to clear both blocks of the tunnel, and look right round now and then."""
    observation, _ = env.reset(seed=seed, options={"biome": "forest"})
    x, _, z = cell_at(observation["location_stats"]["pos"])
    env.reset(seed=seed, options={"position": (x + 0.5, MINE_HEIGHT, z + 0.5), "inventory": {"diamond_pickaxe": 1}})
    simulation = env.unwrapped.simulation
    simulation.voxels[x, MINE_HEIGHT, z] = simulation.voxels[x, MINE_HEIGHT + 1, z] = AIR
    simulation.player.yaw = 0.0

    def action(tick: int) -> dict[str, Any]:
        if tick % 200 >= 160:
            return {"camera": [0, 9]}
        return {"forward": 1, "attack": 1, "camera": [4 if tick % 40 < 20 else -4, 0]}

    return _rate(env, ticks, action)


def _rate(env: Env, ticks: int, action: Callable[[int], dict[str, Any]]) -> float:
    start = time.process_time()
    for tick in range(ticks):
        *_, died, _, info = env.step(action(tick))
        if died:
            break
    return info["ticks"] / (time.process_time() - start)


def reset_seconds(env: Env, seed: int) -> float:
    start = time.process_time()
    env.reset(seed=seed)
    return time.process_time() - start


def main(seeds: Annotated[int, typer.Option(min=1)] = 10, ticks: Annotated[int, typer.Option(min=1)] = 2000) -> None:
    cv2.setNumThreads(1)
    env = gymnasium.make("optimus/Overworld-v0")
    tunnel(env, 0, 200)  # compiles the kernels, or loads them
    chosen = range(FIRST_SEED, FIRST_SEED + seeds)
    rows = {
        "Forest, ticks/s": [roam(env, seed, ticks) for seed in chosen],
        "Underground, ticks/s": [tunnel(env, seed, ticks) for seed in chosen],
        "Reset, ms": [1000 * reset_seconds(env, seed) for seed in chosen],
    }
    print(
        f"Seeds {chosen[0]}-{chosen[-1]}, {ticks} ticks each, {platform.machine()}, Python {platform.python_version()}"
    )
    print("\n| | Median | Least | Most |\n|---|---|---|---|")
    for name, values in rows.items():
        print(f"| {name} | {statistics.median(values):,.0f} | {min(values):,.0f} | {max(values):,.0f} |")
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\nPeak memory: {peak_bytes / 1e6:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
