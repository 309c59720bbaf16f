"""`optimus eval --suite planning` and `--suite reflection`, which score a backbone without playing."""

from functools import partial
from pathlib import Path
from typing import Any

from optimus.cli.shared import console, print_json, print_table

EXAMS = ("planning", "reflection")


def examine(settings: dict[str, Any], out: Path, memory: Path | None, token_cap: int | None, as_json: bool) -> None:
    """`settings` are the fields of a `Paper`."""
    from optimus.core.validation import validated
    from optimus.evaluation.exams.paper import Paper
    from optimus.evaluation.exams.sitting import sit

    say = partial(console(stderr=True).print, soft_wrap=True)
    report = sit(validated(Paper, settings), out, memory, token_cap, say)
    if as_json:
        print_json(report.model_dump(mode="json"))
        return
    rates = {**report.groups, **report.rates}
    rows = [(name, f"{rate.count}/{rate.of}", rate.share.as_percent()) for name, rate in rates.items()]
    print_table(str(report.paper), ("", "Count", "% (95%)"), [*rows, (report.measure, "", report.score.as_percent())])
    print(f"\n{report.prompt_tokens:,} tokens read and {report.reply_tokens:,} written, in {report.seconds:,.0f} s.")
