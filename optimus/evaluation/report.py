"""An evaluation in figures."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Self

from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.validation import Frozen
from optimus.evaluation.config import Conditions, EvalConfig
from optimus.evaluation.grouping import grouped
from optimus.evaluation.records import Fault, Result
from optimus.evaluation.statistics import Estimate, mean_of, wilson


class Score(Frozen):
    episodes: int
    successes: int
    success_rate: Estimate | None
    mean_ticks: float | None  # of the successes
    mean_game_seconds: float | None
    deaths: int
    failures: dict[str, int]  # by ending and cause, the commonest first

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        ticks = [result.ticks for result in results if result.success]
        failures = Counter(f"{result.ending}: {result.cause}" for result in results if not result.success)
        return cls(
            episodes=len(results),
            successes=len(ticks),
            success_rate=wilson(len(ticks), len(results)) if results else None,
            mean_ticks=fmean(ticks) if ticks else None,
            mean_game_seconds=fmean(ticks) / TICKS_PER_SECOND if ticks else None,
            deaths=sum(result.ending == "died" for result in results),
            failures=_ranked(failures),
        )


class Report(Frozen):
    suite: str
    seeds: tuple[int, ...]
    conditions: Conditions
    unfinished: int  # episodes in no figure below
    not_applicable: dict[str, str]  # tasks that the world cannot set, and why
    overall: Estimate | None
    overall_groups: tuple[str, ...]
    total: Score
    groups: dict[str, Score]
    tasks: dict[str, Score]
    passes: dict[int, Score]  # by seed, which with --learn is the learning curve
    ticks_by_step: dict[str, int]
    fallbacks: dict[str, int]
    plans: dict[str, int]
    tokens: dict[str, int]
    verdicts: dict[str, int]
    errors: dict[str, int]
    ticks: int
    seconds: float
    peak_memory_mb: float


def summarise(config: EvalConfig, results: Sequence[Result], faults: Sequence[Fault] = ()) -> Report:
    suite = config.suite
    by_group = grouped(results, lambda result: result.group)
    by_task = grouped(results, lambda result: result.task)
    by_seed = grouped(results, lambda result: result.seed)
    groups = {group: Score.of(by_group[group]) for group in suite.groups}
    return Report(
        suite=suite.name,
        seeds=config.seeds,
        conditions=config.conditions,
        unfinished=len(suite.tasks) * len(config.seeds) - len(results),
        not_applicable=suite.not_applicable,
        overall=overall([groups[group].success_rate for group in suite.overall]),
        overall_groups=suite.overall,
        total=Score.of(results),
        groups=groups,
        tasks={task.name: Score.of(by_task[task.name]) for task in suite.tasks},
        passes={seed: Score.of(by_seed[seed]) for seed in config.seeds},
        ticks_by_step=_summed(result.ticks_by_step for result in results),
        fallbacks=_summed(result.fallbacks for result in results),
        plans=_summed(result.plans for result in results),
        tokens=_summed(result.tokens for result in results),
        verdicts=_summed(result.verdicts for result in results),
        errors=_ranked(Counter(fault.error for fault in faults)),
        ticks=sum(result.ticks for result in results),
        seconds=max((result.elapsed for result in results), default=0),
        peak_memory_mb=max((result.peak_memory_mb for result in results), default=0),
    )


def overall(by_group: Sequence[Estimate | None]) -> Estimate | None:
    """Each group weighs the same, however many tasks it has. With one missing there is no such figure."""
    known = [estimate for estimate in by_group if estimate]
    return mean_of(known) if known and len(known) == len(by_group) else None


def _summed(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total = Counter[str]()
    for part in counts:
        total.update(part)
    return _ranked(total)


def _ranked(counts: Counter[str]) -> dict[str, int]:
    """Ties go by name, so that the order in which episodes finished leaves no trace."""
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))
