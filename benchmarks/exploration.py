"""Lifelong learning in the embedded world. Each command resumes, and uses one core.

python benchmarks/exploration.py explore DIR    each arm on each seed, with no backbone
python benchmarks/exploration.py transfer DIR   four tasks in new worlds, with the library of `explore` and without
python benchmarks/exploration.py model DIR      a short run in which a local model writes the code
python benchmarks/exploration.py report DIR     tables of what DIR holds, and DIR/exploration.png
"""

import argparse
import itertools
from collections import Counter
from pathlib import Path
from statistics import fmean

import cv2
import torch
from threadpoolctl import threadpool_limits

from optimus.agent import Agent
from optimus.backbones.load import load_backbone
from optimus.core.events import SkillEnded, SkillStarted
from optimus.core.rules import load_game
from optimus.evaluation.statistics import wilson
from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.records import TIERS, Iteration, Summary
from optimus.exploration.run import explore
from optimus.memory.memory import Memory
from optimus.skills.novelty import family
from optimus.skills.source import read_skill

SEEDS, ITERATIONS = (1000, 1001, 1002), 160
EARLY = 60  # a random task takes several times the ticks, so that arm stops here
ARMS = {
    "full": {},
    "random curriculum": {"curriculum": "random"},
    "no library": {"without": ["skills"]},
    "no critic": {"critic": "none"},
}
TASKS, TASK_ITERATIONS, NEW_WORLD = ("diamond pickaxe", "golden sword", "lava bucket", "compass"), 50, 100
MODEL, MODEL_ITERATIONS = "hf/HuggingFaceTB/SmolLM2-1.7B-Instruct", 12


def place(root: Path, *names: object) -> Path:
    return root / "-".join(map(str, names)).replace(" ", "_")


def recorded(folder: Path) -> list[Iteration]:
    directory = ExploreDirectory(folder / "out")
    return directory.iterations() if directory.has_begun() else []


def play(folder: Path, iterations: int, **settings: object) -> None:
    explore(ExploreConfig(memory=folder / "memory", **settings), ExploreDirectory(folder / "out"), iterations)


def play_arms(root: Path, arms: list[str], seeds: list[int]) -> None:
    """Each from an empty memory."""
    for arm, seed in itertools.product(arms, seeds):
        play(place(root, arm, seed), EARLY if arm == "random curriculum" else ITERATIONS, seed=seed, **ARMS[arm])


def play_transfer(root: Path, _: list[str], seeds: list[int]) -> None:
    """Each from its own copy of what one exploration learned. Without the library, the graph and the pool remain."""
    for seed, task, without in itertools.product(seeds, TASKS, ([], ["skills"])):
        folder = place(root, task, seed, *without)
        with (
            Memory.open(folder / "memory") as copy,
            Memory.open(place(root, "full", seed) / "memory", learns=False) as own,
        ):
            copy.absorb(own)
        play(folder, TASK_ITERATIONS, seed=seed + NEW_WORLD, tasks=[task], without=without)


def play_model(root: Path, _: list[str], seeds: list[int]) -> None:
    """The model only writes code. The graph's frontier sets the tasks, and reflection goes by cases."""
    folder = place(root, "model", seeds[0])
    config = ExploreConfig(memory=folder / "memory", seed=seeds[0], curriculum="frontier")
    with Memory.open(config.memory) as memory:
        directory, backbone = ExploreDirectory(folder / "out"), load_backbone(MODEL)
        explore(config, directory, MODEL_ITERATIONS, agent=Agent(memory=memory), backbone=backbone)
    report_model(folder)
    report_reuse(folder)


def each_seed(values: list[object]) -> str:
    return " / ".join("-" if value is None else f"{value:,}" for value in values)


def figures(run: Summary) -> dict[str, object]:
    return {
        "Iterations": run.iterations,
        f"Items by iteration {EARLY}": sum(number <= EARLY for number in run.milestones.values()),
        "Items": len(run.items),
        "Items, colours and species merged": len({family(item, load_game()) for item in run.items}),
        **{f"First {tier} tool": run.tiers.get(tier) for tier in TIERS},
        "Tasks failed": len(run.failed),
        "Deaths": run.deaths,
        "Blocks walked": round(run.distance),
        "Thousands of ticks": round(run.ticks / 1000),
        "Minutes": round(run.seconds / 60, 1),
    }


def report_arms(runs: dict[str, list[list[Iteration]]]) -> None:
    arms = [[figures(Summary.of(run)) for run in seeds] for seeds in runs.values()]
    print(f"| | {' | '.join(map(str.capitalize, runs))} |\n|---|{'---|' * len(runs)}")
    for name in figures(Summary.of([])):
        print(f"| {name} | {' | '.join(each_seed([run[name] for run in seeds]) for seeds in arms)} |")


