"""The game's window on a virtual display: its picture, its keyboard and its mouse."""

import contextlib
import signal
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError, XError
from Xlib.ext.xtest import fake_input

from optimus.worlds.luanti.processes import POLL_SECONDS, Processes

DEGREES_PER_PIXEL = 0.1
# The game turns by how far the pointer is from the middle of its window. This leaves room for any turn in one move.
SIDE = round(360 / DEGREES_PER_PIXEL) + 8
KEYBOARD = {"forward": "w", "back": "s", "left": "a", "right": "d", "jump": "space", "sneak": "Shift_L"}
BUTTONS = {"attack": 1, "use": 3}
LONGEST_FRAME_SECONDS = 2
FAULTS = (ConnectionClosedError, DisplayError, XError)


class Screen:
    _window: Any

    def __init__(self, processes: Processes, xvfb: Path, size: tuple[int, int]) -> None:
        self._processes, self._size = processes, size
        self._held: set[str] = set()
        options = f"-screen 0 {SIDE}x{SIDE}x24 -displayfd 1 -nolisten tcp -nocursor -noreset -r"
        output = processes.start([xvfb, *options.split()], {}, stop=signal.SIGTERM)  # or its socket stays behind
        self.name = ":" + processes.await_result(lambda: _whole_line(output), "its display was up")
        self._display = Display(self.name)

    def take_window(self) -> None:
        """There is no window manager to place the window, and until it has the focus keys do nothing."""
        windows = self._display.screen().root.query_tree().children
        self._window = next(window for window in windows if window.get_attributes().map_state == X.IsViewable)
        height, width = self._size
        self._window.configure(x=SIDE // 2 - width // 2, y=SIDE // 2 - height // 2)
        self._window.warp_pointer(width // 2, height // 2)
        self._window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._display.sync()

    def hold(self, keys: Collection[str]) -> None:
        """Presses `keys` and lets go of all others. Those that the game lacks do nothing."""
        for key in sorted(self._held.symmetric_difference(keys)):
            if key in BUTTONS:
                fake_input(self._display, X.ButtonPress if key in keys else X.ButtonRelease, BUTTONS[key])
            elif key in KEYBOARD:
                code = self._display.keysym_to_keycode(XK.string_to_keysym(KEYBOARD[key]))
                fake_input(self._display, X.KeyPress if key in keys else X.KeyRelease, code)
        self._held = set(keys)
        self._display.sync()

    def keep_only(self, keys: Collection[str]) -> None:
        self.hold(self._held.intersection(keys))

    def turn(self, pitch: float, yaw: float) -> bool:
        """Returns whether the pointer moved. It may leave the window, so buttons must wait until it is back."""
        right, down = round(yaw / DEGREES_PER_PIXEL), round(pitch / DEGREES_PER_PIXEL)
        if right or down:
            fake_input(self._display, X.MotionNotify, detail=True, x=right, y=down)
            self._display.sync()
        return bool(right or down)

    def await_pointer(self) -> None:
        """The game puts it back in the middle once it has turned, unless a dialog is up, as after death."""
        deadline = time.monotonic() + LONGEST_FRAME_SECONDS
        while time.monotonic() < deadline:
            pointer = self._window.query_pointer()
            if pointer.root_x == pointer.root_y == SIDE // 2:
                return
            time.sleep(POLL_SECONDS)

    def picture(self) -> NDArray[np.uint8]:
        height, width = self._size
        image = self._window.get_image(0, 0, width, height, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(height, width, 4)[..., 2::-1].copy()

    def close(self) -> None:
        with contextlib.suppress(*FAULTS, OSError):
            self._display.close()


def _whole_line(path: Path) -> str | None:
    with contextlib.suppress(FileNotFoundError):
        if (text := path.read_text()).endswith("\n"):
            return text.strip()
    return None
