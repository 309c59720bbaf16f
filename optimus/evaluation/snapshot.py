"""An evaluation's own copy of its memory. Nothing else writes to it, and it never changes during a pass."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from optimus.memory.memory import Memory


@dataclass(frozen=True)
class Snapshot:
    file: Path  # on the driver
    modified: int  # tells a worker that holds it open that this is another pass
    content: NDArray[np.uint8] | None = field(default=None, compare=False)  # for a worker on another machine

    @classmethod
    def of(cls, file: Path) -> Self:
        return cls(file.absolute(), file.stat().st_mtime_ns)

    def open(self) -> Memory:
        return Memory.open(self.file, learns=False) if self.content is None else Memory.from_bytes(self.content.data)
