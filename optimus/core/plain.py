"""Events, actions and what a memory stores, as JSON."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, default=plain, indent=indent)


def plain(value: Any) -> Any:
    """One level of what `json` does not know: numpy's arrays and numbers, bytes, any mapping, or a dataclass."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Mapping):
        return dict(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
