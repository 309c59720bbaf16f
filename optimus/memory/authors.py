"""Reads the memory folders of Optimus-1's authors. Some of their files end mid-list, so it takes what is whole."""

import codecs
import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError
from pydantic_core import from_json

from optimus.core.errors import InputError
from optimus.core.experience import Case, Clip, Lesson, Opinion, PastPlan, Signs, Verdict
from optimus.core.files import explaining
from optimus.core.goal import Goal, Step
from optimus.core.validation import validated
from optimus.memory.memory import Memory
from optimus.memory.pictures import read_picture, shrink

GAME = "1.16.5"
VERDICTS: dict[str, Verdict] = {"done": "complete", "continue": "continue", "replan": "replan"}
ACTIONS = "craft", "smelt", "kill", "equip"  # any other verb is one of their ways to say "mine"
CASES_AT_ONCE = 64

_PAIRS, _PAIR = TypeAdapter(dict[str, dict[str, list[Any]]]), TypeAdapter(tuple[str, str])


class TheirStep(BaseModel):
    task: str
    goal: tuple[str, NonNegativeInt]


class TheirEpisode(BaseModel):
    planning: list[TheirStep]
    status: Literal["success", "failed"]
    steps: NonNegativeInt
    goal: str = ""
    environment: str = ""


@dataclass
class Salvage:
    """What one file gave."""

    file: str
    truncated: bool = False
    plans: int = 0
    clips: int = 0
    skipped: list[str] = field(default_factory=list)  # each thing left out, and why


class AuthorsFolder:
    def __init__(self, path: Path, parse_task: Callable[[str], Goal]) -> None:
        """`parse_task` turns their words for an item into ours."""
        self._root, self._parse_task = (path / "v1" if (path / "v1").is_dir() else path).resolve(), parse_task

    def exists(self) -> bool:
        return any((self._root / part).is_dir() for part in ("plan", "reflection", "replan"))

    def teach(self, memory: Memory) -> Iterator[Salvage]:
        readers = {"plan/*": self._plans, "reflection": self._cases, "replan": _recoveries}
        for folder, read in readers.items():
            for path in sorted(self._root.glob(f"{folder}/*.json")):
                salvage = Salvage(path.relative_to(self._root).as_posix())
                try:
                    lessons = read(path.stem.replace("_", " "), self._json(path), salvage)
                except InputError as error:
                    salvage.skipped.append(f"the whole file: {error}")
                else:
                    for lesson in lessons:
                        memory.learn(lesson, filters=False)  # two frames are too few to judge a clip by
                yield salvage

    def _plans(self, task: str, text: bytes, salvage: Salvage) -> Iterator[Lesson]:
        content = _parse(text, salvage)
        episodes = content.get("plan", [] if salvage.truncated else None)
        if not isinstance(episodes, list):
            raise InputError("it has no list called 'plan'")
        if salvage.truncated and episodes and not _ends_between_episodes(text):
            salvage.skipped.append(f"episode {len(episodes)}: the file ends within it")
            episodes.pop()
        plans = []
        for number, episode in enumerate(episodes, 1):
            try:
                plans.append(self._plan(task, validated(TheirEpisode, episode)))
            except InputError as error:
                salvage.skipped.append(f"episode {number}: {error}")
        salvage.plans = len(plans)
        return iter([Lesson(GAME, plans=tuple(plans))])

    def _plan(self, task: str, episode: TheirEpisode) -> PastPlan:
        every = (Step(_action(step.task), self._goal(step.goal[0]).item, step.goal[1]) for step in episode.planning)
        steps = tuple(step for step in every if step.action != "equip")  # our controller does that unasked
        if not steps:
            raise InputError("it has no steps")
        goal = self._goal(episode.goal or steps[-1].item)
        return PastPlan(task, goal, steps, episode.status == "success", episode.steps, episode.environment)

    def _cases(self, task: str, text: bytes, salvage: Salvage) -> Iterator[Lesson]:
        try:
            places = _PAIRS.validate_python(_parse(text, salvage))
        except ValidationError:
            raise InputError("it is not lists of pairs, by environment and verdict") from None
        entries = [(place, *entry) for place, verdicts in places.items() for entry in verdicts.items()]
        pairs = [(place, verdict, *pair) for place, verdict, listed in entries for pair in enumerate(listed, 1)]

        def lesson(some: Iterable[tuple[str, str, int, object]]) -> Lesson:
            cases = []
            for place, verdict, number, pair in some:
                try:
                    cases.append(self._case(task, place, verdict, pair))
                except InputError as error:
                    salvage.skipped.append(f"{place}, {verdict}, pair {number}: {error}")
            salvage.clips += len(cases)
            return Lesson(GAME, tuple(cases))

        return map(lesson, itertools.batched(pairs, CASES_AT_ONCE, strict=False))

    def _case(self, task: str, place: str, verdict: str, pair: object) -> Case:
        if verdict not in VERDICTS:
            raise InputError("there is no such verdict")
        try:
            names = _PAIR.validate_python(pair)
        except ValidationError:
            raise InputError("it does not name two images") from None
        frames = tuple(shrink(read_picture(self._inside(self._root / "reflection" / "img" / name))) for name in names)
        sub_goal, done = f"{_action(task)} {self._goal(task).item}", verdict == "done"
        return Case(Clip(frames, sub_goal, Signs(done=float(done)), task, place), Opinion(VERDICTS[verdict]), done)

    def _goal(self, words: str) -> Goal:
        with suppress(InputError):
            return self._parse_task(words)
        return Goal("_".join(words.lower().split()))

    def _json(self, path: Path) -> bytes:
        path = self._inside(path)
        with explaining("it cannot be read"):
            return path.read_bytes().removeprefix(codecs.BOM_UTF8)

    def _inside(self, path: Path) -> Path:
        with suppress(OSError, ValueError, RuntimeError):  # a name with a null in it, or a loop of links
            if path.resolve().is_relative_to(self._root) and path.is_file():
                return path
        raise InputError(f"{path.name!r} is not a readable file inside the folder")


def _recoveries(task: str, text: bytes, salvage: Salvage) -> Iterator[Lesson]:
    raise InputError("plans for missing materials record no outcome, and the graph supplies such plans")


def _action(task: str) -> str:
    return next((action for action in ACTIONS if task.lower().lstrip().startswith(action)), "mine")


def _parse(text: bytes, salvage: Salvage) -> dict[str, Any]:
    try:
        content = from_json(text)
    except ValueError:
        salvage.truncated = True
        try:
            content = from_json(text, allow_partial=True)
        except ValueError as error:
            raise InputError(f"it is not JSON ({error})") from None
    if not isinstance(content, dict):
        raise InputError("it is not a JSON object")
    return content


def _ends_between_episodes(text: bytes) -> bool:
    """A partial parse closes whatever is open, and takes 11 for 11183. So add an item, and see where it lands."""
    try:
        return from_json(text.rstrip(b",] \t\r\n") + b",null]", allow_partial=True)["plan"][-1] is None
    except ValueError:
        return False
