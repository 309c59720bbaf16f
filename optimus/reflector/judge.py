"""What the reflector asks of whatever gives its verdicts."""

from collections.abc import Sequence
from typing import Protocol

from optimus.core.events import Listener
from optimus.core.experience import Clip, Match, Opinion


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def judge(self, clip: Clip, matches: Sequence[Match], tick: int, emit: Listener) -> Opinion:
        """`matches` holds the nearest cases of each verdict, nearest first. An empty pool gives none."""
