import pytest

from optimus.core.contract import items_in
from optimus.core.events import Acted, Episode, FellBack, Planned, Started, StepEnded, StepStarted
from optimus.core.goal import Goal, Step
from optimus.recording.config import RunConfig

STEP = Step("mine", "dirt", 2, source="dirt", inputs={"stick": 1}, alternatives=("sand",))
ACTIONS = [
    {"camera": [90, 33.3], "ticks": 7},
    *[{"attack": 1, "ticks": 20}] * 3,
    {"ticks": 20},
    {"camera": [-60.1, 0]},
    {"forward": 1, "jump": 1, "ticks": 12},
]


@pytest.fixture
def config():
    return RunConfig(task="mine 2 dirt", seed=3, biome="plains")


@pytest.fixture
def play(config):
    """Plays 100 scripted ticks in the real world, telling the listeners as the agent would. Returns the events."""

    def run(env, *listeners):
        events = []

        def emit(event):
            events.append(event)
            for listener in listeners:
                listener(event)

        observation, _ = env.reset(seed=config.seed, options=config.options)
        emit(Started(0, config.task, Goal("dirt", 2), config.max_ticks))
        emit(Planned(0, (STEP,)))
        emit(StepStarted(0, STEP, tuple(observation["location_stats"]["pos"])))
        for action in ACTIONS:
            observation, *_, info = env.step(action)
            emit(Acted(info["ticks"], action, observation))
        emit(FellBack(info["ticks"], "a [bold]detour"))
        emit(StepEnded(info["ticks"], STEP, None, items_in(observation)))
        emit(Episode(info["ticks"], "dirt", True, "achieved", None, 0.5, items_in(observation)))
        return events

    return run
