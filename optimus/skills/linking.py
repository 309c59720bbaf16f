"""Joins a skill and its callees into one program, and tells a fault by its line in the skill that has it."""

import ast
from collections.abc import Sequence
from functools import lru_cache

from optimus.core.skill import Skill, SkillError, fault, parse
from optimus.skills.signatures import Api
from optimus.skills.source import read_skill


def program(skill: Skill, callees: Sequence[Skill], api: Api) -> dict[str, Skill]:
    """The skill comes first. A callee with a primitive's name is not what its callers mean."""
    others = (callee for callee in callees if callee.name != skill.name and callee.name not in api)
    return {each.name: each for each in (skill, *others)}


def refuse_shadowing(skill: Skill, api: Api) -> None:
    for name, line in _definitions(skill):
        if name in api:
            raise SkillError(at(skill, line, f"{name} is a primitive. Call it, and do not define it."))


@lru_cache(maxsize=4096)
def _definitions(skill: Skill) -> list[tuple[str, int]]:
    """Its functions and constants, with their lines. It is read again, since it may come from anybody's memory."""
    try:
        if read_skill(skill.source, skill.author).key != skill.key:
            raise SkillError("its source does not end with a function of that name and one line break.")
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
def enclosed(skill: Skill) -> str:
    """Its source one line down, inside a function, which keeps its helpers and constants from other skills."""
    texts = (node for node in ast.walk(parse(skill.source)) if isinstance(node, ast.Constant | ast.JoinedStr))
    verbatim = {line for text in texts for line in range(text.lineno, text.end_lineno or 0)}
    body = "\n".join("\t" * (number not in verbatim) + line for number, line in enumerate(skill.source.split("\n")))
    return f"def _define():\n{body}\n\treturn {skill.name}\n{skill.name} = _define()"


def report(skill: Skill, places: Sequence[tuple[Skill, int]], reason: str) -> str:
    """Where it failed and, if that is in a callee, where the skill itself had got to."""
    if not places:
        return f"{skill.name}: {reason[:500]}"
    innermost = at(*places[-1], reason)
    own = [line for each, line in places if each is skill]
    return innermost if places[-1][0] is skill or not own else f"{innermost}\n{at(skill, own[-1], 'called from here')}"


def at(skill: Skill, line: int, message: str) -> str:
    return f"{skill.name}, {fault(skill.source, line, message)}"
