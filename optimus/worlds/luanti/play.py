"""One episode in a running game: plays actions, and keeps the latest state and the picture that goes with it."""

from collections.abc import Sequence
from typing import Any

from optimus.core.contract import EMPTY, ITEM_VERBS, KEYS, TICKS_PER_SECOND, Action, Observation
from optimus.core.game import Game
from optimus.core.geometry import Point, wrapped
from optimus.worlds.luanti.engine import Engine
from optimus.worlds.luanti.translation import (
    State,
    cause_of_death,
    engine_name,
    engine_pose,
    engine_slot,
    observation_of,
    refusal_text,
)
from optimus.worlds.overworld.inventory import Stack

LANDING_TICKS = 20  # the game starts the player a little above the ground
DAWN_FRAMES = 120  # the sky starts dark, and brightens by a share with each frame
STOPPING_TICKS = 6  # after which only a fall goes on, at a steady speed that can be cancelled
SETTLING_TICKS = 8  # for new map to be sent and meshed, and for the camera, which glides upwards, to arrive


class Play:
    state: State

    def __init__(self, engine: Engine, game: Game) -> None:
        self.engine, self._game = engine, game
        self.ticks = 0
        self._is_at_rest = self._is_stale = False

    @property
    def death(self) -> str | None:
        return cause_of_death(self.state)

    def begin(self, stacks: Sequence[Stack], position: Point | None) -> None:
        self.settle()
        self.engine.clock.tick(LANDING_TICKS)
        for _ in range(DAWN_FRAMES):
            self.engine.clock.instant()
        self.engine.ask("give", slots=[engine_slot(stack, self._game) for stack in stacks])
        if position:
            self.move_to(position, 0, 0)
        self.look()

    def act(self, action: Action, ticks: int) -> list[str]:
        """Returns any refusals."""
        engine, keys, before = self.engine, [key for key in KEYS if action.get(key)], self.state
        if self._is_stale:
            self.settle()
        self._is_at_rest = False
        pitch, yaw = action.get("camera", (0, 0))
        turn = min(max(pitch, -180), 180), wrapped(yaw)
        verbs = [(verb, engine_name(item)) for verb in ITEM_VERBS if (item := str(action.get(verb, EMPTY))) != EMPTY]
        refusals = None
        if verbs:  # they need the turn, and the keys need them: a dig must start with the tool in hand
            engine.screen.keep_only(keys)
            self._turn(*turn)
            turn, refusals = (0, 0), engine.ask("verbs", verbs=verbs)
        engine.screen.hold(keys)
        self._turn(*turn)
        if engine.clock.is_lockstep:
            self._hold_in_lockstep(ticks)
            self.ticks += ticks
        else:
            self._hold_in_real_time(ticks)
            self.ticks += max(round((self.state["seconds"] - before["seconds"]) * TICKS_PER_SECOND), ticks)
        return list(map(refusal_text, refusals or ()))

    def move_to(self, feet: Point, pitch: float, yaw: float) -> None:
        self.engine.screen.hold([])
        self.engine.ask("hover")
        self.engine.clock.tick(0 if self._is_at_rest else STOPPING_TICKS)
        self.engine.ask("pose", **engine_pose(feet, pitch, yaw))
        self.settle()
        self.look()
        self.engine.ask("release")
        self._is_at_rest = self.engine.clock.is_lockstep

    def edit(self, command: str, **arguments: Any) -> None:
        """The client hears of it before the next picture, so that many edits cost one wait."""
        self.engine.ask(command, **arguments)
        self._is_stale = True

    def settle(self) -> None:
        self._is_stale = False
        self.engine.clock.tick(2)
        self.engine.await_map()
        self.engine.clock.tick(SETTLING_TICKS)

    def look(self) -> None:
        self.engine.post("state")
        self.engine.clock.instant(draw=True)
        self.state = self.engine.reply()

    def observe(self) -> Observation:
        return observation_of(self.state, self.engine.screen.picture(), self._game)

    def _turn(self, pitch: float, yaw: float) -> None:
        """In lockstep the next frame takes the turn. In real time the server must be given time to hear of it."""
        if self.engine.screen.turn(pitch, yaw) and not self.engine.clock.is_lockstep:
            self.engine.screen.await_pointer()
            self.engine.clock.instant()

    def _hold_in_lockstep(self, ticks: int) -> None:
        engine = self.engine
        engine.clock.tick(ticks - 1)
        engine.post("state")
        engine.clock.tick(draw=True)
        self.state = engine.reply()
        if self.state["is_edited"]:  # the picture was drawn before the block went or came
            self.look()

    def _hold_in_real_time(self, ticks: int) -> None:
        """The game goes on while the caller thinks. The player must not walk on, but a dig is lost on letting go."""
        self.engine.clock.tick(ticks)
        self.engine.screen.keep_only(["attack"])
        self.look()
