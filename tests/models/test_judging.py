from types import SimpleNamespace

import pytest

from optimus.backbones.backbone import Reply
from optimus.core.events import FellBack
from optimus.core.experience import Case, Clip, Match, Opinion, Signs
from optimus.memory.memory import Memory
from optimus.reflector.model import ModelJudge


def test_the_model_sees_the_clip_and_the_nearest_case_of_each_verdict(scripted, plain):
    opinions = [Opinion("replan", "trapped"), Opinion("continue"), Opinion("replan", "wrong_depth")]
    cases = [Case(Clip((plain(id, 0, 0),), f"mine ore_{id}"), each, True) for id, each in enumerate(opinions)]
    matches = [Match(id, each, distance=id) for id, each in enumerate(opinions)]
    clip = Clip(tuple(plain(0, green, 0) for green in range(16)), "mine oak_log", Signs(wet=0.9), inventory={"dirt": 2})
    backbone = scripted("replan in_water")

    opinion = ModelJudge(backbone, SimpleNamespace(case=cases.__getitem__)).judge(clip, matches, 0, [].append)

    (message,) = backbone.requests[0].messages
    gallery, film = message.frames
    assert opinion == Opinion("replan", "in_water")
    assert gallery[::160, 0, 0].tolist() == [0, 1]
    assert film[::160, ::256, 1].tolist() == [[0, 5], [10, 15]]
    assert all(words in message.text() for words in ("ore_0", "ore_1", "swimming 90%", "2 dirt"))
    assert "ore_2" not in message.text()


@pytest.mark.parametrize("reply", ["%%%", Reply("complete", flaw="cut off"), Reply("No.", flaw="refused")])
def test_a_useless_reply_means_continue_and_is_logged(scripted, plain, reply):
    judge, events = ModelJudge(scripted(reply), Memory.empty()), []
    assert judge.judge(Clip((plain(0, 0, 0),), "mine oak_log"), [], 5, events.append) == Opinion("continue")
    assert isinstance(events[-1], FellBack)
