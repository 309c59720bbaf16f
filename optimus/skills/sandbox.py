"""Runs skills in Monty, an interpreter in a process of its own that can reach nothing but the primitives."""

import ast
import json
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import pydantic_monty as monty
from pydantic import ValidationError

from optimus.controller.failure import StepFailedError
from optimus.core.errors import ServiceError
from optimus.core.skill import Skill, SkillError, fault, parse
from optimus.skills.signatures import IMPORTS, Api, checked, skill_stub, stubs
from optimus.skills.source import read_skill

__all__ = ["Limits", "Sandbox", "stubs"]

PATIENCE = 120  # seconds to wait for a worker that says nothing
WORKERS = 16  # at most. A second starts only if a primitive runs a skill in its turn
FAULTS_SHOWN = 3
# With the clock and sleeps left to the host, they are refused like files.
POLICY: monty.OSPolicy = {"datetime": "call_host", "sleep": "call_host", "random_start": {"seed": 0}}


@dataclass(frozen=True, slots=True)
class Limits:
    """For one run, callees included."""

    seconds: float = 2  # of its own computing: processor time on Linux, and never the time in primitives
    megabytes: int = 64
    depth: int = 100
    calls: int = 5000  # of primitives
    output: int = 4000  # characters. The rest is dropped


class Sandbox:
    def __init__(self, limits: Limits = Limits()) -> None:
        self.limits = limits
        self._passed: set[tuple[bytes, str]] = set()
        self._pool: monty.Monty | None = None
        self._cleanup = ExitStack()
        weakref.finalize(self, self._cleanup.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the worker. The next skill starts another."""
        self._pool = None
        self._cleanup.close()

    def check(self, skill: Skill, callees: Sequence[Skill], api: Api) -> None:
        """Raises SkillError unless the skill and its callees fit the types of what they call. It calls nothing."""
        skills = _program(skill, callees, api)
        primitives = IMPORTS + stubs(api, with_docs=False)
        for each in skills.values():
            _refuse_shadowing(each, api)
        for each in skills.values():  # one at a time, so that a callee passes once for all its callers
            known = primitives + "".join(skill_stub(skills[name]) for name in each.calls if name in skills)
            if (each.key, known) not in self._passed:
                with self._session([each], 0, type_check=True, type_check_stubs=known) as session:
                    session.feed_run(each.source)
                self._passed.add((each.key, known))

    def run(
        self,
        skill: Skill,
        callees: Sequence[Skill],
        api: Api,
        arguments: Mapping[str, object],
        say: Callable[[str], None],
    ) -> None:
        """A skill can catch a primitive's StepFailedError, as a RuntimeError. Any other passes straight through it."""
        self.check(skill, callees, api)
        skills, output = list(_program(skill, callees, api).values()), _Output(say, self.limits.output)
        with self._session(skills, 1) as session:
            for each in skills:
                session.feed_run(_enclosed(each))
            try:
                call, inputs = f"{skill.name}(**_arguments)\nNone", {"_arguments": dict(arguments)}
                paused = session.feed_start(call, inputs=inputs, print_callback=output.collect)
                while not isinstance(paused, monty.MontyComplete):
                    output.pass_on()
                    paused = _resume(paused, api)
            except monty.MontyError:
                output.pass_on(finished=True)
                raise
            output.pass_on(finished=True)

    @contextmanager
    def _session(self, fed: Sequence[Skill], lines_added: int, **options: Any) -> Iterator[monty.MontySession]:
        """Its errors are told in terms of the skills that it is `fed`, in that order."""
        limits: monty.ResourceLimits = {
            "max_feed_duration_secs": self.limits.seconds,
            "max_memory": self.limits.megabytes * 1_000_000,
            "max_recursion_depth": self.limits.depth,
            "max_suspensions": self.limits.calls,
        }
        try:
            with self._started().checkout(limits=limits, os_policy=POLICY, type_check_format="json", **options) as new:
                yield new
        except monty.MontyTypingError as error:
            faults = json.loads(error.display())[:FAULTS_SHOWN]
            raise SkillError("\n".join(_at(fed[0], f["location"]["row"], f["message"]) for f in faults)) from None
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            files = {f"<python-input-{number}>": skill for number, skill in enumerate(fed)}
            places = [(files[f.filename], f.line - lines_added) for f in error.traceback() if f.filename in files]
            raise SkillError(_report(fed[0], places, self._reason(error))) from None
        except (monty.MontyCrashedError, monty.MontyConfigurationError) as error:
            raise SkillError(f"{fed[0].name}: {self._reason(error)}") from None

    def _reason(self, error: monty.MontyError) -> str:
        text, limits = str(error), self.limits
        if text.startswith("TimeoutError: feed time limit") or getattr(error, "timed_out", False):
            return f"It computed for more than {limits.seconds:g} s. Does a loop never end?"
        if text.startswith("MemoryError"):
            return f"It needed more than {limits.megabytes} MB of memory."
        if text.startswith("RecursionError"):
            return f"Its calls nested more than {limits.depth} deep."
        if text.startswith("RuntimeError: suspension limit"):
            return f"It called primitives more than {limits.calls:,} times. Does a loop never end?"
        return text

    def _started(self) -> monty.Monty:
        if self._pool is None:
            try:
                pool = monty.Monty(
                    max_processes=WORKERS,
                    request_timeout=PATIENCE,
                    execution_clock="cpu" if sys.platform == "linux" else "wall",
                )
                self._pool = self._cleanup.enter_context(pool)
            except (OSError, RuntimeError, monty.MontyError) as error:
                raise ServiceError(f"Cannot start the sandbox for skills: {error}") from None
        return self._pool


class _Output:
    """Holds what is printed until the skill pauses, as Monty would swallow whatever `say` raised in its callback."""

    def __init__(self, say: Callable[[str], None], room: int) -> None:
        self._say, self._room, self._held = say, room, ""

    def collect(self, _stream: str, text: str) -> None:
        if self._room >= 0:
            self._held += text[: self._room] + "\n(The rest of the output is dropped.)\n" * (len(text) > self._room)
            self._room -= len(text)

    def pass_on(self, finished: bool = False) -> None:
        *lines, self._held = (self._held + "\n" * finished).split("\n")
        for line in filter(str.strip, lines):
            self._say(line)


def _program(skill: Skill, callees: Sequence[Skill], api: Api) -> dict[str, Skill]:
    """The skill comes first. A callee with a primitive's name is not what its callers mean."""
    others = (callee for callee in callees if callee.name != skill.name and callee.name not in api)
    return {each.name: each for each in (skill, *others)}


def _refuse_shadowing(skill: Skill, api: Api) -> None:
    for name, line in _definitions(skill):
        if name in api:
            raise SkillError(_at(skill, line, f"{name} is a primitive. Call it, and do not define it."))


@lru_cache(maxsize=4096)
def _definitions(skill: Skill) -> list[tuple[str, int]]:
    """Its functions and constants, with their lines. It is read again, since it may come from anybody's memory."""
    try:
        if (read := read_skill(skill.source, skill.author)).key != skill.key:
            raise SkillError(f"its source is not in the form that {read.name} would be stored in.")
    except SkillError as error:
        raise SkillError(f"{skill.name}, {error}") from None
    tree = parse(skill.source)
    outside = (node for top in tree.body if not isinstance(top, ast.FunctionDef) for node in ast.walk(top))
    names = [(node.name, node.lineno) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for node in outside:
        if isinstance(node, ast.alias):
            names.append((node.asname or node.name, node.lineno))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append((node.id, node.lineno))
    return names


@lru_cache(maxsize=4096)
def _enclosed(skill: Skill) -> str:
    """Its source one line down, inside a function, which keeps its helpers and constants from other skills."""
    texts = (node for node in ast.walk(parse(skill.source)) if isinstance(node, ast.Constant | ast.JoinedStr))
    verbatim = {line for text in texts for line in range(text.lineno, text.end_lineno or 0)}
    body = "\n".join("\t" * (number not in verbatim) + line for number, line in enumerate(skill.source.split("\n")))
    return f"def _define():\n{body}\n\treturn {skill.name}\n{skill.name} = _define()"


def _resume(paused: monty.SyncSnapshot, api: Api) -> monty.SyncSnapshot:
    if isinstance(paused, monty.NameLookupSnapshot):  # a primitive is used as a value

        def handle() -> None: ...

        handle.__name__ = paused.variable_name  # all of it that crosses
        return paused.resume(value=handle) if paused.variable_name in api else paused.resume()
    assert isinstance(paused, monty.FunctionSnapshot)  # no primitive answers with a future
    return paused.resume(_answer(paused, api))


def _answer(call: monty.FunctionSnapshot, api: Api) -> monty.ExternalResult:
    name = call.function_name
    if call.is_os_function:
        return {"exception": PermissionError(f"A skill has no files, environment, clock or other modules ({name}).")}
    if name not in api:
        return {"exception": NameError(f"name {name!r} is not defined")}
    try:
        args, kwargs = checked(api[name], call.args, call.kwargs)
    except ValidationError as error:
        first = error.errors()[0]
        argument = place + 1 if isinstance(place := first["loc"][0], int) else place
        return {"exception": TypeError(f"{name}(), argument {argument}: {first['msg']}")}
    try:
        return {"return_value": api[name](*args, **kwargs)}
    except StepFailedError as error:
        return {"exception": RuntimeError(str(error))}


def _report(skill: Skill, places: Sequence[tuple[Skill, int]], reason: str) -> str:
    """Where it failed and, if that is in a callee, where the skill itself had got to."""
    if not places:
        return f"{skill.name}: {reason[:500]}"
    innermost = _at(*places[-1], reason)
    own = [line for each, line in places if each is skill]
    return innermost if places[-1][0] is skill or not own else f"{innermost}\n{_at(skill, own[-1], 'called from here')}"


def _at(skill: Skill, line: int, message: str) -> str:
    return f"{skill.name}, {fault(skill.source, line, message)}"
