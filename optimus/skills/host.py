"""Our side of a running skill: it answers the skill's calls, and passes on what it prints."""

from collections.abc import Callable

import pydantic_monty as monty
from pydantic import ValidationError

from optimus.controller.failure import StepFailedError
from optimus.skills.signatures import Api, checked


class Output:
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


def resume(paused: monty.SyncSnapshot, api: Api) -> monty.SyncSnapshot:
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
