import subprocess
import sys

import pytest

PROBE = "import importlib.util; importlib.util.find_spec('gymnasium')"


@pytest.mark.parametrize(
    "imports", ["import optimus, gymnasium", "import gymnasium, optimus", f"import optimus; {PROBE}; import gymnasium"]
)
def test_the_worlds_are_registered_in_any_order_of_imports(imports):
    code = f"{imports}; print(*sorted(id for id in gymnasium.registry if id.startswith('optimus/')))"
    child = subprocess.run([sys.executable, "-W", "error", "-c", code], capture_output=True, text=True, check=True)
    assert child.stdout.split() == ["optimus/Luanti-v0", "optimus/MineDojo-v0", "optimus/Overworld-v0"]
