"""The decorator for compiled functions."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import platformdirs
from numba import types
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Arithmetic is strict, so results are the same on every machine."""
    return _compile(function)


def hot_kernel(function: Function) -> Function:
    """A kernel for inner loops. It is inlined, and may not allocate, which spares it counting references to arrays."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    # numba checks only a function's own file for changes, and would keep stale copies of the kernels that it calls.
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        compiled: Any = numba.njit(cache=True, error_model="numpy", **options)(function)
    finally:
        config.CACHE_DIR = usual
    # Left alone, numba compiles a kernel anew for each constant that another kernel passes to it.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kwargs: resolve(tuple(map(types.unliteral, args)), kwargs)
    return cast(Function, compiled)


@functools.cache
def _cache_folder(package: Path) -> str:
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    digest = hashlib.sha256(b"".join(source for source in sources if b"kernel\ndef " in source)).hexdigest()
    return str(platformdirs.user_cache_path("optimus") / "kernels" / digest[:16])
