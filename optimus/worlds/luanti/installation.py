"""Finds the installed game, and builds the library that puts it in lockstep."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from optimus.core.errors import ServiceError

INSTALL = "sudo apt-get install minetest xvfb libgl1-mesa-dri"
GAME_FOLDERS = ("/usr/games", "/usr/local/games")  # not on every PATH


@dataclass(frozen=True)
class Installation:
    minetest: Path
    xvfb: Path
    data: Path  # holds the shaders and the games


def find_installation() -> Installation:
    if sys.platform != "linux":
        raise ServiceError("Luanti is driven through Xvfb, which needs Linux.")
    minetest, xvfb = find_minetest(), shutil.which("Xvfb")
    if minetest is None or xvfb is None:
        raise ServiceError(f"{'Xvfb' if minetest else 'minetest'} is not installed. On Debian 12: {INSTALL}")
    prefix = minetest.resolve().parent.parent
    for data in (prefix / "share/games/minetest", prefix / "share/minetest", prefix):
        if (data / "games/minetest_game").is_dir():
            return Installation(minetest, Path(xvfb), data)
    raise ServiceError(f"{minetest} came without minetest_game. On Debian 12: {INSTALL}")


def find_minetest() -> Path | None:
    found = shutil.which("minetest", path=os.pathsep.join([*os.get_exec_path(), *GAME_FOLDERS]))
    return Path(found).absolute() if found else None


def cache_folder() -> Path:
    return platformdirs.user_cache_path("optimus") / "luanti"


def lockstep_library() -> Path:
    """Compiled once for each version of its source."""
    source = Path(__file__).with_name("lockstep.c")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:16]
    library = cache_folder() / f"lockstep-{platform.machine()}-{digest}.so"
    if library.exists():
        return library
    if not (compiler := shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")):
        raise ServiceError("Lockstep needs a C compiler. On Debian: sudo apt-get install gcc libc6-dev")
    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.parent) as folder:
            built = Path(folder, library.name)
            command = [compiler, "-O2", "-shared", "-fPIC", "-o", str(built), str(source), "-ldl", "-lpthread"]
            subprocess.run(command, check=True, capture_output=True, text=True)
            built.replace(library)
    except subprocess.CalledProcessError as error:
        raise ServiceError(f"{compiler} cannot build the lockstep library:\n{error.stderr.strip()}") from None
    except OSError as error:
        raise ServiceError(f"Cannot write the lockstep library to {library.parent}: {error.strerror}.") from None
    return library
