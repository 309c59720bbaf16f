"""Where memories lie."""

import os
from pathlib import Path

import platformdirs

from optimus.core.errors import InputError
from optimus.memory.database import Database

FILE = "memory.sqlite"
STARTER = Path(__file__).parents[1] / "data" / "memory" / "starter.sqlite"


def default_directory() -> Path:
    return Path(os.environ.get("OPTIMUS_MEMORY") or platformdirs.user_data_path("optimus") / "memory")


def is_default(path: Path) -> bool:
    return path.resolve() == default_directory().resolve()


def database_at(path: Path, *, writes: bool) -> Database:
    try:
        if not writes:
            return _for_reading(path)
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{path} is a file. A memory that learns is a directory.") from None
    except OSError as error:
        raise InputError(f"Cannot use {path}: {error.strerror}.") from None
    return Database.open(path / FILE, writes=True)


def _for_reading(path: Path) -> Database:
    for file in (path, path / FILE):
        if file.is_file():
            return Database.open(file, writes=False)
    if is_default(path):  # as it will be once something opens it to learn
        return Database.open(STARTER, writes=False)
    if path.is_dir() and not any(path.iterdir()):
        return Database.in_memory()
    raise InputError(f"There is no memory in {path}.")
