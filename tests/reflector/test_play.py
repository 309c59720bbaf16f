"""Reflection in real episodes."""

import gymnasium
import pytest

import optimus
from optimus.core.events import Reflected, StepEnded
from optimus.core.experience import Opinion
from optimus.memory.memory import Memory
from optimus.reflector.reflector import PERIOD, Reflector

AT_SEA = {"biome": "sea", "expanse": 96}
IN_THE_DESERT = {"biome": "desert", "expanse": 96}


def play(agent, task, options, max_ticks):
    events = []
    with gymnasium.make("optimus/Overworld-v0") as env:
        episode = agent.run(task, env, 3000, max_ticks=max_ticks, options=options, listeners=[events.append])
    return episode, events


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.parametrize(("start", "predicament"), [(AT_SEA, "in_water"), (IN_THE_DESERT, "wrong_place")])
@pytest.mark.parametrize("memory", [Memory.starter, Memory.empty])
def test_it_names_the_predicament_and_gets_out_of_it(memory, start, predicament):
    episode, events = play(optimus.Agent(memory=memory()), "a log", start, 12_000)
    objection = next(event for event in only(Reflected, events) if event.opinion.verdict != "continue")
    assert objection.opinion == Opinion("replan", predicament)
    assert bool(objection.matches) == (memory == Memory.starter)
    assert only(StepEnded, events)[0].failure == f"reflection: {predicament}"
    assert episode.success


def test_without_reflection_nothing_ends_a_step():
    _, events = play(optimus.Agent(without=["reflection"]), "a log", AT_SEA, 2 * PERIOD)
    assert not only(Reflected, events)
    assert [event.failure for event in only(StepEnded, events)] == ["out_of_time"]


def test_a_failure_is_remembered_and_then_recognised_sooner(tmp_path):
    def first_objection(agent):
        _, events = play(agent, "a log", AT_SEA, 2 * PERIOD)
        return next(event.tick for event in only(Reflected, events) if event.opinion.verdict == "replan")

    with Memory.open(tmp_path) as memory:
        naive = first_objection(optimus.Agent(memory=Memory.empty()))
        play(optimus.Agent(memory=memory, without=["reflection"]), "a log", AT_SEA | {"expanse": 160}, 1400)
        assert {case.opinion for case in memory.cases()} == {Opinion("replan", "in_water")}
        assert first_objection(optimus.Agent(memory=memory)) < naive


def test_a_judge_that_says_complete_cannot_win_the_task():
    class Hasty:
        name = "hasty"

        def judge(self, clip, matches, tick, emit):
            return Opinion("complete")

    episode, events = play(optimus.Agent(reflector=Reflector(Memory.empty(), Hasty())), "a log", AT_SEA, PERIOD)
    assert only(StepEnded, events)[0].failure == "reflection: complete"
    assert not episode.success
