"""The garbage collector, in the processes that Optimus starts itself."""

import functools
import gc
import sys

FULL_SWEEP_EVERY = 1000  # sweeps of the middle generation. Python's own is 10


def sweep_seldom() -> None:
    """Importing torch makes a million objects that last. Sweeping them as they come takes seconds."""
    gc.set_threshold(*gc.get_threshold()[:2], FULL_SWEEP_EVERY)


def sweep_now() -> None:
    """What survives the first sweep after an import is taken to last, and is not walked again."""
    gc.collect()
    _freeze_once(len(sys.modules))


@functools.cache
def _freeze_once(modules: int) -> None:
    gc.freeze()
