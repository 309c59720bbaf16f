"""The memory behind a report, which may have gone since."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from optimus.core.errors import InputError
from optimus.memory.memory import Memory


@contextmanager
def remembered(named: Path, given: Path | None, wanted: str, caveats: list[str]) -> Iterator[Memory | None]:
    """The memory that a config `named` may be missing, at the cost of what is `wanted`. A `given` one must open."""
    try:
        memory = Memory.open(given or named, learns=False)
    except InputError as error:
        if given:
            raise
        caveats.append(f"The {wanted} cannot be shown. {error} If it has moved, name it with --memory.")
        memory = None
    try:
        yield memory
    finally:
        if memory:
            memory.close()
