"""Where memories lie."""

import os
from pathlib import Path

import platformdirs

from optimus.core.errors import InputError
from optimus.core.files import explaining
from optimus.memory.database import Database

FILE = "memory.sqlite"
STARTER = Path(__file__).parents[1] / "data" / "memory" / "starter.sqlite"


def default_directory() -> Path:
    return Path(os.environ.get("OPTIMUS_MEMORY") or platformdirs.user_data_path("optimus") / "memory")


def is_default(path: Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(default_directory())  # `resolve` raises for a loop of links


def database_at(path: Path, *, writes: bool) -> Database:
    with explaining(f"Cannot use {path}"):
        file = next(filter(Path.is_file, (path, path / FILE)), None)
        is_empty = not file and path.is_dir() and not any(path.iterdir())
        if writes and file != path:
            path.mkdir(parents=True, exist_ok=True)
    if writes and file == path:
        raise InputError(f"{path} is a file. A memory that learns is a directory.")
    if writes and not all(os.access(each, os.W_OK) for each in (path, file or path)):  # or an episode would be lost
        raise InputError(f"{path} is read-only, so that memory cannot learn. Copy it, or use it without learning.")
    if writes or file:
        return Database.open(file or path / FILE, writes=writes)
    if is_default(path):  # as it will be once something opens it to learn
        return Database.open(STARTER, writes=False)
    if is_empty:
        return Database.in_memory()
    raise InputError(f"There is no memory in {path}.")
