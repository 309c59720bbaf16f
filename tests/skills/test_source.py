import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from optimus.core.skill import COMPILED, PERSON, SkillError
from optimus.skills.source import code_in, read_skill

SOURCE = '''import math

PER_LOG = 4


def logs_for(planks):
    return math.ceil(planks / PER_LOG)


def get_planks(count: int = 4):
    """Craft planks
    from logs.

    Any wood will do.
    Obtains: planks
    """
    for step in [get_log]:
        step(max(1, logs_for(count)))
    craft("planks", count)
'''
BARE = [
    "def work(): pass",
    "def work():\n\t# première\n\tmine('é')",
    'def work(\n    count=1,\n):  # why\n  ""  # and\n  mine("log")',
    'def work(): ""; mine("log")',
    "def work():\n    @twice\n    def inner(): pass",
]


def test_the_source_says_everything():
    skill = read_skill(SOURCE, PERSON, goal="planks", description="Something else.")
    assert (skill.name, skill.source, skill.description) == ("get_planks", SOURCE, "Craft planks from logs.")
    assert (skill.goal, skill.calls, skill.takes_count) == ("planks", ("craft", "get_log"), True)
    assert skill.key == read_skill(SOURCE.replace("\n", "\r\n"), COMPILED).key != read_skill(SOURCE + "#", PERSON).key


def test_what_the_docstring_lacks_is_written_into_it():
    skill = read_skill('def work():\n    # first\n    mine("log")', COMPILED, "log", "Chop a tree.")
    assert (
        skill.source == 'def work():\n    """Chop a tree.\n\n    Obtains: log\n    """\n    # first\n    mine("log")\n'
    )
    skill = read_skill('def work():\n    """Obtains: log"""', COMPILED, None, "Chop a tree.")
    assert (skill.description, skill.goal, skill.takes_count) == ("Chop a tree.", "log", False)


@pytest.mark.parametrize("claim", ["planks", "some planks, I hope"])
@pytest.mark.parametrize("goal", ["stick", ""])
def test_a_given_goal_takes_the_place_of_the_claim(claim, goal):
    skill = read_skill(SOURCE.replace("Obtains: planks", f"Obtains: {claim}"), PERSON, goal)
    assert (skill.goal, skill.description) == (goal or None, "Craft planks from logs.")
    assert read_skill(skill.source, PERSON) == skill


@given(st.sampled_from(BARE), st.sampled_from([None, "log"]), st.text("a é\"'\\\n#{", max_size=8))
def test_any_description_survives_in_the_source(source, goal, description):
    skill = read_skill(source, COMPILED, goal, description)
    assert (skill.goal, skill.description) == (goal, " ".join(description.split()))
    assert skill.calls == read_skill(source, COMPILED).calls
    assert read_skill(skill.source, COMPILED) == skill


@pytest.mark.parametrize(
    "example",
    ["get_planks()", "# Usage\nmade = get_planks(2)\nprint(made)", 'if __name__ == "__main__":\n  get_planks()'],
)
def test_a_trailing_example_is_dropped(example):
    assert read_skill(f"{SOURCE}\n\n{example}\n", PERSON).source == SOURCE


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "needs a function"),
        ("async def work(): pass", "plain `def`"),
        ("def work():\n    mine(", "line 2: SyntaxError"),
        ("def work(a=1, a=2): pass", "line 1: SyntaxError"),
        ("\ndef work(bot): pass", "line 2: work must be callable with no arguments"),
        ("def work(*, count): pass", "callable with no arguments"),
        ('def work(): pass\nmine("log")', 'line 2: Only functions.*\n    mine\\("log"\\)'),
        ("HELD = inventory()\ndef work(): pass", "line 1: Only functions"),
        ("def work(held=inventory()): pass", "line 1: Only functions"),
        ("@twice\ndef work(): pass", "Only functions"),
        ("def work():\n    import os", "line 2: .* only modules are"),
        ("from .math import pi\ndef work(): pass", "only modules are"),
        ("from math import *\ndef work(): pass", "Name what is imported"),
        ("def work():\n    global mine", "line 2: .* no global"),
        ("def print(): pass", "cannot be named 'print'"),
        ("def _work(): pass", "cannot be named"),
        ('def work():\n    """Obtains: an iron pickaxe"""', "one item's id"),
        ("def work(): pass\0", "null bytes"),
        ("def work(): '\ud800'", "not valid text"),
        pytest.param("def work(): pass\n" * 10**6, "20,000 characters at most", id="long"),
        pytest.param("def work(): " + "1+" * 100 + "1", "line 1: .* nested more than 60 deep", id="deep"),
        pytest.param("def work(): " + "-" * 19_000 + "1", "nested", id="deeper"),
        pytest.param("def work(): " + "[" * 9000 + "]" * 9000, "nested", id="brackets"),
    ],
)
def test_a_fault_is_named_quickly(source, message):
    start = time.process_time()
    with pytest.raises(SkillError, match=message):
        read_skill(source, PERSON)
    assert time.process_time() - start < 1


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        "Here it is:\n```python\n{}```\nCall it so:\n```\nget_planks()\n```",
        "This failed:\n```py\ndef old(): pass\n```\nSo:\n```\n{}```",
        "Cut off:\n```python\n{}",
        "{}```\nThe fence was opened by the prompt.",
        "Sure! I define a function.\n\n{}\nThis function crafts planks.\nIt's simple.",
    ],
)
def test_code_is_found_in_a_reply(reply):
    assert code_in(reply.format(SOURCE)) == code_in(reply.format(SOURCE).replace("\n", "\r\n")) == SOURCE


def test_indented_code_is_found_and_a_reply_without_any_is_refused():
    assert code_in("1. Code:\n   ```python\n   def work():\n       pass\n   ```") == "def work():\n    pass\n"
    with pytest.raises(SkillError, match="no function"):
        code_in("I cannot do that.")


@given(st.integers(0, len(SOURCE)), st.integers(0, 20), st.text('`\n\t "(:#\\\f', max_size=4))
def test_a_damaged_reply_gives_a_skill_or_a_skill_error(place, lost, added):
    with suppress(SkillError):
        skill = read_skill(code_in(SOURCE[:place] + added + SOURCE[place + lost :]), PERSON, "log", "Chop.")
        assert read_skill(skill.source, PERSON) == skill
