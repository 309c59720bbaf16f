"""The `optimus` command: thin verbs over the Python API. Each imports what it needs when it runs."""

import sys

import typer

from optimus.cli import calibrate, doctor, evaluate, explore, graph, memory, plan, replay, run, skills, train, view
from optimus.cli.shared import BAD_INPUT, SERVICE_FAILED, complain
from optimus.core.errors import InputError, ServiceError

app = typer.Typer(
    help="A Minecraft agent that plans from a recipe graph and plays from pixels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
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


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="optimus")
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except ServiceError as error:
        complain(error)
        sys.exit(SERVICE_FAILED)
