"""The stone and the iron pickaxe from pixels, and the agent's speed on one core: `python benchmarks/agent.py`.

Even seeds start in a forest and odd ones on plains. The agent is the default one, with memory and reflection.
"""

import resource
import time
from statistics import fmean

import cv2
import gymnasium
import numpy as np
import torch
import typer

import optimus
from optimus.evaluation.config import parse_seeds
from optimus.evaluation.statistics import wilson

BIOMES = "forest", "plains"


def blacked_out(env: gymnasium.Env) -> gymnasium.Env:
    return gymnasium.wrappers.TransformObservation(env, lambda seen: seen | {"rgb": np.zeros_like(seen["rgb"])}, None)


def main(seeds: str = "1000-1029") -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    agent, env = optimus.Agent(), gymnasium.make("optimus/Overworld-v0")
    agent.run("iron pickaxe", env, 0)  # compiles the kernels and loads CLIP
    print("| Task | Budget | Won | Success % (95%) | Mean ticks | Ticks a second |")
    print("|---|---|---|---|---|---|")
    for name, task, world, budget in (
        ("Stone pickaxe", "stone pickaxe", env, 7_200),
        ("Iron pickaxe", "iron pickaxe", env, 12_000),
        ("Stone pickaxe, frames blacked out", "stone pickaxe", blacked_out(env), 7_200),
    ):
        began = time.perf_counter()
        episodes = [
            agent.run(task, world, seed, max_ticks=budget, options={"biome": BIOMES[seed % 2]})
            for seed in parse_seeds(seeds)
        ]
        speed = sum(episode.ticks for episode in episodes) / (time.perf_counter() - began)
        won = [episode.ticks for episode in episodes if episode.success]
        share, ticks = wilson(len(won), len(episodes)).as_percent(), f"{fmean(won):,.0f}" if won else "-"
        print(f"| {name} | {budget:,} | {len(won)}/{len(episodes)} | {share} | {ticks} | {speed:,.0f} |", flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:,.0f} MB")


if __name__ == "__main__":
    typer.run(main)
