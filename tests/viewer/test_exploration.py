import shutil

import pytest
from playwright.sync_api import expect

from optimus.exploration.config import ExploreConfig
from optimus.exploration.directory import ExploreDirectory
from optimus.exploration.run import explore
from optimus.viewer.curves import Curves


@pytest.fixture(scope="module")
def explored(scripted, hostile, tmp_path_factory):
    """Code that does not parse, then a skill, then one that calls it."""
    writer = scripted(
        f"```python\ndef dig(:\n    {hostile}\n```",
        f"```python\ndef dig():\n    # {hostile}\n    print({hostile!r})\n    mine('dirt', 1)\n```",
        "```python\ndef dig_more():\n    dig()\n    equip('dirt')\n```",
    )
    path = tmp_path_factory.mktemp("explored")
    settings = {"tasks": ("1 dirt", "equip dirt"), "biome": "plains", "without": ("experience",), "max_ticks": 400}
    explore(ExploreConfig(memory=path / "memory", **settings), ExploreDirectory(path / "out"), 3, backbone=writer)
    return path


def test_curves_and_skills_with_hostile_code(visit, explored, hostile):
    page, (broken, mended, _) = visit(explored / "out"), ExploreDirectory(explored / "out").iterations()
    assert not page.locator(".caveat").count()
    assert hostile in broken.code
    assert page.locator("#A-1 .code").text_content() == broken.code
    assert page.locator("#A-skill-dig .code").text_content() == mended.code
    assert hostile in page.locator("#A-2 .aside").all_text_contents()[0]

    page.locator("#A-skill-dig .callers a").click()
    expect(page.locator("#A-skill-dig_more .calls > :not(i)")).to_have_text(["dig", "equip"])
    expect(page.locator("#A-skill-dig_more .code a", has_text="dig").last).to_have_attribute("href", "#A-skill-dig")

    page.locator(".chart", has_text="Items found").locator("circle").click()
    expect(page.locator("#A-2")).to_have_attribute("open", "")


def test_side_by_side_with_one_just_begun_and_a_memory_that_lacks_the_skills(visit, explored, tmp_path):
    begun = shutil.copytree(explored / "out", tmp_path / "begun")
    (begun / "iterations.jsonl").write_text("")
    (tmp_path / "empty").mkdir()
    page = visit(explored / "out", begun, "--memory", tmp_path / "empty")
    expect(page.locator(".caveat")).to_contain_text("lacks skills that the exploration added: dig, dig_more")
    expect(page.locator(".chart").first.locator("path")).to_have_count(2)


def test_curves_share_axes_with_round_marks():
    curves = Curves.of({"A": [10, 0, 53], "B": [40]})
    assert (list(curves.across), list(curves.up)) == ([0, 1, 2, 3], [0, 20, 40, 60, 80])
    assert curves.lines["B"] == [(0, 100), (33.33, 50)]
