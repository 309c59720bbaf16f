"""`optimus doctor`"""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optimus.cli.shared import SERVICE_FAILED, AsJson, console, print_json
from optimus.core.errors import InputError

if TYPE_CHECKING:
    from optimus.core.kernel import Array
    from optimus.doctor.finding import Finding

STYLES = {"ok": "green", "absent": "yellow", "failed": "red"}


def doctor(
    world: Annotated[str | None, typer.Option(help="Also try this world: overworld, luanti or minedojo.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the world's report.", show_default="runs/doctor-WORLD")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check what this machine has and lacks, and whether a world works on it."""
    from optimus.core.files import RUNS
    from optimus.doctor.machine import check_machine
    from optimus.doctor.report import summary, try_world, write_report
    from optimus.worlds.catalogue import check_world_name

    if world is not None:
        check_world_name(world)
    elif out:
        raise InputError("--out is for the report on a world, so it needs --world.")
    findings: list[Finding] = []
    pictures: list[Array] = []
    for finding in itertools.chain(check_machine(), try_world(world, pictures) if world else ()):
        findings.append(finding)
        _show(finding, stderr=as_json)
    report = summary(findings, world)
    if world:
        report["report"] = str(write_report(out or RUNS / f"doctor-{world}", report, pictures))
        console(stderr=as_json).print(f"The report to send is {report['report']}", soft_wrap=True)
    if as_json:
        print_json(report)
    if not report["ok"]:
        raise typer.Exit(SERVICE_FAILED)


def _show(finding: Finding, *, stderr: bool) -> None:
    terminal = console(stderr=stderr)
    terminal.print(f"{finding.status:8}", style=STYLES[finding.status], end="")
    terminal.print(f"{finding.check}: {finding.detail}", soft_wrap=True)
    if finding.fix:
        terminal.print(f"{'':8}{finding.fix}", style="dim", soft_wrap=True)
