"""MineDojo's own harvest and tech-tree tasks."""

import difflib
import importlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from optimus.core.errors import InputError
from optimus.core.goal import Goal
from optimus.worlds.minedojo.installation import import_minedojo

KINDS = ("harvest", "techtree")


@dataclass(frozen=True)
class Task:
    kind: str
    arguments: Mapping[str, Any]  # for `minedojo.make`
    goal: Goal  # a tech-tree task also wants the item used


def task_ids() -> list[str]:
    return [name for name in import_minedojo().tasks.ALL_PROGRAMMATIC_TASK_IDS if name.startswith(KINDS)]


def find_task(name: str) -> Task:
    """From a copy of its description. Made by its id, a task could be made only once, and never with rays."""
    if name not in (names := task_ids()):
        nearest = "".join(f" The nearest is {each}." for each in difflib.get_close_matches(name, names, 1))
        raise InputError(f"MineDojo has no harvest or tech-tree task {name!r}.{nearest}")
    package, config = import_minedojo(), importlib.import_module("omegaconf").OmegaConf
    arguments = config.to_container(config.create(package.tasks.ALL_TASKS_SPECS[name]))
    if "__cls__" not in arguments:
        raise InputError(f"minedojo.make({name!r}) has used up that task's description in this process.")
    kind, _ = arguments.pop("__cls__"), arguments.pop("prompt")
    given = [package.sim.InventoryItem(slot, **row) for slot, row in arguments.pop("initial_inventory", {}).items()]
    if given:
        arguments["initial_inventory"] = given
    if kind == "techtree":
        return Task(kind, arguments, Goal(arguments["tech_item"]))
    held = sum((Counter({each.name: each.quantity or 1}) for each in given), Counter[str]())
    return Task(kind, arguments, Goal(arguments["target_names"], arguments["target_quantities"]).on_top_of(held))
