"""Shows an evaluation as it goes: a bar with the time left, or a line an episode when the output is not a terminal."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from optimus.evaluation.records import Fault, Result
from optimus.evaluation.runner import News, Opened


@contextmanager
def metering(console: Console) -> Iterator[Callable[[News], None]]:
    bar = Progress(
        *("{task.description}", BarColumn(), TimeElapsedColumn(), "spent,", TimeRemainingColumn(), "left"),
        console=console,
        disable=not console.is_interactive,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=math.inf,
    )
    with bar:
        yield Meter(bar)


class Meter:
    """The bar counts budgets, not episodes: the longest are played first, and a count would overstate the time left."""

    def __init__(self, bar: Progress) -> None:
        self._bar, self._row = bar, bar.add_task("Starting", total=None)
        self._budgets: dict[tuple[str, int], int] = {}
        self._finished = self._episodes = 0

    def __call__(self, news: News) -> None:
        match news:
            case Opened():
                self._budgets = {trial.key: trial.task.max_ticks for trial in news.waiting}
                self._finished, self._episodes = news.finished, news.finished + len(news.waiting)
                self._bar.update(self._row, total=sum(self._budgets.values()))
                self._say(f"Episodes to play: {len(news.waiting)} of {self._episodes}.")
            case Fault():
                self._say(f"Error in {news.task}, seed {news.seed}, not scored: {news.error}", "red")
            case Result():
                self._finished += 1
                self._bar.advance(self._row, self._budgets[news.key])
                if not (news.success and self._bar.console.is_interactive):
                    outcome = news.ending if news.success else f"{news.ending} ({news.cause})"
                    self._say(f"{self._count}  {news.task}, seed {news.seed}: {outcome} at tick {news.ticks:,}")
        self._bar.update(self._row, description=f"{self._count} episodes")

    @property
    def _count(self) -> str:
        return f"{self._finished}/{self._episodes}"

    def _say(self, line: str, style: str | None = None) -> None:
        self._bar.console.print(line, style=style, soft_wrap=True)
