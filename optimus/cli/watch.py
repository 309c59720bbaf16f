"""Shows a run on the terminal as it goes: a live panel, or plain lines when the output is a pipe or a file."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from optimus.core.events import (
    Event,
    FellBack,
    Listener,
    PlanChecked,
    Planned,
    Reflected,
    Said,
    SkillStarted,
    StepEnded,
    StepStarted,
)
from optimus.recording.progress import Progress, clock, spoken, tally, verdict, wording

WIDTH = 80
FRAME_LINES = 8  # of the panel, other than its steps


@contextmanager
def watching(console: Console) -> Iterator[Listener]:
    watch = Watch(console)
    with ExitStack() as stack:
        stack.enter_context(noting_compilation(console))
        if console.is_interactive:
            stack.enter_context(Live(watch, console=console, refresh_per_second=6, redirect_stdout=False))
        yield watch


@contextmanager
def noting_compilation(console: Console) -> Iterator[None]:
    """Puts what the package logs, about compiling and downloading, on this console."""
    logger, handler = logging.getLogger("optimus"), _Notices(console)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


class Watch:
    def __init__(self, console: Console) -> None:
        self._console, self._progress = console, Progress()
        self._spinner, self._starting = Spinner("dots", style="yellow"), Spinner("dots", "Starting the world")

    def __call__(self, event: Event) -> None:
        self._progress(event)
        if not self._console.is_interactive and (line := _line(event)):
            self._console.print(Text(f"{clock(self._progress.tick):>5}  {line}"), soft_wrap=True)

    def __rich__(self) -> RenderableType:
        progress = self._progress
        if not progress.task:
            return self._starting
        time = Table.grid(padding=(0, 1))
        time.add_row(
            ProgressBar(progress.max_ticks, progress.tick, width=24, complete_style="cyan"),
            Text(f"{clock(progress.tick)} of {clock(progress.max_ticks)} game time", "dim"),
        )
        last = progress.reflection
        thought = f"Reflected at {clock(last.tick)}: {verdict(last)}" if last else ""
        body = Group(
            self._steps(), Text(thought, "magenta", no_wrap=True), Text(tally(progress.inventory), "cyan"), time
        )
        return Panel(body, title=Text(progress.task, "bold"), title_align="left", border_style="dim", width=WIDTH)

    def _steps(self) -> Table:
        """As many steps as the terminal has room for, about the one under way."""
        progress = self._progress
        rows: list[tuple[RenderableType, Text, Text]] = [
            (Text("✓", "green"), Text(wording(step)), Text(clock(tick), "dim")) for tick, step in progress.done
        ]
        room, current = max(self._console.height - FRAME_LINES, 3), len(rows)
        for index, step in enumerate(progress.ahead):
            if index:
                rows.append((Text("·", "dim"), Text(wording(step), "dim"), Text()))
            else:
                mark = Text("✗", "red") if progress.episode else self._spinner
                rows.append((mark, Text(wording(step), "bold"), Text(progress.setback or "", "yellow")))
        first = max(min(current - room // 2, len(rows) - room), 0)
        table = Table.grid(padding=(0, 2))
        for row in rows[first : first + room]:
            table.add_row(*row)
        return table


def _line(event: Event) -> str | None:
    match event:
        case Planned():
            return "plan: " + ", ".join(map(wording, event.steps))
        case PlanChecked():
            return f"the model's plan: {spoken(event.standing)}"
        case Reflected():
            return f"  reflected: {verdict(event)}"
        case StepStarted():
            return wording(event.step)
        case StepEnded(failure=str(failure)):
            return f"  gave up: {failure}"
        case SkillStarted():
            return f"skill: {event.name}"
        case Said():
            return f"  said: {event.text}"
        case FellBack():
            return f"  fell back: {event.reason}"
    return None


class _Notices(logging.Handler):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console

    def emit(self, record: logging.LogRecord) -> None:
        self._console.print(Text(record.getMessage(), "yellow"), soft_wrap=True)
