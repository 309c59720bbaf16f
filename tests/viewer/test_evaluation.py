import json
import shlex
import shutil

import pytest
from playwright.sync_api import expect

from optimus.cli import main
from optimus.core.events import Consulted
from optimus.evaluation.directory import EvalDirectory
from optimus.evaluation.exams.folder import ExamFolder
from optimus.evaluation.exams.paper import Answer, Paper


def test_figures_stories_and_a_command_that_works(visit, old, monkeypatch, tmp_path):
    directory = EvalDirectory(old / "eval")
    page = visit(directory.path)
    expect(page.locator("#groups tbody").last).to_contain_text(directory.report().total.success_rate.as_percent())
    expect(page.locator(".elsewhere")).to_contain_text("A different world")
    expect(page.locator("#groups")).not_to_contain_text("Optimus-1")

    page.locator("#episodes [type=search]").fill("wooden AXE")
    expect(page.locator(".entry:visible .command")).to_contain_text(["wooden_axe"])
    page.locator("#tasks tr", has_text="bowl").locator(".square").click()
    episode = page.locator(".entry[open]")
    expect(episode.locator(".step").last).to_be_visible()
    expect(episode.locator(".step").last).to_contain_text("bowl")

    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="0"):
        main([*shlex.split(episode.locator("code").text_content())[1:], "--size=32x32"])
    assert (tmp_path / "replay.mp4").exists()


def test_side_by_side_with_losses_gaps_and_hostile_names(visit, old, hostile):
    worse = shutil.copytree(old / "eval", old / "worse")
    rows = [json.loads(line) for line in (worse / "episodes.jsonl").read_text().splitlines()][:-1]
    config = json.loads((worse / "config.json").read_text())
    next(task for task in config["suite"]["tasks"] if task["name"] == rows[0]["task"])["name"] = hostile
    rows[0]["task"] = hostile
    rows[1] |= {"success": False, "ending": "died", "cause": hostile}
    (worse / "tapes" / f"{rows[2]['world_seed']}.json.xz").write_bytes(b"torn")
    (worse / "config.json").write_text(json.dumps(config))
    (worse / "episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    page = visit(old / "eval", worse)
    expect(page.locator(".caveat")).to_contain_text(["lack 1 of 10 episodes", "story is missing for 1"])
    expect(page.locator("#groups tbody").last).to_contain_text("8/9")
    expect(page.locator(".comparison tbody").last).to_contain_text("8 → 7")
    expect(page.locator("#failures")).to_contain_text(f"died: {hostile}")
    assert any(f"--task={hostile}" in shlex.split(text) for text in page.locator(".command code").all_text_contents())
    page.get_by_label("Lost only").check()
    expect(page.locator(".entry:visible")).to_have_count(1)


def test_a_real_game_is_not_called_embedded_and_offers_no_replay(view, old):
    config = json.loads((path := old / "eval" / "config.json").read_text())
    config["conditions"]["world"] = "luanti"
    path.write_text(json.dumps(config))
    assert view(old / "eval")[0] == 0
    page = (old / "eval" / "view.html").read_text()
    assert ("in luanti" in page, "the embedded world" in page, "optimus replay" in page) == (True, False, False)


def test_exams_of_two_backbones(visit, tmp_path, hostile):
    for name, correct in {"good": True, "bad": False}.items():
        folder, paper = ExamFolder(tmp_path / name), Paper(suite="planning", backbone=f"openai/{name}")
        with folder.claimed(paper.model_dump(mode="json")):
            answer = Answer(correct=correct, said=hostile, question="stick/0", group="wood", checks={"legal": correct})
            folder.add(answer, [Consulted(0, "plan", "How?", 0, hostile, 1, 1, False)])
    page = visit(tmp_path / "good", tmp_path / "bad")
    expect(page.locator(".card")).to_contain_text(["openai/good", "openai/bad"])
    expect(page.locator("#groups tbody tr")).to_contain_text(["1/1", "0/1"])
    assert page.locator(".reply").all_text_contents() == [hostile] * 2
