# Your own skill. It runs in a sandbox, which supplies `held`, `mine`, `craft` and the other primitives:
#
#     optimus skills run examples/own_skill.py --count 6 --seed 7


def have_planks(count: int) -> None:
    while held("planks") < count:
        mine("log")
        craft("planks", 4)


def carve_bowls(count: int = 1) -> None:
    """Carve bowls from planks, and fell only as many logs as that takes.

    Obtains: bowl
    """
    if not held("crafting_table"):
        have_planks(4)
        craft("crafting_table")
    while held("bowl") < count:
        have_planks(3)
        craft("bowl", 4)
