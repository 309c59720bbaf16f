import os
import subprocess
import sys

import pytest

from optimus.core.kernel import COMPILING

SOURCE = """
import numba
from optimus.core.kernel import kernel

@kernel
def double(x):
    return 2 * x

print(numba.njit(lambda: 1)(), double(1), double(1.5))
"""


@pytest.fixture
def run(tmp_path):
    (script := tmp_path / "doubling.py").write_text(SOURCE)
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    return lambda: subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)


def test_compiling_is_announced_once_and_only_when_a_kernel_needs_it(run):
    first, second = run(), run()
    assert (first.stdout, first.stderr) == ("1 2 3.0\n", COMPILING + "\n")
    assert (second.stdout, second.stderr) == ("1 2 3.0\n", "")


def test_with_nowhere_to_keep_them_it_says_what_to_set(run, tmp_path):
    for folder in "cache", "__pycache__":
        (tmp_path / folder).write_text("in the way, even of root")
    assert "Set XDG_CACHE_HOME" in run().stderr.splitlines()[-1]
