"""Checks of what actions do. Each returns whether it passed, and what it measured."""

import math

from optimus.core.contract import LONGEST_HOLD
from optimus.core.geometry import Cell, angles_to, cell_at, centre, heading, shifted, wrapped
from optimus.worlds.conformance.yard import Yard

SPOT: Cell = (-1, 0, 2)
BEARINGS = {"forward": 0, "right": 90, "back": 180, "left": -90}  # from the yaw
ANGLE_TOLERANCE, BEARING_TOLERANCE = 0.2, 3.0
SPEED_TOLERANCE = 0.2  # a walk starts from rest
DIG_TOLERANCE = 0.15


def observation(yard: Yard) -> tuple[bool, str]:
    before = yard.info["ticks"]
    yard.act({"ticks": 7})
    fits, ticks = yard.observation in yard.env.observation_space, yard.info["ticks"] - before
    held = yard.observation["inventory"]["name"][0]
    passed = fits and ticks >= 7 and held == yard.observation["equipment"]["name"][0] == yard.log
    return (
        passed,
        f"it {'fits' if fits else 'is outside'} its space, with {held} in hand; a hold of 7 took {ticks} ticks",
    )


def turning(yard: Yard) -> tuple[bool, str]:
    worst = 0.0
    for turn in ([20, 30], [-55, -170], [35, -100]):
        pitch, yaw = yard.angles
        yard.act({"camera": turn})
        worst = max(worst, abs(yard.angles[0] - pitch - turn[0]), abs(wrapped(yard.angles[1] - yaw - turn[1])))
    return worst <= ANGLE_TOLERANCE, f"three turns were off by at most {worst:.2f} degrees"


def walking(yard: Yard) -> tuple[bool, str]:
    errors, speeds = {}, []
    for key, bearing in BEARINGS.items():
        yard.stand(yaw=30)
        start = yard.feet
        yard.act({key: 1, "ticks": LONGEST_HOLD})
        errors[key] = abs(wrapped(angles_to(start, yard.feet)[1] - 30 - bearing))
        speeds.append(math.dist(start, yard.feet) / LONGEST_HOLD)
    worst, expected = max(errors, key=errors.__getitem__), yard.game.body.walk_speed
    passed = errors[worst] <= BEARING_TOLERANCE and all(abs(each / expected - 1) <= SPEED_TOLERANCE for each in speeds)
    return passed, (
        f"{min(speeds):.3f} blocks a tick, where the rules say {expected:g}; "
        f"the worst bearing, {worst}, was off by {errors[worst]:.1f} degrees"
    )


def placing(yard: Yard) -> tuple[bool, str]:
    had, (x, y, z) = yard.count(yard.log), yard.cell(SPOT)
    yard.act({"camera": angles_to(yard.eye, (x + 0.5, y, z + 0.5)), "place": yard.log, "ticks": 2})
    if "refused" in yard.info:
        return False, yard.info["refused"]
    block, distance = yard.under_crosshair()
    if block != yard.log:
        return False, f"{block} is under the crosshair, not the {yard.log} that was placed"
    inside = [origin + step * (distance + 0.05) for origin, step in zip(yard.eye, heading(*yard.angles), strict=True)]
    offset = shifted(cell_at((inside[0], inside[1], inside[2])), -x, -y, -z)
    spent = had - yard.count(yard.log)
    return offset == (0, 0, 0) and spent == 1, f"{spent} {block} went into the cell {offset} from the one aimed at"


def digging(yard: Yard) -> tuple[bool, str]:
    yard.build(SPOT, SPOT, yard.planks)
    yard.act({"camera": angles_to(yard.eye, centre(yard.cell(SPOT)))})
    had, start = yard.count(yard.planks), yard.info["ticks"]
    expected = yard.game.dig_ticks(yard.planks, yard.observation["inventory"]["name"][0])
    ticks = 0
    while yard.under_crosshair()[0] == yard.planks:
        if ticks > 2 * expected:
            return False, f"{yard.planks} still stands after {ticks} ticks; the rules say {expected:g}"
        yard.act({"attack": 1, "ticks": 2})
        ticks = yard.info["ticks"] - start
    yard.act({"forward": 1, "ticks": 10})  # over the drop, in a game that has them
    yard.act({"ticks": LONGEST_HOLD})
    gained = yard.count(yard.planks) - had
    passed = abs(ticks / expected - 1) <= DIG_TOLERANCE and gained == 1
    return passed, f"{gained} {yard.planks} in {ticks} ticks; the rules say {expected:g}"


def crafting(yard: Yard) -> tuple[bool, str]:
    recipe = next(each for each in yard.game.recipes[yard.planks] if yard.log in each.ingredients[0].items)
    logs, planks = yard.count(yard.log), yard.count(yard.planks)
    yard.act({"craft": yard.planks})
    spent, gained = logs - yard.count(yard.log), yard.count(yard.planks) - planks
    yard.act({"craft": yard.game.tags["stations"][-1]})
    if "refused" not in yard.info:
        return False, "a craft without its ingredients was not refused"
    passed = (spent, gained) == (recipe.ingredients[0].count, recipe.count)
    return passed, f"{spent} {yard.log} made {gained} {yard.planks}; the rules say {recipe.count}"
