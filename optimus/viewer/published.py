"""What the papers report."""

import tomllib
from importlib.resources import files
from typing import Any


def published(name: str) -> dict[str, Any]:
    """A table of `published.toml`."""
    return dict(tomllib.loads((files("optimus.viewer") / "published.toml").read_text("utf-8"))[name])
