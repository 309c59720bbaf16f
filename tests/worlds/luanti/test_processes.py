"""Nothing of the game is left behind, and nothing of it is open to the network."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from optimus.core.errors import ServiceError
from optimus.worlds.luanti.installation import find_installation

PLAYER = """
import gymnasium, optimus
env = gymnasium.make("optimus/Luanti-v0", view_distance=20)
env.reset(seed=1)
print(flush=True)
while True:
    env.step({})
"""


def programs_of(parent, earlier=()):
    programs = [child for child in parent.children(recursive=True) if child not in earlier]
    (game,) = [program for program in programs if program.name() == "minetest"]
    return programs, game, Path(game.environ()["HOME"])


def assert_gone(programs, home):
    deadline = time.monotonic() + 10
    while not all(map(is_dead, programs)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert [program for program in programs if not is_dead(program)] == []
    assert not home.exists()


def is_dead(program):
    """An orphan stays a zombie where the first process reaps none, as in some containers."""
    try:
        return program.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_game_keeps_to_loopback_and_goes_with_a_crash_or_a_close(launch):
    earlier, env = psutil.Process().children(recursive=True), launch()
    env.reset(seed=1)
    programs, game, home = programs_of(psutil.Process(), earlier)
    assert home != Path.home()
    assert home.stat().st_mode & 0o077 == 0
    assert [each for program in programs for each in program.net_connections("tcp")] == []
    sockets = {str(file.readlink()) for file in Path(f"/proc/{game.pid}/fd").iterdir()}
    rows = [line.split() for line in Path(f"/proc/{game.pid}/net/udp").read_text().splitlines()[1:]]
    assert [row[1][:8] for row in rows if f"socket:[{row[9]}]" in sockets] == ["0100007F"] * 2  # server and client

    game.kill()
    with pytest.raises(ServiceError, match="Luanti stopped"):
        env.step({})
    assert_gone(programs, home)
    with pytest.raises(ServiceError, match="Call reset"):
        env.step({})

    env.reset(seed=1)
    programs, _, home = programs_of(psutil.Process(), earlier)
    env.close()
    assert_gone(programs, home)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_game_goes_with_the_program_that_launched_it(luanti_installed, ending):
    with subprocess.Popen(
        [sys.executable, "-c", PLAYER],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    ) as player:
        try:
            assert player.stdout.readline()
            programs, _, home = programs_of(psutil.Process(player.pid))
            os.killpg(player.pid, ending)
            player.wait(20)
        finally:
            player.kill()
    assert_gone(programs, home)


def test_a_game_that_cannot_start_is_quoted(launch, monkeypatch, tmp_path):
    (tmp_path / "minetest").write_text("#!/bin/sh\necho 'no OpenGL here' >&2\n")
    (tmp_path / "minetest").chmod(0o755)
    broken = replace(find_installation(), minetest=tmp_path / "minetest")
    monkeypatch.setattr("optimus.worlds.luanti.env.find_installation", lambda: broken)
    before = psutil.Process().children(recursive=True)
    with pytest.raises(ServiceError, match="no OpenGL here"):
        launch().reset()
    assert set(psutil.Process().children(recursive=True)) <= set(before)
