"""The garbage collector, in the processes that Optimus starts itself."""

import atexit
import gc

FULL_SWEEP_EVERY = 1000  # sweeps of the middle generation. Python's own is 10


def sweep_seldom() -> None:
    """Importing torch makes a million objects that last. Sweeping them as they come, and at exit, takes seconds."""
    gc.set_threshold(*gc.get_threshold()[:2], FULL_SWEEP_EVERY)
    atexit.register(gc.freeze)
