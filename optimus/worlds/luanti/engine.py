"""One launch of the game: its processes, its screen, its clock, and the line to our mod inside it."""

import contextlib
import json
import signal
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from optimus.core.game import Body
from optimus.worlds.luanti.clocks import Clock, Lockstep, RealTime
from optimus.worlds.luanti.home import CONFIG, WORLD, furnish
from optimus.worlds.luanti.installation import Installation, cache_folder
from optimus.worlds.luanti.options import Settings
from optimus.worlds.luanti.processes import Processes
from optimus.worlds.luanti.screen import FAULTS, Screen


class Engine:
    def __init__(
        self, installation: Installation, library: Path | None, settings: Settings, body: Body, seed: int
    ) -> None:
        """Returns once the player has joined. Without the lockstep `library` the game runs in real time."""
        self._processes = processes = Processes()
        self._world = processes.home / WORLD
        self._closing = contextlib.ExitStack()
        self._closing.callback(processes.close)
        self.is_running = True
        with self.guarded():
            self.clock: Clock = Lockstep(processes, library) if library else RealTime()
            self._closing.callback(self.clock.close)
            furnish(processes.home, installation.data, settings, body, seed, self.clock.frame_cap)
            self.screen = Screen(processes, installation.xvfb, settings.image_size)
            self._closing.callback(self.screen.close)
            self._launch(installation.minetest)
            self.post("state")
            self.reply()
            self.screen.take_window()

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """An exchange that was cut short, by a crash or by Ctrl-C, cannot be taken up again: the game is ended."""
        try:
            yield
        except BaseException as error:
            is_crash = self.is_running and isinstance(error, (*FAULTS, OSError))
            failure = self._processes.failure(f"Luanti stopped: {error}") if is_crash else None
            self.close()
            if failure:
                raise failure from error
            raise

    def ask(self, command: str, **arguments: Any) -> Any:
        self.post(command, **arguments)
        self.clock.instant()
        return self.reply()

    def await_map(self) -> None:
        self._processes.await_result(lambda: not self.ask("state")["loading"] or None, "its map was made")

    def post(self, command: str, **arguments: Any) -> None:
        """The mod answers on the server's next turn."""
        draft = self._world / "request.draft"
        draft.write_text(json.dumps({"command": command, **arguments}), encoding="utf-8")
        draft.replace(self._world / "request.json")

    def reply(self) -> Any:
        path = self._world / "reply.json"
        self._processes.await_result(lambda: path.exists() or None, "it answered")
        reply = json.loads(path.read_bytes())
        path.unlink()
        if "error" in reply:
            raise self._processes.failure(f"The mod in Luanti failed: {reply['error']}")
        return reply.get("result")

    def close(self) -> None:
        self.is_running = False
        self._closing.close()

    def _launch(self, minetest: Path) -> None:
        home = self._processes.home
        command = [minetest, "--go", "--world", self._world, "--config", home / CONFIG, "--name", "agent"]
        environment = {
            "DISPLAY": self.screen.name,
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "LP_NUM_THREADS": "0",  # draw on the game's own thread, so that a game takes one core
            "MESA_SHADER_CACHE_DIR": str(cache_folder()),
        }
        self._processes.start(
            [*command, "--port", _free_port()], environment | self.clock.environment, stop=signal.SIGKILL, offline=True
        )


def _free_port() -> int:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
