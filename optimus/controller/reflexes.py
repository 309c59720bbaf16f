"""What comes before any plan: land, come up for air, and get out of whatever hurts."""

from optimus.controller.motor import Motor
from optimus.controller.senses import Senses
from optimus.controller.voxel_map import HARMFUL, HOPELESS, SOLID
from optimus.core.contract import LONGEST_HOLD
from optimus.core.geometry import cell_at, centre, shifted

MOST_REACTIONS = 20
FLIGHT_TICKS = 12  # just over the time between two blows, so that it shows whether they have stopped
SCALDED = 2  # more damage than this at once is lava


def recover(senses: Senses, motor: Motor) -> None:
    avatar, has_fled = senses.avatar, False
    for _ in range(MOST_REACTIONS):
        if senses.hurt and not senses.submerged:
            is_buried = senses.hurt <= SCALDED and not senses.map.neighbours(senses.feet, HARMFUL)
            _dig_out(senses) if is_buried and has_fled else _flee(senses, motor, jump=not is_buried)
            has_fled = True
        elif senses.submerged and not senses.map.has(shifted(cell_at(avatar.eye), dy=1), SOLID):
            senses.act({"camera": [-60 - avatar.pitch, 0], "ticks": 5})
        elif not avatar.grounded and not senses.swimming:
            motor.fall()
        else:
            return


def _flee(senses: Senses, motor: Motor, jump: bool) -> None:
    feet, refuge = senses.feet, centre(senses.last_safe)
    senses.avatar.report_fallback(f"fleeing harm at {feet}")
    senses.map.shun(feet, HOPELESS - 1)
    if jump:
        senses.act(motor.towards(refuge) | {"jump": 1, "ticks": FLIGHT_TICKS}, look=False)
    else:
        motor.step_to(refuge)
        senses.act({"ticks": FLIGHT_TICKS}, look=False)
    for dy in range(3):
        senses.map.believe(shifted(feet, dy=dy), 0)


def _dig_out(senses: Senses) -> None:
    """With the head inside a block, that is the block under the crosshair."""
    senses.avatar.report_fallback(f"digging out of a cave-in at {senses.feet}")
    senses.act({"camera": [45 - senses.avatar.pitch, 0], "attack": 1, "ticks": LONGEST_HOLD}, look=False)
