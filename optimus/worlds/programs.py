"""Asks an installed program for its version."""

import re
import subprocess
from pathlib import Path

PATIENCE_SECONDS = 10


def version_of(program: Path, flag: str, pattern: str) -> str:
    try:
        said = subprocess.run([program, flag], capture_output=True, errors="replace", timeout=PATIENCE_SECONDS)
    except OSError, subprocess.TimeoutExpired:
        return "unknown"
    match = re.search(pattern, said.stdout + said.stderr)
    return match[1] if match else "unknown"
