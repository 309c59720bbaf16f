import json
import shutil
from dataclasses import dataclass, field
from unittest.mock import patch

import numpy as np
import pytest
from playwright.sync_api import Error, expect

from optimus.agent import Agent
from optimus.core.events import Reflected
from optimus.evaluation.replay import Replay
from optimus.memory.memory import Memory
from optimus.memory.places import STARTER
from optimus.recording.config import RunConfig
from optimus.recording.directory import RunDirectory
from optimus.recording.video import filming
from optimus.reflector.model import ModelJudge
from optimus.reflector.reflector import Reflector
from optimus.viewer.trace import Trace

LOADED = "pictures => pictures.length > 0 && pictures.every(picture => picture.naturalWidth > 0)"


@dataclass(frozen=True)
class KeepingJudge(ModelJudge):
    clips: list = field(default_factory=list)

    def judge(self, clip, *rest):
        self.clips.append(clip)
        return super().judge(clip, *rest)


@pytest.fixture(scope="module")
def judge(scripted, hostile):
    with Memory.starter() as memory:
        yield KeepingJudge(scripted(f"continue {hostile}\ud800"), memory)


@pytest.fixture(scope="module")
def recorded(judge, hostile, tmp_path_factory):
    """A search for trees, filmed, with verdicts ten times as often as usual."""
    config = RunConfig(task=hostile, seed=3, biome="desert", max_ticks=360, memory=STARTER)
    directory = RunDirectory(tmp_path_factory.mktemp("recorded"))
    agent = Agent(memory=judge.memory, reflector=Reflector(judge.memory, judge))
    with (
        patch("optimus.reflector.reflector.PERIOD", 60),
        config.make_env((90, 160)) as env,
        directory.log(config) as log,
        filming(env, directory.video) as film,
    ):
        agent.run("4 logs", film.env, 3, max_ticks=config.max_ticks, options=config.options, listeners=[log, film])
    return directory


@pytest.fixture
def run(recorded, tmp_path):
    return shutil.copytree(recorded.path, tmp_path / "run")


def reconfigure(run, **settings):
    path = run / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def test_the_replay_finds_the_very_frames_that_were_judged(recorded, judge):
    trace = Trace((replay := Replay.of_run(recorded)).tape)
    trace.replay(replay)
    clips = trace.clips
    assert len(clips) == len(judge.clips) > 1
    for found, judged in zip(clips, judge.clips, strict=True):
        assert np.array_equal(found.frames, judged.frames)


def test_a_run_with_video_verdicts_and_a_hostile_model(visit, recorded, hostile):
    page = visit(recorded.path)
    verdict = next(event for event in recorded.events() if isinstance(event, Reflected))
    assert page.locator("h1").text_content() == hostile
    assert page.locator(".reply").first.text_content().startswith(f"continue {hostile}")
    assert not page.locator(".caveat").count()

    expect(page.locator("video")).to_have_js_property("readyState", 4)
    page.locator("#story .verdict button").first.click()
    assert page.locator("video").evaluate("video => video.currentTime") == pytest.approx(verdict.tick / 60, abs=0.01)
    expect(page.locator("#time")).to_have_value(str(verdict.tick))
    page.locator("#play").click()
    expect(page.locator("#time")).not_to_have_value(str(verdict.tick))

    page.locator("#story .verdict a").first.click()
    assert page.locator("#verdict-1 [data-case]").count() == len(verdict.matches) > 0
    assert page.locator("#verdict-1 img").evaluate_all(LOADED)


def test_a_click_moves_the_inventory_the_map_and_perception(visit, old):
    page = visit(old / "run")
    expect(page.locator("#inventory")).to_have_text("Empty")
    expect(page.locator("#place")).to_have_text("x 1, z -17, height 68")
    expect(page.locator("#key")).to_contain_text("grass block")
    assert page.locator("#sight img, #still").evaluate_all(LOADED)
    first_sight = page.locator("#kinds").get_attribute("src")

    page.locator("#story .step", has_text="craft 1 stone pickaxe").click()
    expect(page.locator("#story .current")).to_contain_text("craft 1 stone pickaxe")
    expect(page.locator("#inventory")).to_contain_text("3 cobblestone")
    expect(page.locator("#place")).to_have_text("x -8, z -2, height 63")
    assert page.locator("#kinds").get_attribute("src") != first_sight

    page.locator("#map circle").click(force=True)
    expect(page.locator("#inventory")).to_have_text("Empty")
    page.locator("#play").click()
    expect(page.locator("#clock")).not_to_contain_text("0:00 /")

    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380

    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")
    page.faults.clear()


def test_a_moved_memory_and_a_damaged_video_are_named(visit, view, run, tmp_path):
    reconfigure(run, memory=str(tmp_path / "gone"))
    (run / "video.mp4").write_bytes(b"not a film")
    page = visit(run)
    expect(page.locator(".caveat")).to_contain_text(["retrieved cases cannot be shown", "video is damaged"])
    expect(page.locator("#still")).to_be_visible()
    expect(page.locator("#verdict-1 .gone").first).to_be_visible()
    assert view(run, "--memory", STARTER)[1]["caveats"] == []
    assert view(run, "--memory", tmp_path / "gone")[0] == 2


def test_a_run_that_no_longer_replays_keeps_its_log(visit, old):
    reconfigure(old / "run", seed=12)
    page = visit(old / "run")
    expect(page.locator(".caveat")).to_contain_text("The replay left the record")
    assert not page.locator("#map, #sight").count()
    page.locator("#story .ending").click()
    expect(page.locator("#inventory")).to_contain_text("1 stone pickaxe")


def test_a_killed_run_with_a_thinned_memory(view, run, tmp_path):
    events = run / "events.jsonl"
    events.write_text("".join(events.read_text().splitlines(keepends=True)[:-2]))
    (tmp_path / "thinned").mkdir()
    code, report, _ = view(run, "--memory", tmp_path / "thinned")
    assert code == 0
    killed, thinned = report["caveats"]
    assert "no ending" in killed
    assert "has been thinned" in thinned
