"""A private home and the programs that run in it, none of which outlives this process."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

from optimus.core.errors import ServiceError

PATIENCE_SECONDS = 90
POLL_SECONDS = 0.002
LOG_LINES = 6


class Processes:
    def __init__(self) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="optimus-luanti-"))
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (it has to outlast the home, to say why that went)
        self._warden = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("warden.py"), self.home],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for the caller to handle
        )
        self.close = weakref.finalize(self, _dismiss, self._warden, self._log, self.home, os.getpid())

    def start(
        self, command: Sequence[object], environment: Mapping[str, str], *, stop: signal.Signals, offline: bool = False
    ) -> Path:
        """Returns the file that takes the program's output. `offline` gives it a network of its own, if allowed."""
        output = self.home / f"{Path(str(command[0])).name}.out"
        order = {
            "command": list(map(str, command)),
            "environment": {"HOME": str(self.home), "PATH": os.defpath, "LANG": "C", **environment},
            "output": output.name,
            "stop": stop,
            "offline": offline,
        }
        assert self._warden.stdin
        self._warden.stdin.write(json.dumps(order).encode() + b"\n")
        return output

    def await_result[Result](self, attempt: Callable[[], Result | None], awaited: str) -> Result:
        """Repeats `attempt` until it gives something, for as long as the programs live."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (result := attempt()) is None:
            if self._warden.poll() is not None:
                raise self.failure(f"Luanti stopped before {awaited}")
            if time.monotonic() > deadline:
                raise self.failure(f"Luanti hung for {PATIENCE_SECONDS} s before {awaited}")
            time.sleep(POLL_SECONDS)
        return result

    def failure(self, what: str) -> ServiceError:
        size = os.fstat(self._log.fileno()).st_size
        lines = os.pread(self._log.fileno(), 4096, max(size - 4096, 0)).decode(errors="replace").splitlines()
        return ServiceError("\n  ".join([f"{what}.", *lines[-LOG_LINES:]]))


def _dismiss(warden: subprocess.Popen[bytes], log: IO[bytes], home: Path, owner: int) -> None:
    if os.getpid() != owner:  # a forked child that exits must leave its parent's game alone
        return
    warden.terminate()
    with contextlib.suppress(BrokenPipeError):
        warden.communicate()
    log.close()
    shutil.rmtree(home, ignore_errors=True)  # in case the warden was killed
