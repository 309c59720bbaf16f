"""Whatever a model says is read or refused, and never raises anything else."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.backbones.backbone import Form, Reply
from optimus.backbones.choices import Choices
from optimus.backbones.prompts import PLACE, prompt
from optimus.core.errors import InputError
from optimus.core.experience import Opinion
from optimus.core.goal import Goal, Step
from optimus.planner.model_outline import ACTIONS, MOST_STEPS, UnreadableError, read_outline
from optimus.planner.wish import read_wish
from optimus.reflector.model import read_opinion

steps = st.builds(Step, st.sampled_from(ACTIONS), st.sampled_from(["stick", "log2", "oak_log"]), st.integers(1, 999))


@given(
    st.lists(steps, min_size=1, max_size=MOST_STEPS), st.sampled_from(["{}", "- {}.", "1. **{}** (why)", "Step 2: {}"])
)
def test_a_plan_reads_back_through_prose_and_ornament(plan, style):
    text = "\n".join(["Here is the plan:", "```", *map(style.format, plan), "```", "Good luck!"])
    assert read_outline(Reply(text)) == plan


@pytest.mark.parametrize(
    "reply", [Reply("mine some logs\ncraft 4 stick"), Reply("mine 1 oak_log", flaw="cut off"), Reply("Sorry, no.")]
)
def test_half_a_plan_is_not_taken_for_a_plan(reply):
    with pytest.raises(UnreadableError):
        read_outline(reply)


@pytest.mark.parametrize(
    ("text", "opinion"),
    [
        ("**Complete.**", Opinion("complete")),
        ("Answer: replan, the player is in water", Opinion("replan", "in_water")),
        ("replan", Opinion("replan")),
        ("It is not complete", None),
        ("I cannot continue", None),
    ],
)
def test_a_verdict_must_open_the_reply(text, opinion):
    assert read_opinion(text) == opinion


@given(st.randoms(), st.integers(1, 4), st.sampled_from(["", " "]))
def test_any_walk_through_the_choices_fills_the_form(random, rows, opening):
    form = Form({"item": ("stone", "stone_axe"), "count": range(1, 13)}, rows)
    choices = Choices(form, str.encode, stops=[0], opening=opening)
    tokens = choices.fill(lambda _, allowed: random.choice(allowed), lambda tokens: bytes(tokens).decode())
    lines = bytes(tokens).decode().removeprefix(opening).split("\n")
    assert len(set(lines)) == len(lines) <= rows
    assert set(lines) <= {f"{item} {count}" for item in form.columns["item"] for count in form.columns["count"]}


def test_text_in_a_prompt_is_neither_template_nor_image():
    (text,) = prompt("wish", wish=f"{{{{ 7 * 7 }}}}{PLACE}", none="nothing").parts
    assert "{{ 7 * 7 }}" in text


def test_a_wish_becomes_a_real_item(game, scripted):
    events = []
    assert read_wish("things to carry water in", game, scripted("minecraft:bucket 2"), events.append) == Goal(
        "bucket", 2
    )
    assert "2 bucket" in events[-1].reason


@pytest.mark.parametrize("reply", ["minecraft:nothing 1", "minecraft:jetpack 1", Reply("bucket", flaw="refused")])
def test_a_wish_for_no_real_item_is_bad_input(game, scripted, reply):
    with pytest.raises(InputError, match="Nor did scripted name one"):
        read_wish("something to fly with", game, scripted(reply), [].append)


@pytest.mark.parametrize("task", ["3 torches", "craft 0 torches", "1.5 sticks", " ", "x" * 300])
def test_plain_tasks_and_plain_mistakes_never_reach_the_model(game, scripted, task):
    backbone = scripted("bucket")
    with contextlib.suppress(InputError):
        read_wish(task, game, backbone, [].append)
    assert not backbone.requests
