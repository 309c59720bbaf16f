"""An agent for the tests that is quick, and breaks down on order. Workers import it by name."""

import os
import signal
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from optimus.agent import Agent
from optimus.controller.failure import StepFailedError
from optimus.controller.senses import Surroundings
from optimus.core.errors import ServiceError

STAGE = "OPTIMUS_TEST_STAGE"  # names the folder through which a test and its workers talk


class Digger:
    """Digs straight down, whatever the step."""

    def __init__(self, avatar, perception):
        self._avatar = avatar

    def holdings(self):
        return Counter(self._avatar.inventory)

    def surroundings(self):
        return Surroundings(round(self._avatar.position[1]), outdoors=True, swimming=False, blocks=())

    def carry_out(self, step, later, checkpoint):
        self._avatar.act({"camera": [90 - self._avatar.pitch, 7.3]})
        self._avatar.report_fallback(f"digging blind at {self._avatar.position}")
        for _ in range(8):
            self._avatar.act({"attack": 1, "ticks": 5})
        raise StepFailedError(f"dug for 40 ticks, until tick {self._avatar.tick}")


class Saboteur(Agent):
    def __init__(self, **parts):
        super().__init__(controller=Digger, **parts)

    def run(self, task, env, seed, **arguments):
        stage = Path(os.environ[STAGE])
        orders = stage / str(seed)
        trick, *later = (orders.read_text() if orders.exists() else "").split(" ")
        orders.write_text(" ".join(later))
        with (stage / "starts").open("a") as starts:
            print(seed, os.getpid(), id(self), file=starts)
        print("noise that must stay out of the report", flush=True)
        match trick:
            case "raise":
                raise ZeroDivisionError("[/bold] on order")
            case "outage":
                raise ServiceError("the server is down")
            case "die":
                os.kill(os.getpid(), signal.SIGKILL)
            case "hang":
                while not (stage / "carry_on").exists():
                    time.sleep(0.05)
        episode = super().run(task, env, seed, **arguments)
        return replace(episode, success=True) if trick == "lie" else episode
