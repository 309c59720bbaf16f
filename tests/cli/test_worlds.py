"""The same commands in the real games."""

import av
import gymnasium
import pytest

from optimus import Agent
from optimus.controller.network import load_network, save_network
from optimus.controller.weights import EMBEDDED, calibrated_weights
from optimus.core.errors import InputError
from optimus.training.legend import load_legend
from tests.stand_in.bridge import StandIn

QUICK = "--no-learn", "--without", "reflection", "--json"


@pytest.fixture
def stand_in(minedojo_installed, monkeypatch, tmp_path):
    monkeypatch.setitem(gymnasium.spec("optimus/MineDojo-v0").kwargs, "bridge", StandIn)
    monkeypatch.setenv("OPTIMUS_WEIGHTS", str(tmp_path / "weights"))


@pytest.fixture
def renamed_weights(stand_in):
    """The embedded world's under the names of 1.11.2, which is where a calibration starts."""
    legend = load_legend("1.11.2")
    save_network(load_network(EMBEDDED)[0].knowing(legend.kinds, legend.like), calibrated_weights("minedojo"), {})


def test_luanti_is_played_from_pixels_and_filmed(optimus, luanti_installed, tmp_path):
    run = optimus("run", "wooden pickaxe", "--world", "luanti", "--seed", 1, "--out", tmp_path, *QUICK)
    assert (run.code, run.json["item"], run.json["inventory"]["pick_wood"]) == (0, "pick_wood", 1)
    with av.open(tmp_path / "video.mp4") as video:
        assert next(video.decode()).height == 360
    replay = optimus("replay", tmp_path)
    assert (replay.code, "played in luanti" in replay.err) == (2, True)
    assert optimus("view", tmp_path, "--no-open", "--json").json["caveats"] == []
    assert all(part in (tmp_path / "view.html").read_text() for part in ('id="map"', "dry_dirt_with_dry_grass"))


def test_an_agent_for_other_rules_says_how_to_make_the_right_one(stand_in):
    with gymnasium.make("optimus/MineDojo-v0") as env, pytest.raises(InputError, match=r"Agent\('1.11.2'\)"):
        Agent().run("stick", env, seed=1)


def test_minedojo_is_refused_until_it_is_calibrated(optimus, stand_in, tmp_path):
    command = "run", "log", "--world", "minedojo", "--max-ticks", 9, "--no-video", "--out", tmp_path / "run", *QUICK
    for refused in optimus(*command), optimus("eval", "--world", "minedojo", "--out", tmp_path / "eval"):
        assert (refused.code, "optimus calibrate --world minedojo" in refused.err) == (2, True)
    calibrated = optimus("calibrate", "--world", "minedojo", "--frames", 8, "--steps", 1, "--json")
    assert calibrated.json["weights"] == str(calibrated_weights("minedojo"))
    assert optimus(*command).json["ticks"] == 9


@pytest.mark.parametrize("task", ["harvest_1_dirt", "techtree_from_wood_to_stone_shovel"])
def test_minedojos_own_tasks_end_on_its_own_verdict(optimus, renamed_weights, tmp_path, task):
    run = optimus("run", task, "--world", "minedojo", "--seed", 1, "--no-video", "--out", tmp_path / "run", *QUICK)
    assert run.json["success"]
    assert ('"action": "use"' in (tmp_path / "run/events.jsonl").read_text()) == task.startswith("techtree")


def test_an_evaluation_names_its_world_and_what_does_not_apply(optimus, renamed_weights, tmp_path):
    (suite := tmp_path / "suite.toml").write_text(
        'written_for = "overworld"\n[groups.a]\nmax_ticks = 60\ninventory = { oak_log = 1 }\ntasks = ["stick", "chain"]'
    )
    agent = "--agent", "tests.stand_in.agent:Agent", "--without", "reflection", "--workers", 1
    report = optimus("eval", "--world", "minedojo", "--suite", suite, "--out", tmp_path / "out", *agent, "--json").json
    assert (report["conditions"]["world"], report["total"]["successes"], report["unfinished"]) == ("minedojo", 1, 0)
    assert list(report["not_applicable"]) == ["chain"]
    assert "Minecraft 1.11.2 has no chain" in optimus("report", tmp_path / "out").out
