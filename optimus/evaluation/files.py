"""Writes that are either whole or absent, wherever the process is killed."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
