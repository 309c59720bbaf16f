"""The decorator for compiled functions."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import platformdirs
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Arithmetic is strict, so results are the same on every machine."""
    return _compile(function)


def hot_kernel(function: Function) -> Function:
    """A kernel for inner loops. It may not allocate, which spares it counting references to its arrays."""
    return _compile(function, _nrt=False)


def _compile(function: Function, **options: Any) -> Function:
    # numba checks only a function's own file for changes, and would keep stale copies of the kernels that it calls.
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy", **options)(function))
    finally:
        config.CACHE_DIR = usual


@functools.cache
def _cache_folder(package: Path) -> str:
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    digest = hashlib.sha256(b"".join(source for source in sources if b"kernel\ndef " in source)).hexdigest()
    return str(platformdirs.user_cache_path("optimus") / "kernels" / digest[:16])
