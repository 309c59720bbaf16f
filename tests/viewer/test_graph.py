from playwright.sync_api import expect

from optimus.core.experience import Evidence, Lesson
from optimus.memory.memory import Memory


def test_search_trees_and_what_play_corrected(visit, tmp_path, hostile):
    evidence = (
        Evidence("craft", "bowl", 4, {"oak_planks": 2, "stick": 1}, "crafting_table"),
        *[Evidence("mine", "iron_ore", 6, source="iron_ore", tool="stone_pickaxe", ticks=600, height=20)] * 2,
        Evidence("mine", "dirt", 1, source=hostile),
    )
    with Memory.open(tmp_path / "memory") as memory:
        memory.learn(Lesson("1.16.5", evidence=evidence))
    page = visit("--graph", "--memory", tmp_path / "memory")

    def look_up(text):
        page.locator("#search").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("#name")).to_contain_text(text)

    look_up("iron chestplate")
    expect(page.locator(".tree > li > ul > li > .node")).to_contain_text(["8 iron ingot", "1 crafting table"])
    page.locator(".node", has_text="8 iron ore").click()
    expect(page.locator("#findings p")).to_contain_text(["sought at height 20", "gained 12, at 100 ticks each"])

    look_up("bowl")
    expect(page.locator(".correction")).to_contain_text(["No longer believed: craft 4 from 3 oak planks", "1 stick"])
    expect(page.locator(".tree")).to_contain_text("1 stick")
    look_up("dirt")
    expect(page.locator("#findings")).to_contain_text(hostile)
    look_up("beacon")
    expect(page.locator("#tree")).to_contain_text("No route to beacon")

    page.locator("#search").fill("")
    page.get_by_label("Seen in play only").check()
    expect(page.locator("#items a")).to_contain_text(["bowl", "dirt", "iron ore"])
    expect(page.locator("#items a")).to_have_count(3)
