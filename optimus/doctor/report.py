"""Tries a world on this machine, and writes a report that can be sent with a question."""

import json
import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from optimus.core.errors import ServiceError
from optimus.core.files import explaining
from optimus.core.kernel import Array
from optimus.doctor.finding import Finding
from optimus.worlds.catalogue import open_world
from optimus.worlds.conformance.suite import check_world

REPORT, PICTURES = "report.json", "pictures.png"
SEND = "Send the report with an issue"


def try_world(name: str, pictures: list[Array]) -> Iterator[Finding]:
    """Adds to `pictures` what each check saw."""
    try:
        env, stage, game = open_world(name)
        with env:
            for result in check_world(env, stage, game):
                pictures.append(result.picture)
                check, fix = f"{name}: {result.check}", None if result.passed else SEND
                yield Finding(check, "ok" if result.passed else "failed", result.measured, fix)
    except ServiceError as error:
        yield Finding(f"{name}: the game", "failed", str(error), f"Mend what is listed above. If nothing is: {SEND}")


def summary(findings: Sequence[Finding], world: str | None) -> dict[str, Any]:
    return {
        "ok": all(finding.status != "failed" for finding in findings),
        "world": world,
        "system": platform.platform(),
        "python": platform.python_version(),
        "checks": [asdict(finding) for finding in findings],
    }


def write_report(folder: Path, report: dict[str, Any], pictures: Sequence[Array]) -> Path:
    with explaining(f"Cannot write the report to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / REPORT).write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
        (folder / PICTURES).unlink(missing_ok=True)
        if pictures:
            Image.fromarray(np.hstack(pictures)).save(folder / PICTURES)
    return folder / REPORT
