"""Writes that are whole or absent wherever the process is killed, locks, and errors that say what failed."""

import errno
import itertools
import json
import lzma
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from optimus.core.errors import InputError, ServiceError

LOCK, RUNS = ".lock", Path("runs")
OUTAGES = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO
LARGEST_NUMBER = 1e100  # so that sums of them stay finite


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    """Begins the message with `failure`. A full or failing disk is a `ServiceError`, and the rest is bad input."""
    try:
        yield
    except OSError as error:
        kind = ServiceError if error.errno in OUTAGES else InputError
        raise kind(f"{failure}: {error.strerror or error}.") from None
    except RecursionError:
        raise InputError(f"{failure}: it is nested too deeply.") from None
    except (ValueError, lzma.LZMAError) as error:
        raise InputError(f"{failure}: {str(error).rstrip('.')}.") from None


def fresh_directory(parent: Path = RUNS) -> Path:
    """A folder named for this moment. It is not made until something is written."""
    now = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    paths = (parent / (f"{now}_{attempt}" if attempt > 1 else now) for attempt in itertools.count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def locked(directory: Path, activity: str) -> Iterator[None]:
    """Makes the directory if need be. The lock ends with its holder."""
    lock = FileLock(directory / LOCK, blocking=False)
    with explaining(f"Cannot write in {directory}"):
        directory.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout):
            lock.acquire()
    if not lock.is_locked:
        raise InputError(f"Another process is {activity} in {directory}.")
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


def append_line(path: Path, line: str, *, syncs: bool = True) -> None:
    with path.open("ab") as file:
        file.write(f"{line}\n".encode())
        if syncs:
            file.flush()
            os.fsync(file)


def whole_lines(path: Path) -> list[bytes]:
    """The lines of a JSON Lines file, less a last one that was cut short."""
    *lines, unended = path.read_bytes().split(b"\n")
    try:
        json.loads(unended)
    except ValueError:
        return lines
    return [*lines, unended]


def mend_lines(path: Path) -> None:
    """Makes a JSON Lines file safe to append to. It works in place, since the disk may have no room for a copy."""
    with path.open("ab") as file:
        whole = sum(len(line) + 1 for line in whole_lines(path))
        if whole > file.tell():
            file.write(b"\n")
        else:
            file.truncate(whole)


def parse_json(text: bytes) -> Any:
    """Refuses NaN, infinity and numbers past `LARGEST_NUMBER`, which no figure or chart can be made from."""
    return json.loads(text, parse_int=partial(_bounded, int), parse_float=_bounded_float, parse_constant=_bounded_float)


def _bounded(convert: Callable[[str], float], digits: str) -> float:
    if not abs(float(digits)) <= LARGEST_NUMBER:
        raise ValueError(f"the number {digits[:20]} is out of range")
    return convert(digits)


_bounded_float = partial(_bounded, float)
