"""Which page a directory gets. Each kind is imported when it is needed, since some bring in torch."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from optimus.core.directory import TELLTALES, kinds_in
from optimus.core.errors import InputError
from optimus.core.files import explaining
from optimus.viewer.page import Page

MOST_SIDES = 6  # there is a colour for each


def page_of(directories: Sequence[Path], memory: Path | None = None) -> Page:
    """Of one run, or of several directories of another kind. `memory` takes the place of the one in their config."""
    if not 1 <= len(directories) <= MOST_SIDES:
        raise InputError(f"A report shows from 1 to {MOST_SIDES} directories, not {len(directories)}.")
    kind, *others = map(_kind_of, directories)
    if others and (kind == "run" or set(others) != {kind}):
        found = ", ".join(f"{path} ({each})" for path, each in zip(directories, (kind, *others), strict=True))
        raise InputError(f"Only evaluations, exams or explorations of one kind go side by side, and not {found}.")
    if memory and kind in ("evaluation", "exam"):
        raise InputError(f"The report of an {kind} reads no memory.")
    sides = dict(zip(ascii_uppercase, directories, strict=False))
    match kind:
        case "run":
            from optimus.viewer.run import run_page

            return run_page(directories[0], memory)
        case "evaluation":
            from optimus.viewer.evaluation import evaluation_page

            return evaluation_page(sides)
        case "exam":
            from optimus.viewer.exam import exam_page

            return exam_page(sides)
    from optimus.viewer.exploration import exploration_page

    return exploration_page(sides, memory)


def _kind_of(directory: Path) -> str:
    with explaining(f"Cannot read the directory {directory}"):
        if any(directory.iterdir()) and (kinds := kinds_in(directory)):  # listing it finds why it cannot be read
            return kinds[0]
    raise InputError(f"{directory} holds no run, evaluation or exploration: it has none of {', '.join(TELLTALES)}.")
