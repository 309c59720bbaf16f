"""Runs skills in Monty, an interpreter in a process of its own that can reach nothing but the primitives."""

import json
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Self

import pydantic_monty as monty

from optimus.core.errors import ServiceError
from optimus.core.skill import Skill, SkillError
from optimus.skills.host import Output, resume
from optimus.skills.linking import at, enclosed, program, refuse_shadowing, report
from optimus.skills.signatures import IMPORTS, Api, skill_stub, stubs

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
        skills = program(skill, callees, api)
        primitives = IMPORTS + stubs(api, with_docs=False)
        for each in skills.values():
            refuse_shadowing(each, api)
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
        skills, output = list(program(skill, callees, api).values()), Output(say, self.limits.output)
        with self._session(skills, 1) as session:
            for each in skills:
                session.feed_run(enclosed(each))
            try:
                call, inputs = f"{skill.name}(**_arguments)\nNone", {"_arguments": dict(arguments)}
                paused = session.feed_start(call, inputs=inputs, print_callback=output.collect)
                while not isinstance(paused, monty.MontyComplete):
                    output.pass_on()
                    paused = resume(paused, api)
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
            raise SkillError("\n".join(at(fed[0], f["location"]["row"], f["message"]) for f in faults)) from None
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            files = {f"<python-input-{number}>": skill for number, skill in enumerate(fed)}
            places = [(files[f.filename], f.line - lines_added) for f in error.traceback() if f.filename in files]
            raise SkillError(report(fed[0], places, self._reason(error))) from None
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
