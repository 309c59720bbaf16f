"""Your own controller: a policy from frames to keys, which fells trees and leaves all else to the shipped one.

python examples/own_controller.py
"""

from collections.abc import Callable, Sequence

import gymnasium
import numpy as np

import optimus
from optimus.controller.avatar import Avatar
from optimus.controller.controller import PixelController
from optimus.controller.perception import Perception
from optimus.core.contract import Action
from optimus.core.geometry import angles_to, wrapped
from optimus.core.goal import Goal, Step


class Lumberjack(PixelController):
    def __init__(self, avatar: Avatar, perception: Perception) -> None:
        super().__init__(avatar, perception)
        self.avatar, self.perception = avatar, perception
        self.is_log = np.array([kind.endswith("_log") for kind in perception.kinds])

    def carry_out(self, step: Step, later: Sequence[Step], checkpoint: Callable[[], None] = lambda: None) -> None:
        if not step.item.endswith("_log"):
            super().carry_out(step, later, checkpoint)
            return
        wanted = Goal(step.item, step.count, step.alternatives).on_top_of(self.avatar.inventory)
        while not wanted.is_met(self.avatar.inventory):
            self.avatar.act(self.policy())
            checkpoint()  # the reflector may end the step here
        print(f"Lumberjack finished '{step}' at tick {self.avatar.tick}.")

    def policy(self) -> Action:
        """Walk at the nearest log in sight, punching. With none in sight, turn."""
        me = self.avatar
        seen = self.perception.see(me.observation["rgb"], me.eye, me.pitch, me.yaw, me.game.body.field_of_view)
        logs = np.flatnonzero(self.is_log[seen.kinds] & (seen.kind_odds > 0.9))
        if not logs.size:
            return {"camera": [-me.pitch, 50], "forward": 1, "jump": 1, "ticks": 5}
        nearest = logs[seen.distances[logs].argmin()]
        pitch, yaw = angles_to((0, 0, 0), tuple(seen.rays[nearest]))
        camera, far = [pitch - me.pitch, wrapped(yaw - me.yaw)], int(seen.distances[nearest] > 1.5)
        return {"camera": camera, "forward": 1, "jump": far, "attack": 1, "ticks": 5}


agent = optimus.Agent(controller=Lumberjack)
with gymnasium.make("optimus/Overworld-v0") as env:
    episode = agent.run("a crafting table", env, seed=3, max_ticks=3_600, options={"biome": "forest"})
print(f"{episode.ending} in {episode.ticks} ticks")
