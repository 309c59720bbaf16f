"""Reads a skill from its source, and finds the source in a model's reply."""

import ast
import re
import textwrap

from optimus.core.skill import BUILTINS, Skill, SkillError, fault, free_names, parse

MODULES = "collections", "functools", "itertools", "math", "random", "re", "typing"
LINE_END = re.compile(r"\r\n?")
OBTAINS = re.compile(r"^[ \t]*Obtains:(.*)\n?", re.MULTILINE)
GOAL = re.compile(r"[\w:]+", re.ASCII)
FENCED = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)", re.DOTALL)
DEFINITION = re.compile(r"^[ \t]*(?:async )?def \w+ *\(", re.MULTILINE)
CODE = re.compile(r"[ \t]*(?:def |async def |import \w|from [\w.]+ import |@\w|\w+(?:: .+)? = )")


def read_skill(source: str, author: str, goal: str | None = None, description: str | None = None) -> Skill:
    """Its last function is the entry point, and its docstring gains `description` if it has none.

    A `goal` takes the place of whatever the docstring claims to obtain. An empty one leaves no claim.
    """
    source = _without_example(LINE_END.sub("\n", source).rstrip() + "\n")
    tree = parse(source)
    entry = _entry_point(tree)
    _refuse_faults(source, tree, entry)
    docstring = ast.get_docstring(entry) or ""
    if (completed := _completed(docstring, goal, description)) != docstring:
        source = _with_docstring(source, tree, completed)
        docstring = ast.get_docstring(_entry_point(parse(source))) or ""
    calls = tuple(sorted(free_names(source) - BUILTINS))
    takes_count = any(parameter.arg == "count" for parameter in (*entry.args.args, *entry.args.kwonlyargs))
    return Skill(entry.name, source, _description(docstring), author, _goal(docstring), calls, takes_count)


def code_in(reply: str) -> str:
    """The last fenced block that defines a function, closed or not. Without one, the code among the prose."""
    reply = LINE_END.sub("\n", reply)
    if blocks := [block for block in FENCED.findall(reply) if DEFINITION.search(block)]:
        return textwrap.dedent(blocks[-1]).strip("\n").rstrip() + "\n"
    if not DEFINITION.search(reply):
        raise SkillError("The reply defines no function.")
    lines = reply.split("\n")
    first = next(number for number, line in enumerate(lines) if CODE.match(line) or DEFINITION.match(line))
    code = textwrap.dedent("\n".join(lines[first:]).partition("```")[0])
    prose = re.search(r"^(?<=\n\n)[A-Z][a-z']*,? [A-Za-z`]", code, re.MULTILINE)
    return code[: prose.start() if prose else None].rstrip() + "\n"


def _entry_point(tree: ast.Module) -> ast.FunctionDef:
    for node in reversed(tree.body):
        if isinstance(node, ast.FunctionDef):
            return node
    raise SkillError("A skill needs a function, defined with a plain `def`.")


def _without_example(source: str) -> str:
    """Models like to end by calling what they wrote."""
    tree = parse(source)
    entry = _entry_point(tree)
    end = entry.end_lineno
    for statement in tree.body[tree.body.index(entry) + 1 :]:
        if any(isinstance(node, ast.Name) and node.id == entry.name for node in ast.walk(statement)):
            return "\n".join(source.split("\n")[:end]).rstrip() + "\n"
        end = statement.end_lineno
    return source


def _refuse_faults(source: str, tree: ast.Module, entry: ast.FunctionDef) -> None:
    faults = [(node, why) for node in ast.walk(tree) if isinstance(node, ast.stmt) and (why := _forbidden(node))]
    outside = "Only functions, constants and imports may stand outside a function. The last function is the skill."
    faults += [(statement, outside) for statement in tree.body if not _only_defines(statement)]
    parameters = entry.args
    if len(parameters.defaults) < len(parameters.posonlyargs + parameters.args) or None in parameters.kw_defaults:
        faults.append((entry, f"{entry.name} must be callable with no arguments. Give each parameter a default."))
    if faults:
        node, why = min(faults, key=lambda found: found[0].lineno)
        raise SkillError(fault(source, node.lineno, why))


def _forbidden(node: ast.stmt) -> str | None:
    imports = f"Primitives and skills need no import, and the only modules are {', '.join(MODULES)}."
    match node:
        case ast.Import(names=names) if any(alias.name not in MODULES for alias in names):
            return imports
        case ast.ImportFrom(module=module, level=level) if level or module not in MODULES:
            return imports
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return "Name what is imported."
        case ast.Global():
            return "A skill has no global variables. Pass values as arguments."
        case ast.AsyncFunctionDef():
            return "A skill is not async. Use a plain `def`."
    return None


def _only_defines(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant(value=str())):
            return True
        case ast.FunctionDef(decorator_list=[], args=computed) | (ast.Assign() | ast.AnnAssign() as computed):
            return not any(isinstance(node, ast.Call) for node in ast.walk(computed))
    return False


def _description(docstring: str) -> str:
    first_paragraph = re.split(r"\n\s*\n", OBTAINS.sub("\n", docstring).strip())[0]
    return " ".join(first_paragraph.split())


def _goal(docstring: str) -> str | None:
    if not (line := OBTAINS.search(docstring)):
        return None
    if not GOAL.fullmatch(goal := line[1].strip().removesuffix(".")):
        raise SkillError(f"`Obtains:` takes one item's id, such as iron_pickaxe, and not {goal[:100]!r}.")
    return goal


def _completed(docstring: str, goal: str | None, description: str | None) -> str:
    opening = "" if _description(docstring) else " ".join((description or "").split())
    completed = "\n\n".join(filter(None, (opening, docstring)))
    if goal is None or [claim.strip() for claim in OBTAINS.findall(completed)] == [goal] * bool(goal):
        return completed
    return "\n\n".join(filter(None, (OBTAINS.sub("", completed).strip(), goal and f"Obtains: {goal}")))


def _with_docstring(source: str, tree: ast.Module, docstring: str) -> str:
    entry = _entry_point(tree)
    first, lines = entry.body[0], source.encode().split(b"\n")  # columns count bytes
    indent = lines[first.lineno - 1][: first.col_offset].decode()
    if indent.strip() or getattr(first, "decorator_list", None):  # no line of its own to write at
        entry.body[: ast.get_docstring(entry) is not None] = [ast.Expr(ast.Constant(""))]
        source = ast.unparse(tree) + "\n"
        return _with_docstring(source, parse(source), docstring)
    text = re.sub(r'\\|"(?="|\Z)', r"\\\g<0>", docstring) + "\n" * ("\n" in docstring)
    text = "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text)
    literal = textwrap.indent(f'"""{text}"""', indent)
    before, after = lines[: first.lineno - 1], lines[first.lineno - 1 :]
    if ast.get_docstring(entry) is not None:
        last, *after = lines[(first.end_lineno or first.lineno) - 1 :]
        literal += last[first.end_col_offset :].decode()
    while before[-1].lstrip().startswith(b"#"):
        after.insert(0, before.pop())
    return "\n".join((b"\n".join(before).decode(), literal, b"\n".join(after).decode()))
