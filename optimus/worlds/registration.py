"""Registers the worlds with gymnasium, without importing it: that takes longer than all of `optimus --help`."""

import copy
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_worlds() -> None:
    """Now, or else as soon as gymnasium is imported."""
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _Finder())


def _register(gymnasium: ModuleType) -> None:
    gymnasium.register("optimus/Overworld-v0", "optimus.worlds.overworld.env:Overworld")
    gymnasium.register("optimus/Luanti-v0", "optimus.worlds.luanti.env:Luanti", nondeterministic=True)
    gymnasium.register("optimus/MineDojo-v0", "optimus.worlds.minedojo.env:MineDojo", nondeterministic=True)


class _Finder:
    """Has the other finders find gymnasium, and adds a step to its loading. wrapt's hooks are as slow to import."""

    def find_spec(self, name: str, path: Any, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if not isinstance(finder, _Finder))
        spec = next(filter(None, specs))
        loader: Any = copy.copy(spec.loader)  # it may serve other modules too
        execute = loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            execute(module)
            _register(module)

        spec.loader, loader.exec_module = loader, execute_and_register
        return spec
