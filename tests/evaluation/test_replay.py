from dataclasses import replace

import av
import pytest

from optimus.core.errors import InputError
from optimus.evaluation.config import Conditions, EvalConfig
from optimus.evaluation.records import Tape
from optimus.evaluation.replay import DivergedError, Replay
from optimus.evaluation.runner import evaluate
from optimus.evaluation.suite import Suite, Task


def test_every_ending_replays(reference):
    for result in reference.results():
        episode = Replay.of_episode(reference, *result.key).verify()
        assert (episode.ticks, episode.ending, episode.inventory) == (result.ticks, result.ending, result.inventory)


def test_planted_ore_is_planted_again_on_film(config, directory, worker, stage, tmp_path):
    start = {"position": [0.5, 43, 0.5], "inventory": {"diamond_pickaxe": 1}}
    suite = Suite(name="down", tasks=[Task(name="ore", group="a", goal="3 iron ore", max_ticks=300, start=start)])
    conditions = Conditions(assist="ore", agent=config.conditions.agent)
    evaluate(EvalConfig(suite=suite, seeds=(0, 1, 2), conditions=conditions), directory, worker)
    winners = [result for result in directory.results() if result.success]
    replay = Replay.of_episode(directory, *winners[0].key)

    assert replay.film(tmp_path / "ore.mp4", size=(90, 160), speed=4).success
    with av.open(tmp_path / "ore.mp4") as video:
        stream = video.streams.video[0]
        assert (stream.codec_context.height, stream.codec_context.width) == (90, 160)
        assert stream.frames == winners[0].ticks // 4 + 40
    with pytest.raises(DivergedError):
        replace(replay, make_env=Conditions().make_env).verify()


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda actions: actions[:-1], "tick"),
        (lambda actions: [*actions, {}], "number of actions left"),
        (lambda actions: [action | {"attack": 0} for action in actions], "inventory"),
    ],
)
def test_a_replay_that_goes_another_way_replaces_no_video(reference, tmp_path, tamper, message):
    replay, path = Replay.of_episode(reference, "stick", 0), tmp_path / "old.mp4"
    path.write_text("old")
    with pytest.raises(DivergedError, match=f"the {message} is"):
        replace(replay, tape=Tape(tamper(replay.tape.actions), replay.tape.events)).film(path, (16, 16), speed=20)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_another_world_is_noticed_at_once(reference):
    with pytest.raises(DivergedError, match="tick 0: the position is"):
        replace(Replay.of_episode(reference, "dirt", 0), seed=0).verify()


def test_a_recording_with_no_end_cannot_be_verified(reference):
    replay = Replay.of_episode(reference, "dirt", 0)
    with pytest.raises(InputError, match="no outcome"):
        replace(replay, tape=Tape(replay.tape.actions, replay.tape.events[:-1])).verify()
