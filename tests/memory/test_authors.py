"""On folders made up in the layout of Optimus-1's."""

import json

import cv2
import pytest

from optimus.core.experience import Opinion
from optimus.core.goal import Goal
from optimus.memory.authors import AuthorsFolder
from optimus.memory.memory import Memory
from optimus.planner.task import parse_task

STEPS = [("chop trees", "logs", 3), ("equip wooden axe", "wooden_axe", 1), ("craft stone sword", "stone sword", 1)]
PLANNING = [{"task": task, "goal": goal} for task, *goal in STEPS]
EPISODE = {"id": "é],}", "environment": "forest", "planning": PLANNING, "status": "success", "steps": 1234}


@pytest.fixture
def root(tmp_path):
    for folder in ("plan/success", "plan/failed", "reflection/img", "replan"):
        (tmp_path / "theirs/v1" / folder).mkdir(parents=True)
    return tmp_path / "theirs/v1"


@pytest.fixture
def teach(root, game):
    folder = AuthorsFolder(root.parent, lambda words: parse_task(words, game))
    return lambda memory: {salvage.file: salvage for salvage in folder.teach(memory)}


def test_plans_and_pairs_arrive_in_our_words_and_only_once(root, teach, memory, views):
    (root / "plan/success/Craft_a_stone_sword.json").write_text(
        json.dumps({"plan": [EPISODE, {"steps": 3}]}), "utf-8-sig"
    )
    for age, frame in zip(("old", "new"), views["sea"], strict=False):
        cv2.imwrite(str(root / f"reflection/img/chop trees_{age}.jpg"), cv2.resize(frame, (640, 360))[..., ::-1])
    pairs = {"ocean": {"done": [], "replan": [["chop trees_old.jpg", "chop trees_new.jpg"], ["chop trees_old.jpg"]]}}
    (root / "reflection/chop_trees.json").write_text(json.dumps(pairs)[:-5])

    plans, cases = teach(memory).values()
    assert (plans.truncated, plans.plans, len(plans.skipped)) == (False, 1, 1)
    assert (cases.truncated, cases.clips) == (True, 1)
    assert cases.skipped == ["ocean, replan, pair 2: it does not name two images"]
    plan, (case,) = memory.similar_plan("a sword", Goal("stone_sword")), memory.cases()
    assert (plan.task, plan.goal.item, plan.ticks) == ("Craft a stone sword", "stone_sword", 1234)
    assert list(map(str, plan.steps)) == ["mine 3 oak_log", "craft 1 stone_sword"]
    assert (case.clip.sub_goal, case.clip.surroundings, case.opinion) == ("mine oak_log", "ocean", Opinion("replan"))
    before = memory.stats()
    teach(memory)
    assert memory.stats() == before


def test_wherever_a_file_is_cut_exactly_the_whole_episodes_are_taken(root, teach):
    episode, opening = json.dumps(EPISODE, ensure_ascii=False).encode(), b'{"plan": [\n'
    text, aside = opening + episode + b",\n " + episode + b"\n]\n}", Memory.empty().learning_aside()
    ends = [len(opening + episode), len(text) - 4]
    for length in range(1, len(text)):
        (root / "plan/failed/a.json").write_bytes(text[:length])
        (salvage,) = teach(aside).values()
        is_within = any(end - len(episode) < length < end for end in ends)
        assert (salvage.truncated, salvage.plans) == (True, sum(end <= length for end in ends)), text[:length]
        assert len(salvage.skipped) == is_within, text[:length]


def test_names_stay_inside_the_folder(root, teach, memory, views, tmp_path):
    cv2.imwrite(str(outside := tmp_path / "outside.jpg"), views["sea"][0])
    (root / "reflection/img/link.jpg").symlink_to(outside)
    (root / "reflection/img/text.jpg").write_text("no picture")
    names = str(outside), "../../../../outside.jpg", "link.jpg", "null\0.jpg", "missing.jpg", "", "text.jpg"
    (root / "reflection/swim.json").write_text(json.dumps({"sea": {"done": [[name, name] for name in names]}}))
    (salvage,) = teach(memory).values()
    assert (salvage.clips, len(salvage.skipped), memory.name) == (0, len(names), "empty")


@pytest.mark.parametrize("text", ["", "[]", "<html>", '{"plan": 3}'])
@pytest.mark.parametrize("folder", ["plan/success", "reflection", "replan"])
def test_a_file_of_another_shape_is_reported(root, teach, memory, folder, text):
    (root / folder / "a.json").write_text(text)
    (reason,) = teach(memory)[f"{folder}/a.json"].skipped
    assert reason.startswith("the whole file: ")
