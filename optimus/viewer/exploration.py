"""The page of one exploration, or of several side by side."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from optimus.core.errors import InputError
from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.records import TIERS, Iteration, Summary
from optimus.memory.library import Entry, Library
from optimus.viewer.curves import Curves
from optimus.viewer.memories import remembered
from optimus.viewer.page import Page, render
from optimus.viewer.published import published
from optimus.viewer.story import Beat, story_of

GAINS: dict[str, Callable[[Iteration], float]] = {
    "Items found": lambda iteration: len(iteration.found),
    "Skills added": lambda iteration: len(iteration.skills_added),
    "Blocks walked": lambda iteration: iteration.distance,
}


@dataclass(frozen=True)
class Side:
    letter: str
    path: Path
    config: ExploreConfig
    summary: Summary
    iterations: list[Iteration]
    stories: dict[int, list[Beat]]  # by iteration, less those whose tapes are lost
    skills: dict[str, Entry]
    added: dict[str, int]  # skill -> the last iteration that added a version

    def callers(self, skill: str) -> list[str]:
        return [name for name, entry in self.skills.items() if skill in entry.skill.calls]


def exploration_page(paths: Mapping[str, Path], memory: Path | None = None) -> Page:
    caveats: list[str] = []
    sides = [_side(letter, ExploreDirectory(path), memory, caveats) for letter, path in paths.items()]
    curves = {
        title: Curves.of({side.letter: list(map(gain, side.iterations)) for side in sides})
        for title, gain in GAINS.items()
    }
    return render("exploration", caveats, sides=sides, curves=curves, tiers=TIERS, paper=published("exploration"))


def _side(letter: str, directory: ExploreDirectory, given: Path | None, caveats: list[str]) -> Side:
    config, iterations, stories, faults = directory.config(), directory.iterations(), {}, []
    for iteration in iterations:
        try:
            # The line of an iteration says how it ended, and in the critic's eyes.
            stories[iteration.number] = [b for b in story_of(directory.tape(iteration).events) if b.kind != "ending"]
        except InputError as error:
            faults.append(error)
    if faults:
        caveats.append(f"The story is missing for {len(faults)} of the iterations. {faults[0]}")
    added = {name: each.number for each in iterations for name in each.skills_added}
    with remembered(config.memory, given, "library's skills", caveats) as memory:
        skills = _skills(memory.skills) if memory else {}
    if memory and (lost := [name for name in added if name not in skills]):
        caveats.append(f"{given or config.memory} lacks skills that the exploration added: {', '.join(lost)}.")
    return Side(letter, directory.path, config, Summary.of(iterations), iterations, stories, skills, added)


def _skills(library: Library) -> dict[str, Entry]:
    """With the duplicates that others call, which the library does not list."""
    listed = {entry.skill.name: entry for entry in library.entries()}
    called = {callee for entry in listed.values() for callee in library.callees(entry.skill)}
    unlisted = {each.name: library.entry(each) for each in called if each.name not in listed}
    return dict(sorted((listed | unlisted).items()))
