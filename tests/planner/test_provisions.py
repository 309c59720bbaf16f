from optimus.core.goal import Goal
from optimus.planner.knowledge import LearnedKnowledge
from optimus.planner.strategy import Brief


def plan(game, item, count=1):
    return LearnedKnowledge(game).plan(Brief(item, Goal(item, count)), [].append)


def spare_logs(steps):
    return sum(s.count for s in steps if s.item == "oak_log") - sum(s.inputs.get("oak_log", 0) for s in steps)


def test_the_more_rock_lies_ahead_the_more_wood_goes_along(game):
    spare = [spare_logs(plan(game, *goal)) for goal in (["stone_axe"], ["iron_ingot"], ["diamond"], ["diamond", 24])]
    assert 0 == spare[0] < spare[1] < spare[2] < spare[3]


def test_the_furnace_waits_for_the_rubble_of_the_tunnel(game):
    steps = plan(game, "iron_ingot")
    items = [step.item for step in steps]
    assert items.index("iron_ore") < items.index("furnace") < items.index("iron_ingot")
    assert steps[items.index("cobblestone")].count == 3
