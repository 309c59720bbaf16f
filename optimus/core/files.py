"""Writes that are either whole or absent, wherever the process is killed, and the lock that keeps others out."""

import itertools
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from optimus.core.errors import InputError

LOCK, RUNS = ".lock", Path("runs")


def fresh_directory(parent: Path = RUNS) -> Path:
    """A folder named for this moment. It is not made until something is written."""
    now = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    paths = (parent / (f"{now}_{attempt}" if attempt > 1 else now) for attempt in itertools.count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def locked(directory: Path, activity: str) -> Iterator[None]:
    """Makes the directory if need be. The lock ends with its holder."""
    lock = FileLock(directory / LOCK, blocking=False)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is {activity} in {directory}.") from None
    except OSError as error:
        raise InputError(f"Cannot write in {directory}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` only if all goes well."""
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def append_line(path: Path, line: str) -> None:
    with path.open("ab") as file:
        file.write(f"{line}\n".encode())
        file.flush()
        os.fsync(file)


def whole_lines(path: Path) -> list[bytes]:
    """The lines of a JSON Lines file, less a last one that was cut short."""
    *lines, unended = (path.read_bytes() if path.exists() else b"").split(b"\n")
    try:
        json.loads(unended)
    except ValueError:
        return lines
    return [*lines, unended]


def mend_lines(path: Path) -> None:
    """Makes a JSON Lines file safe to append to."""
    write_whole(path, b"".join(line + b"\n" for line in whole_lines(path)))
