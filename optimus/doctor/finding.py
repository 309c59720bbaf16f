"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    status: Literal["ok", "absent", "failed"]  # what is absent is needed only for some uses
    detail: str
    fix: str | None = None
