"""Times one pass of the 67 tasks on one worker and on two, and follows a worker's memory over 300 episodes."""

import argparse
import math
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from optimus.evaluation.config import EvalConfig
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.local import LocalWorkers
from optimus.evaluation.records import Result
from optimus.evaluation.report import Report
from optimus.evaluation.runner import News, evaluate
from optimus.evaluation.suite import Suite
from optimus.evaluation.suite_file import load_suite

FIRST_SEED = 1000
MEMORY_ROWS = 6


def play(config: EvalConfig, workers: int, out: Path | None = None, **options) -> Report:
    with TemporaryDirectory() as folder, LocalWorkers(workers) as executor:
        report = evaluate(config, EvalDirectory(out or Path(folder)), executor, **options)
    if report.errors:
        raise SystemExit(f"Errors would spoil the measurement: {report.errors}")
    return report


def measure_speed(suite: Suite) -> None:
    print("| Workers | Episodes | Ticks | Seconds | Ticks a second | Speed-up | Peak MB |")
    print("|---|---|---|---|---|---|---|")
    config, seconds = EvalConfig(suite=suite, seeds=(FIRST_SEED,)), {}
    for workers in (1, 2):
        began = time.perf_counter()
        report = play(config, workers)
        seconds[workers] = taken = time.perf_counter() - began
        speed = f"{taken:.0f} | {report.ticks / taken:,.0f} | {seconds[1] / taken:.2f}"
        print(f"| {workers} | {report.total.episodes} | {report.ticks:,} | {speed} | {report.peak_memory_mb:,.0f} |")


def measure_memory(suite: Suite, episodes: int, out: Path | None) -> None:
    """Resident memory after each episode, since a high peak early on would hide a slow leak."""
    resident_mb = []

    def sample(news: News) -> None:
        if isinstance(news, Result):
            resident_mb.append(max(child.memory_info().rss for child in psutil.Process().children()) / 1e6)

    seeds = tuple(range(FIRST_SEED, FIRST_SEED + math.ceil(episodes / len(suite.tasks))))
    report = play(EvalConfig(suite=suite, seeds=seeds), workers=1, out=out, listener=sample)
    print("| Episodes of one worker | Median MB | Most MB |")
    print("|---|---|---|")
    stride = math.ceil(len(resident_mb) / MEMORY_ROWS)
    for first in range(0, len(resident_mb), stride):
        stretch = resident_mb[first : first + stride]
        print(f"| {first + 1} to {first + len(stretch)} | {median(stretch):,.0f} | {max(stretch):,.0f} |")
    print(f"\nPeak: {report.peak_memory_mb:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=("speed", "memory"), help="default: both")
    parser.add_argument("--group", action="append", default=[], help="only this group; repeat for more")
    parser.add_argument("--episodes", type=int, default=300, help="at least this many, for memory")
    parser.add_argument("--out", type=Path, help="keep the evaluation that memory is measured on")
    arguments, whole = parser.parse_args(), load_suite("optimus67")
    suite = whole.select(arguments.group)
    play(EvalConfig(suite=whole.select(tasks=["iron_nugget"]), seeds=(0,)), workers=1)  # compiles the kernels
    if arguments.what != "memory":
        measure_speed(suite)
        print()
    if arguments.what != "speed":
        measure_memory(suite, arguments.episodes, arguments.out)


if __name__ == "__main__":
    main()
