"""The file that trained weights go to."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from optimus.controller.network import Network, load_network, save_network
from optimus.core.files import explaining


def check_output(path: Path) -> None:
    """Fails now, and not after training, if `path` cannot be written or holds anything but weights."""
    with explaining(f"Cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
        is_taken = path.exists()
    if is_taken:
        load_network(path)


def store(network: Network, path: Path, notes: Mapping[str, str]) -> None:
    with explaining(f"Cannot write {path}"):
        save_network(network, path, notes)
