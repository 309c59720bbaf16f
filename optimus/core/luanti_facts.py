"""What Luanti's engine says of its own rules, as dumped by `optimus.worlds.luanti.facts`, and our names for things."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from optimus.core.tables import Row

FOLDER = files("optimus") / "data" / "luanti"
FACTS = FOLDER / "facts.json"


@cache
def read_facts() -> Mapping[str, Row]:
    facts: Mapping[str, Row] = json.loads(FACTS.read_text(encoding="utf-8"))
    return facts


@cache
def short_names() -> Mapping[str, str]:
    """By the engine's `mod:name`. The mod is left off, unless that would confuse two items as with `wool:red`."""
    parts = {full: full.split(":") for full in read_facts()["items"]}
    namesakes = Counter(name for _, name in parts.values())
    return {
        full: name if mod == "default" or namesakes[name] == 1 else f"{mod}_{name}"
        for full, (mod, name) in parts.items()
    }
