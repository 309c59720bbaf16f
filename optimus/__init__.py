"""A Minecraft agent that plans from a recipe graph and plays from pixels."""

from typing import TYPE_CHECKING, Any

from optimus.worlds.registration import register_worlds

if TYPE_CHECKING:
    from optimus.agent import Agent
    from optimus.recipes import Recipes

__all__ = ["Agent", "Recipes"]

register_worlds()


def __getattr__(name: str) -> Any:
    """Each is imported when first used: the agent brings in torch and numba, and the recipes networkx."""
    if name == "Agent":
        from optimus.agent import Agent

        return Agent
    if name == "Recipes":
        from optimus.recipes import Recipes

        return Recipes
    raise AttributeError(f"module 'optimus' has no attribute {name!r}")