def report_transfer(root: Path, seeds: list[int]) -> None:
    print("\n| Task | Library | Done | Iterations | Ticks | Skill runs that failed |\n|---|---|---|---|---|---|")
    for task, without in itertools.product(TASKS, ([], ["skills"])):
        folders = [folder for seed in seeds if recorded(folder := place(root, task, seed, *without))]
        summaries = [Summary.of(recorded(folder)) for folder in folders]
        tapes = (ExploreDirectory(folder / "out").tape(each) for folder in folders for each in recorded(folder))
        ends = [event.failure for tape in tapes for event in tape.events if isinstance(event, SkillEnded)]
        cells = (
            *(
                task.capitalize(),
                "No" if without else "Yes",
                f"{sum(bool(s.completed) for s in summaries)}/{len(folders)}",
            ),
            *(each_seed([s.iterations for s in summaries]), each_seed([s.ticks for s in summaries])),
            f"{sum(map(bool, ends))}/{len(ends)}",
        )
        print(f"| {' | '.join(cells)} |")


def report_model(folder: Path) -> None:
    """The rate is of drafts that ran without error and did their task, by the inventory."""
    iterations, directory, kept = recorded(folder), ExploreDirectory(folder / "out"), set[str]()
    drafts, reused = [each for each in iterations if each.method == "code"], Counter[str]()
    for each in iterations:
        ran = [event.name for event in directory.tape(each).events if isinstance(event, SkillStarted)]
        calls = read_skill(each.code, "").calls if each.method == "code" and ran else ran
        reused.update(kept.intersection(calls) if each.success else ())
        kept |= {name for name, fate in each.skills.items() if fate in ("new", "replaced")}
    good = sum(each.success and not each.error for each in drafts)
    print(f"\nThe model: {good}/{len(drafts)} drafts worked, {wilson(good, len(drafts)).as_percent()}%.")
    print(f"Kept: {', '.join(sorted(kept))}. Reused in iterations that succeeded: {dict(reused)}.")
    print(
        f"{len(Summary.of(iterations).items)} items, {fmean(each.seconds for each in iterations):.0f} s an iteration."
    )


def report_reuse(folder: Path) -> None:
    """Each skill that was kept, alone on ten new worlds from what it first set out with; then all, in `run`."""
    iterations, worlds = recorded(folder), range(SEEDS[0] + NEW_WORLD, SEEDS[0] + NEW_WORLD + 10)
    with Memory.open(folder / "memory", learns=False) as memory, ExploreConfig().make_env() as env:
        agent, uses = Agent(memory=memory), []
        for last, each in itertools.pairwise([None, *iterations]):
            for name in (name for name, fate in each.skills.items() if fate == "new" and each.method == "code"):
                skill, options = memory.skills.named(name), {"inventory": last.after.holdings if last else {}}
                won = sum(agent.run_skill(skill, env, seed, max_ticks=6000, options=options).success for seed in worlds)
                print(f"{name}: {won}/{len(worlds)}")
        won = sum(agent.run("stone pickaxe", env, seed, listeners=[uses.append]).success for seed in worlds)
    ends = Counter((event.name, event.failure is None) for event in uses if isinstance(event, SkillEnded))
    print(
        f"A stone pickaxe with that library: {won}/{len(worlds)}. Runs of skills, and whether they worked: {dict(ends)}"
    )


def plot(runs: dict[str, list[list[Iteration]]], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, (items, tiers, walked) = plt.subplots(1, 3, figsize=(13, 3.8), layout="constrained")
    for index, (arm, seeds) in enumerate(runs.items()):
        for iterations in seeds:
            style = {"color": f"C{index}", "alpha": 0.75, "label": arm if iterations is seeds[0] else None}
            numbers, firsts = [each.number for each in iterations], Summary.of(iterations).tiers
            levels = [
                max((at for at, tier in enumerate(TIERS, 1) if firsts.get(tier, n + 1) <= n), default=0)
                for n in numbers
            ]
            items.plot(numbers, list(itertools.accumulate(len(each.found) for each in iterations)), **style)
            tiers.step(numbers, [level + 0.04 * index for level in levels], where="post", **style)
            walked.plot(numbers, list(itertools.accumulate(each.distance for each in iterations)), **style)
    tiers.set_yticks(range(len(TIERS) + 1), ["none", *TIERS])
    for axes, title in ((items, "Distinct items"), (tiers, "Best tool"), (walked, "Blocks walked")):
        axes.set(title=title, xlabel="Iteration")
        axes.spines[["top", "right"]].set_visible(False)
    items.legend(frameon=False)
    figure.suptitle("The embedded world, no backbone: a line for each seed")
    figure.savefig(path, dpi=90)


def report(root: Path, arms: list[str], seeds: list[int]) -> None:
    runs = {arm: [run for seed in seeds if (run := recorded(place(root, arm, seed)))] for arm in arms}
    report_arms({arm: seeds for arm, seeds in runs.items() if seeds})
    report_transfer(root, seeds)
    plot(runs, root / "exploration.png")


def main() -> None:
    commands = {"explore": play_arms, "transfer": play_transfer, "model": play_model, "report": report}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=commands)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--seeds", nargs="+", type=int, default=list(SEEDS))
    options = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    threadpool_limits(1)
    commands[options.command](options.directory, options.arms, options.seeds)


if __name__ == "__main__":
    main()
