"""Two evaluations side by side, paired by episode: the same task and seed, and so the same world."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Self

from optimus.core.errors import InputError
from optimus.core.validation import Frozen
from optimus.evaluation.config import Conditions
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.grouping import grouped
from optimus.evaluation.records import Result
from optimus.evaluation.report import overall
from optimus.evaluation.statistics import Estimate, paired_difference, sign_test

type Pair = tuple[Result, Result]


class Contrast(Frozen):
    pairs: int
    successes: tuple[int, int]
    only_first: int
    only_second: int
    gain: Estimate  # in the rate of success, from the first to the second
    p_value: float
    mean_ticks: tuple[float, float] | None  # over the episodes that both won
    ticks_p_value: float

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        table = Counter((first.success, second.success) for first, second in pairs)
        both, only_first, only_second = table[True, True], table[True, False], table[False, True]
        ticks = [(first.ticks, second.ticks) for first, second in pairs if first.success and second.success]
        return cls(
            pairs=len(pairs),
            successes=(both + only_first, both + only_second),
            only_first=only_first,
            only_second=only_second,
            gain=paired_difference(both, only_first, only_second, table[False, False]),
            p_value=sign_test(only_first, only_second),
            mean_ticks=(fmean(a for a, _ in ticks), fmean(b for _, b in ticks)) if ticks else None,
            ticks_p_value=sign_test(sum(b < a for a, b in ticks), sum(b > a for a, b in ticks)),
        )


class Comparison(Frozen):
    conditions: tuple[Conditions, Conditions]
    differences: list[str]
    unpaired: tuple[int, int]  # episodes that only one side has, which are left out
    overall_gain: Estimate | None
    total: Contrast
    groups: dict[str, Contrast]
    tasks: dict[str, Contrast]


def compare(first: EvalDirectory, second: EvalDirectory) -> Comparison:
    config, other = first.config(), second.config()
    goals = {task.name: task.goal for task in other.suite.tasks}
    for task in config.suite.tasks:
        if goals.get(task.name, task.goal) != task.goal:
            raise InputError(f"{task.name} means {task.goal!r} in {first.path} but {goals[task.name]!r} in the other.")

    ours, theirs = ({result.key: result for result in directory.results()} for directory in (first, second))
    pairs = [(ours[key], theirs[key]) for trial in config.trials() if (key := trial.key) in ours and key in theirs]
    if not pairs:
        raise InputError(f"{first.path} and {second.path} have no finished episode with the same task and seed.")

    groups = _contrasts(pairs, by="group")
    hard = config.suite.overall if config.suite.overall == other.suite.overall else ()
    return Comparison(
        conditions=(config.conditions, other.conditions),
        differences=config.differences(other),
        unpaired=(len(ours) - len(pairs), len(theirs) - len(pairs)),
        overall_gain=overall([groups[group].gain if group in groups else None for group in hard]),
        total=Contrast.of(pairs),
        groups=groups,
        tasks=_contrasts(pairs, by="task"),
    )


def _contrasts(pairs: Sequence[Pair], by: str) -> dict[str, Contrast]:
    return {name: Contrast.of(members) for name, members in grouped(pairs, lambda pair: getattr(pair[0], by)).items()}
