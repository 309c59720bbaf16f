import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from optimus.backbones.clip import ClipEncoder
from optimus.core.errors import InputError
from optimus.core.experience import Case, Clip, Evidence, Lesson, Opinion, PastPlan, Signs
from optimus.core.goal import Goal
from optimus.memory import reembedding
from optimus.memory.memory import Memory
from optimus.memory.store import EVIDENCE_KEPT


@pytest.fixture
def embedded(monkeypatch):
    """The number of frames in each clip that CLIP is given."""
    counts, images = [], ClipEncoder.images
    monkeypatch.setattr(
        ClipEncoder, "images", lambda self, groups: counts.extend(map(len, groups)) or images(self, groups)
    )
    return counts


def facts(case):
    return {**vars(case.clip), "frames": len(case.clip.frames)}, case.opinion, case.achieved


def test_what_was_learned_comes_back(taught, lesson):
    assert list(map(facts, taught.cases())) == list(map(facts, lesson.cases))
    error = np.abs(np.array(taught.case(1).clip.frames, int) - lesson.cases[0].clip.frames)
    assert error.mean() < 8
    assert taught.similar_plan("a stick", Goal("stick")) == lesson.plans[0]
    assert (taught.evidence("1.16.5"), taught.evidence("1.11.2")) == (list(lesson.evidence), [])
    with pytest.raises(InputError, match="no case 9"):
        taught.case(9)


def test_recall_keeps_to_the_sub_goal_unless_a_verdict_has_no_case_of_it(taught, lesson):
    clip = lesson.cases[1].clip
    matches = taught.recall(clip)
    assert (matches[0].id, matches[0].opinion, matches[0].distance) == (2, Opinion("replan", "in_water"), 0)
    assert [match.id for match in matches] == [2, 1, 4]
    assert [match.id for match in taught.recall(clip, verdicts=["complete"])] == [4]
    assert taught.recall(replace(clip, frames=()), use_frames=False)[0].distance == 0


def test_frames_decide_where_signs_cannot(taught, views):
    for place, expected in (("forest", 1), ("cave", 3)):
        clip = Clip(views[place][1:3], "mine gold_ore", Signs(done=0.15))
        assert [match.id for match in taught.recall(clip, 1, ["continue"])] == [expected]


def test_search_by_text_and_by_picture(taught, views):
    assert taught.search("the ocean", 1)[0][0] == 2
    assert taught.search(views["forest"][1], 1)[0][0] == 1


def test_the_filter_drops_a_success_that_shows_other_work_but_never_a_failure(memory, views):
    clip = Clip(views["cave"][:2], "mine oak_log")
    unlisted = replace(clip, sub_goal="mine obsidian")
    cases = Case(clip, Opinion("continue"), True), Case(clip, Opinion("replan"), False)
    memory.learn(Lesson("1.16.5", (*cases, Case(unlisted, Opinion("complete"), True))))
    assert [case.opinion.verdict for case in memory.cases()] == ["replan", "complete"]


def test_a_clip_is_embedded_once_and_a_lesson_learned_once(memory, taught, views, embedded):
    memory.absorb(taught)
    clip = Clip(views["sea"][1:], "mine oak_log")
    memory.recall(clip)
    lesson = Lesson("1.16.5", (Case(replace(clip, task="later"), Opinion("replan"), False),))
    memory.learn(lesson)
    stats = memory.stats()
    memory.learn(lesson)
    assert (embedded, stats.clips, memory.stats()) == ([2], 5, stats)
    assert memory.recall(clip)[0].id == 5


@pytest.mark.parametrize("frames", [(), (np.zeros((4, 4), np.uint8),), (np.zeros((4, 4, 3)),)])
def test_a_lesson_with_a_bad_clip_is_refused_whole(memory, lesson, frames):
    with pytest.raises(InputError, match="frame"):
        memory.learn(replace(lesson, cases=(Case(Clip(frames, "mine dirt"), Opinion("replan"), False),)))
    assert memory.name == "empty"


