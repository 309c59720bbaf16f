"""A skill: a Python function over the controller's primitives and other skills. Its source is parsed, never run."""

import ast
import builtins
import hashlib
import re
import symtable
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from optimus.core.errors import InputError

COMPILED = "compiled"  # the author of a skill made from a plan that worked
PERSON = "person"
MAX_CHARACTERS = 20_000
MAX_NESTING = 60
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,99}")  # it is also the name of a file
BUILTINS = frozenset(dir(builtins))


class SkillError(InputError):
    """A skill cannot be read, fails its checks or failed in play. The message says enough to repair it."""


@dataclass(frozen=True)
class Skill:
    name: str
    source: str
    description: str
    author: str  # COMPILED, PERSON or a backbone's name
    goal: str | None  # what it obtains: an item, or a group such as "log"
    calls: tuple[str, ...]  # primitives and skills alike
    takes_count: bool  # how many to hold in the end

    def __post_init__(self) -> None:
        if not NAME.fullmatch(self.name) or self.name in BUILTINS:
            rule = "Use up to 100 ASCII letters, digits and underscores, with a letter first, and no name of a builtin."
            raise SkillError(f"A skill cannot be named {self.name[:100]!r}. {rule}")

    @cached_property
    def key(self) -> bytes:
        """Of this version."""
        return hashlib.sha256(f"{self.name}\n{self.source}".encode()).digest()[:16]


@dataclass(frozen=True, slots=True)
class SkillRun:
    skill: bytes  # the key of the version that ran
    success: bool
    ticks: int


def parse(source: str) -> ast.Module:
    """The tree is shallow enough to be walked by recursion."""
    if len(source) > MAX_CHARACTERS:
        raise SkillError(f"A skill has {MAX_CHARACTERS:,} characters at most, and this has {len(source):,}.")
    with _explaining(source):
        tree = ast.parse(source)
    level: list[ast.AST] = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        line = next((node.lineno for top in level for node in ast.walk(top) if hasattr(node, "lineno")), 1)
        raise SkillError(fault(source, line, f"The code is nested more than {MAX_NESTING} deep."))
    return tree


def free_names(source: str) -> set[str]:
    """Those that it reads and does not define, builtins included."""
    with _explaining(source):
        tables = [module := symtable.symtable(source, "skill", "exec")]
    for table in tables:
        tables.extend(table.get_children())
    read = {each.get_name() for table in tables for each in table.get_symbols() if each.is_global()}
    return read - {each.get_name() for each in module.get_symbols() if each.is_assigned() or each.is_imported()}


def reachable(skill: Skill, find: Callable[[str], Skill | None]) -> list[Skill]:
    """The other skills that it calls, directly or not, nearest first."""
    found, seen = [skill], {skill.name}
    for caller in found:
        found.extend(filter(None, [find(name) for name in caller.calls if name not in seen]))
        seen.update(caller.calls)
    return found[1:]


def fault(source: str, line: int, message: str) -> str:
    """The message with the number and the text of its line."""
    text = "".join(source.split("\n")[line - 1 : line]).strip()
    return f"line {line}: {message[:500]}\n    {text[:200]}".rstrip()


@contextmanager
def _explaining(source: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SyntaxError as error:
        raise SkillError(fault(source, error.lineno or 1, f"SyntaxError: {error.msg}")) from None
    except RecursionError, MemoryError:  # how the parser reports a stack that is full
        raise SkillError(f"The code is nested more than {MAX_NESTING} deep.") from None
    except ValueError as error:
        raise SkillError(f"The code is not valid text: {error}.") from None
