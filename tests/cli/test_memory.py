import json

import cv2
import numpy as np
import pytest

from optimus.core.experience import Case, Clip, Evidence, Lesson, Opinion
from optimus.memory.memory import Memory

COLOURS = {"green": (30, 160, 30), "blue": (30, 60, 220)}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    clips = (Clip((np.full((20, 32, 3), rgb, np.uint8),), f"mine [/{name}]") for name, rgb in COLOURS.items())
    cases = tuple(Case(clip, Opinion("replan", "trapped"), False) for clip in clips)
    with Memory.open(path := tmp_path_factory.mktemp("source")) as memory:
        memory.learn(Lesson("1.16.5", cases, evidence=(Evidence("mine", "dirt", 1),)))
    return path


def test_a_memory_goes_through_an_export_unchanged(optimus, source, tmp_path):
    stats, file, target = optimus("memory", "stats", "--memory", source, "--json").json, tmp_path / "a", tmp_path / "b"
    assert (stats["clips"], stats["plans"], stats["skills"]) == (2, 0, 0)
    export = "memory", "export", file, "--memory", source
    assert [optimus(*export).code, optimus(*export).code, optimus(*export, "--force").code] == [0, 2, 0]
    for added in (2, 0):
        report = optimus("memory", "import", file, "--memory", target, "--json").json
        assert (report["added"]["clips"], report["name"]) == (added, stats["name"])
    assert "mine [/blue]" in optimus("memory", "configure", "--max-mb", 5, "--memory", target).out
    assert optimus("memory", "stats", "--memory", target, "--json").json["max_mb"] == 5


def test_search(optimus, source, tmp_path):
    (match,) = optimus("memory", "search", "plain", "blue", "--count", 1, "--memory", source, "--json").json["matches"]
    assert (match["sub_goal"], match["predicament"]) == ("mine [/blue]", "trapped")
    cv2.imwrite(str(picture := tmp_path / "a.png"), np.full((900, 700, 3), COLOURS["green"], np.uint8))
    assert "mine [/green]" in optimus("memory", "search", "--image", picture, "--count", 1, "--memory", source).out


def test_importing_the_authors_folder_says_what_was_salvaged(optimus, tmp_path):
    episode = {"planning": [{"task": "chop trees", "goal": ["logs", 1]}], "status": "success", "steps": 70}
    (folder := tmp_path / "theirs/plan/success").mkdir(parents=True)
    (folder / "[b]Chop.json").write_text(json.dumps({"plan": [episode] * 2})[:-4])
    outcome = optimus("memory", "import", tmp_path / "theirs", "--memory", tmp_path / "ours", "--json")
    (file,) = outcome.json["files"]
    assert (outcome.json["plans"], file["skipped"]) == (1, ["episode 2: the file ends within it"])
    assert "plan/success/[b]Chop.json (truncated): 1 plans" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stats", "--memory", "nowhere"], "no memory in nowhere"),
        (["search"], "either a text or --image"),
        (["search", "--image", "nothing.png"], "Cannot read nothing.png"),
        (["search", "--image", __file__], "not a readable image"),
        (["export", "missing/a.sqlite"], "Cannot write"),
        (["export", "a.sqlite", "--quality", "0"], "from 1 to 100"),
        (["import", "nowhere", "--memory", "new"], "no memory in nowhere"),
        (["import", __file__, "--memory", "new"], "not a database"),
        (["configure", "--memory", __file__], "is a file"),
        (["configure", "--clip-model", "[/best]", "--memory", "new"], "'[/best]' is not"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(optimus, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    outcome = optimus("memory", *arguments)
    assert (outcome.code, outcome.out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in outcome.err
