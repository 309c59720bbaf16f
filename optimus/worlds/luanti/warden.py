"""A program that starts others for its parent, and outlives the parent just long enough to clean up.

Each line on its input is a program to start. When the input ends, which it does however the parent dies, or when
one of the programs ends, it stops them all and removes their home. It is run by path, so it imports none of ours.
"""

import ctypes
import fcntl
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
from functools import partial
from pathlib import Path

ENDINGS = {signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT}
PR_SET_PDEATHSIG = 1
CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
GRACE_SECONDS = 3


def main(home: Path) -> None:
    children: list[tuple[subprocess.Popen[bytes], int]] = []
    try:
        can_isolate = _can_leave_the_network()
        for ending in ENDINGS:
            signal.signal(ending, _leave)
        for line in sys.stdin:
            order = json.loads(line)
            with (home / order["output"]).open("wb") as output:
                child = subprocess.Popen(
                    order["command"],
                    env=order["environment"],
                    cwd=home,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    preexec_fn=partial(_confine, order["stop"], order["offline"] and can_isolate),
                )
            children.append((child, order["stop"]))
    finally:
        signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS)
        for child, stop in reversed(children):
            child.send_signal(stop)
            try:
                child.wait(GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
        shutil.rmtree(home, ignore_errors=True)


def _leave(*_: object) -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS)
    sys.exit()


def _confine(stop: int, offline: bool) -> None:
    """Runs in the new process, and has the system stop it should the warden itself be killed."""
    if offline:
        _leave_the_network()
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, stop)


def _can_leave_the_network() -> bool:
    """Tried in a process of its own, as some systems grant the new network and then forbid its loopback."""
    if (trial := os.fork()) == 0:
        try:
            _leave_the_network()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(trial, 0)[1] == 0


def _leave_the_network() -> None:
    if ctypes.CDLL(None).unshare(CLONE_NEWUSER | CLONE_NEWNET):
        raise OSError("no network namespace")
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
