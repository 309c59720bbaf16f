"""What a skill may call, as stubs for the type checker and for prompts, and as checks of each call's arguments."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from pydantic import ConfigDict, validate_call

from optimus.core.skill import Skill, parse

type Api = Mapping[str, Callable[..., object]]
type Arguments = tuple[tuple[Any, ...], dict[str, Any]]

IMPORTS = "from collections.abc import Collection, Iterable, Mapping, Sequence\nfrom typing import Any, Literal\n"

_checkers: dict[str, Callable[..., Arguments]] = {}


def stubs(api: Api, with_docs: bool = True) -> str:
    def stub(name: str, function: Callable[..., object]) -> str:
        head = f"def {name}{_signature(function)}:".replace("collections.abc.", "")
        docstring = with_docs and inspect.getdoc(function)
        return head + ("\n" + textwrap.indent(f'"""{docstring}"""', "    ") + "\n" if docstring else " ...")

    return "\n".join(stub(name, function) for name, function in api.items()).rstrip() + "\n"


@lru_cache(maxsize=4096)
def skill_stub(skill: Skill) -> str:
    entry = [node for node in parse(skill.source).body if isinstance(node, ast.FunctionDef)][-1]
    entry.body = [ast.Expr(ast.Constant(...))]
    return ast.unparse(entry) + "\n"


def checked(function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
    """Raises pydantic's ValidationError. It calls a stand-in, so that the error is never from within `function`."""
    signature = _signature(function)
    if (text := str(signature)) not in _checkers:

        def stand_in(*args: Any, **kwargs: Any) -> Arguments:
            return args, kwargs

        parameters = signature.parameters.values()
        stand_in.__annotations__ = {each.name: each.annotation for each in parameters if each.annotation != each.empty}
        stand_in.__signature__ = signature  # type: ignore[attr-defined]
        _checkers[text] = validate_call(config=ConfigDict(strict=True, allow_inf_nan=False))(stand_in)
    return _checkers[text](*args, **kwargs)


def _signature(function: Callable[..., object]) -> inspect.Signature:
    return inspect.signature(function, eval_str=True)
