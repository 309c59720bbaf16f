"""The `optimus` command: thin verbs over the Python API. Each imports what it needs when it runs."""

import atexit
import os
import sys
from contextlib import suppress

import typer

from optimus.cli import calibrate, doctor, evaluate, explore, graph, memory, plan, replay, run, skills, train, view
from optimus.cli.shared import BAD_INPUT, SERVICE_FAILED, complain
from optimus.core.collector import sweep_seldom
from optimus.core.errors import InputError, ServiceError

app = typer.Typer(
    help="A Minecraft agent that plans from a recipe graph and plays from pixels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # help in boxes takes a third longer
)
app.command()(run.run)
app.command()(plan.plan)
app.command("eval")(evaluate.evaluate)
app.command()(evaluate.report)
app.command()(evaluate.compare)
app.command()(explore.explore)
app.command()(replay.replay)
app.command()(view.view)
app.command()(train.train)
app.command()(calibrate.calibrate)
app.command()(doctor.doctor)
app.add_typer(graph.app, name="graph")
app.add_typer(memory.app, name="memory")
app.add_typer(skills.app, name="skills")

for group in app, graph.app, memory.app, skills.app:
    # Without this default, typer imports pydantic only to find that --help was not given.
    group.info.context_settings = {"default_map": {"help": False}, "max_content_width": 120}
    for command in group.registered_commands:
        command.short_help = command.callback.__doc__  # wrapped, where typer would cut it short


def program() -> None:
    """`main`, in a process of its own. That ends without taking torch apart, which would take over a second."""
    statuses: list[int] = []
    atexit.register(lambda: os._exit(statuses[0]) if statuses else None)  # the first in is the last to be called
    sweep_seldom()
    try:
        main()
    except SystemExit as stop:
        if isinstance(stop.code, int):
            statuses.append(stop.code)
        raise


def main(arguments: list[str] | None = None) -> None:
    try:
        _run(arguments)
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except ServiceError as error:
        complain(error)
        sys.exit(SERVICE_FAILED)
    except BrokenPipeError:
        sys.exit(1)  # as typer and rich do, when it is they who find the reader gone
    except OSError as error:
        reason = error.strerror or str(error) or type(error).__name__
        complain(ServiceError(f"{error.filename}: {reason}" if error.filename else reason))
        sys.exit(SERVICE_FAILED)


def _run(arguments: list[str] | None) -> None:
    try:
        app(arguments, prog_name="optimus")
    finally:
        try:
            print(end="", flush=True)
        except OSError:
            with suppress(OSError):
                sys.stdout.close()  # or Python would try again on its way out, and print a traceback
            raise
