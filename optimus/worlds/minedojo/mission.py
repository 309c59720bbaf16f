"""One launch of the game, advanced a tick at a time through MineDojo's simulator and task."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

from optimus.core.contract import Observation
from optimus.core.errors import ServiceError
from optimus.core.game import Body
from optimus.worlds.minedojo.installation import import_minedojo, prepare_launch
from optimus.worlds.minedojo.state import State

LAG = 2  # ticks until the result of a command to the server shows
LOG_TAIL = 2000  # characters


class Mission:
    state: State

    def __init__(self, kind: str, arguments: Mapping[str, Any], bridge: Callable[[], Any] | None) -> None:
        if bridge is None:
            prepare_launch()
        package = import_minedojo()
        # A fast reset would carry over the terrain, the stations and the unused fuel.
        self._task = package.make(kind, fast_reset=False, **arguments)
        self._simulator = self._task.unwrapped
        # The outer wrappers turn the camera in coarse steps, and drop what happens while they wait for the server.
        while not isinstance(self._task, package.tasks.MetaTaskBase | package.sim.MineDojoSim):
            self._task = self._task.env
        if bridge:
            self._simulator._bridge_env = bridge()
        self._idle = dict(self._simulator.action_space.no_op())
        self.is_running, self.success = True, False
        self.death: str | None = None
        self._lag = 0
        with self._guarded("did not start"):
            self._task.reset()
        self.state = self._last_alive = self._latest()

    def tick(self, commands: Mapping[str, Any] | None = None) -> None:
        with self._guarded("failed"):
            self._task.step(self._idle | dict(commands or {}))
        # After a crash MineDojo returns the last observation and `done`, as it would after a success.
        if self._simulator.is_terminated:
            self.close()
            raise ServiceError("Minecraft crashed or stopped answering. Its log is in logs/, if it wrote one.")
        self.state = self._latest()
        self.death = self.death or self.state.death_since(self._last_alive)
        if not self.death:
            self._last_alive = self.state
            self.success |= bool(getattr(self._task, "is_successful", False))

    def command(self, *lines: str) -> None:
        """Types each into the chat. It shows once the mission has caught up."""
        for line in lines:
            self.tick({"chat": line})
        self._lag = LAG

    def caught_up(self) -> Self:
        while self._lag:
            self._lag -= 1
            self.tick()
        return self

    def observe(self, body: Body) -> Observation:
        """After a death it stays the last before it, so that nothing of the respawned player shows."""
        return self._last_alive.observation(body, is_alive=not self.death)

    def close(self) -> None:
        if self.is_running:
            self.is_running = False
            self._simulator.close()

    def _latest(self) -> State:
        return State(self._simulator.prev_obs, self._simulator.prev_info)

    @contextlib.contextmanager
    def _guarded(self, what_happened: str) -> Iterator[None]:
        """An exchange with the game that was cut short, even by Ctrl-C, cannot be taken up again."""
        try:
            yield
        except BaseException as error:
            self.close()
            if not isinstance(error, Exception):
                raise
            raise ServiceError(
                f"Minecraft {what_happened}: {type(error).__name__}: {str(error)[-LOG_TAIL:]}"
            ) from error


def replace_item_command(slot: int, item: str, damage: int = 0) -> str:
    """Puts one `item` in place of whatever is in a slot."""
    name = import_minedojo().sim.inventory.map_slot_number_to_cmd_slot(slot)
    return f"/replaceitem entity @p {name} minecraft:{item} 1 {damage}"
