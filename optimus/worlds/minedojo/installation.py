"""Imports MineDojo beside current packages, and checks that its game can be launched."""

import contextlib
import importlib
import io
import os
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from optimus.core.errors import ServiceError
from optimus.worlds.programs import version_of

INSTALL = "In the clone: make minedojo"
GET_JAVA = "Put Java 8 first on PATH, as with: conda install -c conda-forge openjdk=8"
JAVA_8 = "1.8."


@cache
def import_minedojo() -> Any:
    try:
        with contextlib.redirect_stderr(io.StringIO()):  # gym's notice of its retirement, and a count of tasks
            package = importlib.import_module("minedojo")
    except Exception as error:  # beside the wrong version of a package it raises more than ImportError
        raise ServiceError(f"MineDojo does not import: {error}. {INSTALL}") from None
    vars(np).setdefault("unicode_", np.str_)  # gone from numpy 2
    package.sim.spaces.Dict.keys = lambda space: space.spaces.keys()  # it was written for gym 0.21's
    return package


def java_version() -> str:
    program = shutil.which("java")
    return version_of(Path(program), "-version", r'version "([^"]+)"') if program else "none"


def prepare_launch() -> None:
    """MineDojo takes minutes to report any of these faults, and all of them as one EOFError."""
    if sys.platform == "win32":
        raise ServiceError("MineDojo does not run on Windows.")
    if not (version := java_version()).startswith(JAVA_8):
        raise ServiceError(f"MineDojo needs Java 8, but found {version}. {GET_JAVA}")
    if sys.platform == "linux" and not os.getenv("DISPLAY"):
        if not shutil.which("xvfb-run"):
            raise ServiceError("MineDojo needs a display, or xvfb-run. On Debian: sudo apt-get install xvfb xauth")
        os.environ["MINEDOJO_HEADLESS"] = "1"
