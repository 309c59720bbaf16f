"""`optimus eval --suite planning` and `--suite reflection`, which score a backbone without playing."""

from collections.abc import Sequence
from pathlib import Path

from optimus.cli.shared import console, print_json, print_table

EXAMS = ("planning", "reflection")


def examine(
    suite: str,
    out: Path,
    *,
    backbone: str | None = None,
    memory: Path | None = None,
    without: Sequence[str] = (),
    repair: bool = True,
    groups: Sequence[str] = (),
    tasks: Sequence[str] = (),
    seeds: Sequence[int] = (0,),
    limit: int | None = None,
    as_json: bool = False,
) -> None:
    """Sits one of `EXAMS` and prints the figures. `memory` defaults to the starter. `limit` is for each group."""
    from optimus.core.validation import validated
    from optimus.evaluation.exams.paper import Paper
    from optimus.evaluation.exams.sitting import sit

    subset = {"groups": groups, "tasks": tasks, "seeds": seeds, "limit": limit}
    paper = validated(Paper, {"suite": suite, "backbone": backbone, "without": without, "repair": repair, **subset})
    report = sit(paper, out, memory, lambda line: console(stderr=True).print(line, soft_wrap=True))
    if as_json:
        print_json(report.model_dump(mode="json"))
        return
    rates = {**report.groups, **report.rates}
    rows = [(name, f"{rate.count}/{rate.of}", rate.share.as_percent()) for name, rate in rates.items()]
    print_table(str(report.paper), ("", "Count", "% (95%)"), [*rows, (report.measure, "", report.score.as_percent())])
    print(f"\n{report.prompt_tokens:,} tokens read and {report.reply_tokens:,} written, in {report.seconds:,.0f} s.")
