"""How often a reworded request finds its skill among the first five, and how long a search of 10,000 skills takes.

With `--memory DIR` it searches a copy of that library. Without, one with a skill for each item that the graph reaches.
"""

import argparse
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from optimus.backbones import sentences
from optimus.core.goal import Goal
from optimus.core.rules import load_game
from optimus.core.skill import COMPILED
from optimus.evaluation.statistics import wilson
from optimus.memory.library import Library
from optimus.memory.memory import Memory
from optimus.memory.places import FILE, database_at
from optimus.memory.rows import Rows, SkillRow
from optimus.memory.store import Store
from optimus.planner.knowledge import LearnedKnowledge
from optimus.skills.compiler import Compiler
from optimus.skills.source import read_skill

REQUESTS = tomllib.loads(Path(__file__).with_name("skill_requests.toml").read_text())
TOPS = 1, 3, 5
LARGE = 10_000


def report_accuracy(library: Library, kinds: dict[str, dict[str, str]], shows_misses: bool) -> None:
    found = {text: [skill.name for skill in library.search(text)] for each in kinds.values() for text in each}
    everything = {text: name for each in kinds.values() for text, name in each.items()}
    print(f"| Requests | {' | '.join(f'Top {top}, %' for top in TOPS)} |\n|---|{'---|' * len(TOPS)}")
    for kind, requests in {**kinds, "all": everything}.items():
        hits = [sum(name in found[text][:top] for text, name in requests.items()) for top in TOPS]
        cells = (f"{count}/{len(requests)}: {wilson(count, len(requests)).as_percent()}" for count in hits)
        print(f"| {kind.title()} | {' | '.join(cells)} |")
    for text, name in everything.items():
        if shows_misses and name not in found[text]:
            print(f"Missed {name} for {text!r}: {', '.join(found[text])}")


def enlarge(folder: Path) -> None:
    """With numbered copies of its skills, whose vectors are the originals' with noise."""
    random, store = np.random.default_rng(0), Store(database_at(folder, writes=True))
    with closing(store.database):
        rows, copies = list(store.skills("state = 'live'").values()), []
        for number, row in enumerate(islice(cycle(rows), LARGE - len({row.shape for row in rows}))):
            source = f"def {row.name}_{number}():\n    wait({number})"
            skill = read_skill(source, COMPILED, row.goal, row.restore().description)
            vector = np.frombuffer(row.vector, "<f2") + random.normal(0, 0.02, sentences.DIMENSIONS)
            copies.append(
                SkillRow.of(skill, "live", row.model, (vector / np.linalg.norm(vector)).astype("<f2").tobytes())
            )
        store.take(b"copies", Rows(skills=copies))


def timed(work: Callable[[str], object], texts: Iterable[str]) -> str:
    milliseconds = []
    for text in texts:
        start = time.process_time()
        work(text)
        milliseconds.append(1000 * (time.process_time() - start))
    return f"median {median(milliseconds):.1f} ms, 99th percentile {quantiles(milliseconds, n=100)[-1]:.1f} ms"


def report_speed(library: Library, texts: list[str]) -> None:
    start = time.process_time()
    library.search("the first search builds the index")
    print(
        f"\n{len(library):,} skills, processor time on one thread. First search: {time.process_time() - start:.2f} s."
    )
    print(f"With embedding the request: {timed(library.search, texts)}.")
    vectors = {text: sentences.embed([text]) for text in texts}
    with patch.object(sentences, "embed", lambda asked: vectors[asked[0]]):
        print(f"Without: {timed(library.search, texts)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=Path, help="the memory whose library to search")
    parser.add_argument("--requests", choices=REQUESTS, default="test")
    parser.add_argument("--misses", action="store_true", help="list the requests that missed")
    options = parser.parse_args()
    torch.set_num_threads(1)
    threadpool_limits(1)
    kinds, knowledge = REQUESTS[options.requests], LearnedKnowledge(load_game())
    requested = {name.removeprefix("get_") for each in kinds.values() for name in each.values()}
    with tempfile.TemporaryDirectory() as folder:
        if options.memory:
            with Memory.open(options.memory, learns=False) as given:
                given.copy_to(Path(folder, FILE))
        with Memory.open(folder) as memory:
            library, prices, own = memory.skills, knowledge.planner.prices, len(memory.skills)
            for item in sorted(requested if options.memory else prices.graph.tiers):
                if f"get_{item}" not in library:
                    for skill in Compiler(knowledge.rules, prices, (), library).skills_for(Goal(item)):
                        library.add(skill, None)
            print(f"{own} skills of the library's own, and {len(library) - own} compiled from the graph.\n")
            report_accuracy(library, kinds, options.misses)
        enlarge(Path(folder))
        with Memory.open(folder, learns=False) as memory:
            report_speed(memory.skills, [text for each in kinds.values() for text in each])


if __name__ == "__main__":
    main()
