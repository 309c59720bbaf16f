"""The decorator for compiled functions."""

import functools
import hashlib
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba import types
from numba.core import event as numba_events
from numpy.typing import NDArray

from optimus.core.errors import ServiceError

type Array = NDArray[Any]
COMPILING = "Compiling for this machine. This happens once, and takes about 40 s."


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. Arithmetic is strict, so results are the same on every machine."""
    return _compile(function)


def hot_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel for inner loops. It is inlined, and may not allocate, which spares it counting references to arrays."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    # numba checks only a function's own file for changes, and would keep stale copies of the kernels that it calls.
    config: Any = numba.config
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    usual, config.CACHE_DIR = config.CACHE_DIR, folder
    try:
        compiled: Any = numba.njit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError as error:  # nothing is compiled yet, so it is numba finding nowhere to write
        raise ServiceError(
            f"Cannot keep compiled code in {folder}. Set XDG_CACHE_HOME to a writable folder."
        ) from error
    finally:
        config.CACHE_DIR = usual
    _notice.kernels.add(compiled)
    # Left alone, numba compiles a kernel anew for each constant that another kernel passes to it.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kwargs: resolve(tuple(map(types.unliteral, args)), kwargs)
    return cast(Function, compiled)


@functools.cache
def _cache_folder(package: Path) -> str:
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    digest = hashlib.sha256(b"".join(source for source in sources if b"kernel\ndef " in source)).hexdigest()
    return str(platformdirs.user_cache_path("optimus") / "kernels" / digest[:16])


class _CompileNotice(numba_events.Listener):
    """Logs the first kernel's compilation. numba raises this event only when its cache has nothing to offer."""

    def __init__(self) -> None:
        self.kernels: set[object] = set()
        self._said = False

    def on_start(self, event: Any) -> None:
        if not self._said and event.data["dispatcher"] in self.kernels:
            self._said = True
            logging.getLogger(__name__).warning(COMPILING)

    def on_end(self, event: Any) -> None:
        pass


_notice = _CompileNotice()
numba_events.register("numba:compile", _notice)  # type: ignore[no-untyped-call]
