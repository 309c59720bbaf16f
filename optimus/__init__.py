"""A Minecraft agent that plans from a recipe graph and plays from pixels."""

from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from optimus.agent import Agent
    from optimus.recipes import Recipes

__all__ = ["Agent", "Recipes"]

gymnasium.register("optimus/Overworld-v0", entry_point="optimus.worlds.overworld.env:Overworld")
gymnasium.register("optimus/Luanti-v0", entry_point="optimus.worlds.luanti.env:Luanti", nondeterministic=True)
gymnasium.register("optimus/MineDojo-v0", entry_point="optimus.worlds.minedojo.env:MineDojo", nondeterministic=True)


def __getattr__(name: str) -> Any:
    """Each is imported when first used: the agent brings in torch and numba, and the recipes networkx."""
    if name == "Agent":
        from optimus.agent import Agent

        return Agent
    if name == "Recipes":
        from optimus.recipes import Recipes

        return Recipes
    raise AttributeError(f"module 'optimus' has no attribute {name!r}")
