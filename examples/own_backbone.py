"""Your own backbone: anything with a `name` and an `answer`.

python examples/own_backbone.py
"""

import gymnasium

import optimus
from optimus.backbones.backbone import Reply, Request
from optimus.core.events import Event, PlanChecked


class Novice:
    """Forgets the planks until it is told. Put a call to your model in place of these replies."""

    name = "novice"

    def answer(self, request: Request) -> Reply:
        # Each message has `text()` and `frames`, and `request.form` lists the words that a good reply may use.
        if request.form and "answer" in request.form.columns:  # a verdict on the step under way
            return Reply("continue")
        if len(request.messages) == 1:
            return Reply("mine 1 oak_log\ncraft 4 stick")
        return Reply("mine 1 oak_log\ncraft 4 oak_planks\ncraft 4 stick")


def show_checks(event: Event) -> None:
    if isinstance(event, PlanChecked):
        print(f"The plan is {event.standing}.", *event.faults)


agent = optimus.Agent(backbone=Novice(), repair=False)
with gymnasium.make("optimus/Overworld-v0") as env:
    episode = agent.run("a stick", env, seed=7, max_ticks=3_600, listeners=[show_checks])
print(f"{episode.ending} in {episode.ticks} ticks")
