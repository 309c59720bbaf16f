"""Regenerates `data/luanti/facts.json` from the installed game: `python -m optimus.worlds.luanti.facts`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from optimus.core.luanti_facts import FACTS
from optimus.worlds.luanti.engine import Engine
from optimus.worlds.luanti.env import Luanti

DIGITS = 4  # the engine's times are single-precision


def dump_facts(engine: Engine) -> Any:
    with engine.guarded():
        return _tidied(engine.ask("facts"))


def as_text(facts: Mapping[str, Mapping[str, Any]]) -> str:
    """JSON with one line for each item, so that a change in the game reads well in a diff."""

    def lines(rows: Mapping[str, Any]) -> str:
        return ",\n".join(f'"{name}":{json.dumps(row, separators=(",", ":"))}' for name, row in rows.items())

    return "{\n" + ",\n".join(f'"{section}":{{\n{lines(rows)}\n}}' for section, rows in facts.items()) + "\n}\n"


def _tidied(value: Any) -> Any:
    """The engine writes an empty table as null, and every number as a float."""
    if isinstance(value, dict):
        return {key: _tidied(each) for key, each in sorted(value.items()) if each is not None}
    if isinstance(value, list):
        return list(map(_tidied, value))
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, DIGITS)
    return value


def main() -> None:
    with Luanti(view_distance=20) as world:
        world.reset(seed=1)
        Path(str(FACTS)).write_text(as_text(dump_facts(world.running_play().engine)), encoding="utf-8")
    print(f"Wrote {FACTS}")


if __name__ == "__main__":
    main()
