import io
import logging

from rich.console import Console

from optimus.cli.watch import Watch, watching
from optimus.core.events import FellBack, Planned, Reflected, Started, StepEnded, StepStarted
from optimus.core.experience import Opinion
from optimus.core.goal import Goal, Step

STEPS = tuple(Step("mine", "oak_log", count) for count in range(1, 31))
OPENING = Started(0, "mine [/logs]", Goal("oak_log"), 1200), Planned(0, STEPS)


def test_a_pipe_gets_plain_lines():
    console = Console(file=io.StringIO(), force_terminal=False)
    with watching(console) as watch:
        for event in StepStarted(0, STEPS[0], (0, 0, 0)), FellBack(40, "[/stuck]"), StepEnded(1220, STEPS[0], "no", {}):
            watch(event)
    lines = [" 0:00  mine 1 oak log", " 0:02    fell back: [/stuck]", " 1:01    gave up: no"]
    assert console.file.getvalue().splitlines() == lines


def test_a_verdict_is_shown_in_the_pipe_and_the_panel():
    console = Console(file=io.StringIO(), force_terminal=False)
    watch = Watch(console)
    for event in *OPENING, Reflected(600, "mine oak_log", Opinion("replan", "in_water"), "hf/[/a]/b", ()):
        watch(event)
    console.print(watch)
    assert console.file.getvalue().count("replan, in water (by hf/[/a]/b)") == 2


def test_the_panel_fits_the_terminal_and_keeps_the_current_step_in_view():
    console = Console(file=io.StringIO(), force_interactive=True, width=60, height=20)
    watch = Watch(console)
    for event in *OPENING, *(StepEnded(200, step, None, {"oak_log": 7}) for step in STEPS[:20]):
        watch(event)
    console.print(watch)
    panel = console.file.getvalue()
    assert len(panel.splitlines()) <= 20
    for text in "mine [/logs]", "✓  mine 20 oak log", "mine 21 oak log", "7 oak log", "0:10 of 1:00":
        assert text in panel


def test_notices_of_the_package_go_to_the_console_while_it_is_watched():
    console, log = Console(file=io.StringIO(), force_terminal=False), logging.getLogger("optimus.backbones.hub")
    with watching(console):
        log.warning("Downloading %s.", "[/a]")
    log.warning("Later.")
    assert console.file.getvalue() == "Downloading [/a].\n"
