"""Plays the episodes behind the two sets of clips that come with the package, and writes those files.

    python benchmarks/clips.py starter     # the default memory, from seeds for tuning
    python benchmarks/clips.py held-out    # the suite `reflection`, from seeds for reporting

The agent plays without reflection, so that hindsight sees where going on would have led.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import typer

from optimus import Agent
from optimus.core.experience import Case, Lesson
from optimus.evaluation.config import Conditions, Trial
from optimus.evaluation.exams.reflection import CLIPS
from optimus.evaluation.suite_file import load_suite
from optimus.memory.memory import Memory
from optimus.memory.pictures import keyframes
from optimus.memory.places import STARTER
from optimus.memory.store import Store

QUALITY = 40
app = typer.Typer(add_completion=False)


@app.command()
def starter() -> None:
    lessons = played([*trials("optimus67", [0]), *trials("predicaments", range(8))])
    lost = {plan.task for lesson in lessons for plan in lesson.plans if not plan.success}
    lessons += played([trial for trial in trials("optimus67", [1]) if trial.task.goal in lost])
    plans = tuple(plan for lesson in lessons for plan in lesson.plans if plan.success and not plan.inventory)
    cases = drawn(lessons, {"complete": 60, "continue": 320, "replan": 220})
    write(STARTER, Lesson(lessons[0].game, cases, plans), filters=True)


@app.command()
def held_out() -> None:
    lessons = played([*trials("ablation18", [2000]), *trials("predicaments", range(2000, 2005))])
    cases = drawn(lessons, {"complete": 60, "continue": 150, "replan": 150})
    write(CLIPS, Lesson(lessons[0].game, cases), filters=False)


class Notebook(Memory):
    """Keeps the last lesson, and recalls nothing."""

    def learn(self, lesson: Lesson, *, filters: bool = True) -> None:
        self.lesson = lesson


def trials(suite: str, seeds: Iterable[int]) -> list[Trial]:
    return [Trial(task=task, seed=seed, conditions=Conditions()) for seed in seeds for task in load_suite(suite).tasks]


def played(episodes: list[Trial]) -> list[Lesson]:
    with ProcessPoolExecutor(mp_context=get_context("spawn"), max_workers=2) as pool:
        return list(pool.map(play, episodes))


def play(trial: Trial) -> Lesson:
    agent, task = player(), trial.task
    with trial.conditions.make_env() as env:
        episode = agent.run(task.goal, env, trial.world_seed, max_ticks=task.max_ticks, options=trial.start)
    print(f"{task.name}, seed {trial.seed}: {episode.ending} at {episode.ticks} {episode.detail or ''}", flush=True)
    lesson = agent.memory.lesson
    cases = (replace(c, clip=replace(c.clip, frames=tuple(keyframes(c.clip.frames)))) for c in lesson.cases)
    return replace(lesson, cases=tuple(cases))


@cache
def player() -> Agent:
    return Agent(memory=Notebook(Store(), Store()), without=["reflection"])


def drawn(lessons: Iterable[Lesson], counts: dict[str, int]) -> tuple[Case, ...]:
    """At random within each verdict, taking from each sub-goal in turn, or one ore would fill the set."""
    shelves, rng = defaultdict(list), random.Random(0)
    for case in (case for lesson in lessons for case in lesson.cases):
        shelves[case.opinion.verdict, case.clip.sub_goal].append(case)
    ranked = defaultdict(list)
    for (verdict, _), cases in sorted(shelves.items()):
        ranked[verdict] += enumerate(rng.sample(cases, len(cases)))
    in_turn = {verdict: sorted(cases, key=lambda each: each[0]) for verdict, cases in ranked.items()}
    return tuple(case for verdict, count in counts.items() for _, case in in_turn[verdict][:count])


def write(path: Path, lesson: Lesson, filters: bool) -> None:
    with Memory(store := Store(), store) as memory:
        memory.learn(lesson, filters=filters)
        memory.export(path, keyframes_only=True, quality=QUALITY)
        print(memory.stats().verdicts, f"in {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    app()