def test_without_cases_torch_is_never_loaded(tmp_path):
    code = f"""
import sys
from optimus.core.experience import *
from optimus.memory.memory import Memory
memory = Memory.open({str(tmp_path)!r})
memory.learn(Lesson("1.16.5", evidence=(Evidence("mine", "dirt", 1),)))
assert memory.recall(Clip((), "mine dirt")) == Memory.empty().search("a tree") == []
Memory.starter().stats()
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_similar_plan_is_a_success_for_the_same_item_or_the_nearest(memory):
    assert memory.similar_plan("an iron axe", Goal("iron_axe")) is None
    tried = ("iron_axe", False, 1), ("iron_hoe", True, 9), ("iron_hoe", True, 5), ("stick", True, 2)
    memory.learn(Lesson("1.16.5", plans=tuple(PastPlan("it", Goal(item), (), *rest) for item, *rest in tried)))
    assert memory.similar_plan("an iron axe", Goal("iron_axe")).ticks == 5
    assert memory.similar_plan("an iron axe", Goal("stick")).ticks == 2


def test_only_the_latest_evidence_stays_and_gains_do_not_push_out_refusals(memory):
    refusal, gains = Evidence("craft", "stick", 0), [Evidence("craft", "stick", 4, ticks=n) for n in range(50)]
    memory.learn(Lesson("1.16.5", evidence=(refusal, *gains)))
    assert memory.evidence("1.16.5") == [refusal, *gains[-EVIDENCE_KEPT:]]


def test_lessons_learned_aside_arrive_as_if_learned_there(memory, lesson):
    aside, brief = memory.learning_aside(), replace(lesson, cases=())
    aside.learn(brief)
    assert (aside.learns, aside.name) == (True, "empty")
    memory.absorb(Memory.from_bytes(aside.hand_in()))
    memory.learn(brief)
    assert (memory.stats().evidence, Memory.from_bytes(aside.hand_in()).name) == (2, "empty")


def test_another_model_and_back_gives_the_same_vectors_despite_an_interruption(
    taught, lesson, tiny_clip, tmp_path, embedded, monkeypatch
):
    taught.export(tmp_path / "memory.sqlite", keyframes_only=True)
    monkeypatch.setattr(reembedding, "BATCH", 3)
    with monkeypatch.context() as patch:
        images = ClipEncoder.images
        patch.setattr(ClipEncoder, "images", lambda *given: sys.exit() if embedded else images(*given))
        with pytest.raises(SystemExit):
            Memory.open(tmp_path, clip_model=tiny_clip)
    with Memory.open(tmp_path) as memory:
        assert (len(embedded), memory.stats().clip_model) == (4, tiny_clip)
        assert memory.recall(lesson.cases[1].clip)[0].distance == 0
    before, clip = (tmp_path / "memory.sqlite").read_bytes(), lesson.cases[0].clip
    with Memory.open(tmp_path, learns=False, clip_model=taught.stats().clip_model) as frozen:
        assert frozen.recall(clip) == taught.recall(clip)
    assert (tmp_path / "memory.sqlite").read_bytes() == before


def test_a_model_that_cannot_be_loaded_changes_nothing(memory, tmp_path):
    before = memory.stats()
    with pytest.raises(InputError, match=r"lacks open_clip_config\.json"):
        Memory.open(memory.file.parent, clip_model=str(tmp_path))
    assert memory.stats() == before


def test_only_the_default_memory_begins_as_the_starter(taught, memory, tmp_path, monkeypatch):
    taught.export(starter := tmp_path / "starter.sqlite")
    for module in ("places", "memory"):
        monkeypatch.setattr(f"optimus.memory.{module}.STARTER", starter)
    monkeypatch.setenv("OPTIMUS_MEMORY", str(own := tmp_path / "own"))
    assert (Memory.open(own, learns=False).name, own.exists()) == (taught.name, False)
    assert (Memory.open(own).name, Memory.starter().name, memory.name) == (taught.name, taught.name, "empty")
