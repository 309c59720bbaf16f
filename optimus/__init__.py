"""A Minecraft agent that plans from a recipe graph and plays from pixels."""

from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from optimus.agent import Agent

__all__ = ["Agent"]

gymnasium.register("optimus/Overworld-v0", entry_point="optimus.worlds.overworld.env:Overworld")
gymnasium.register("optimus/Luanti-v0", entry_point="optimus.worlds.luanti.env:Luanti", nondeterministic=True)
gymnasium.register("optimus/MineDojo-v0", entry_point="optimus.worlds.minedojo.env:MineDojo", nondeterministic=True)


def __getattr__(name: str) -> Any:
    """The agent brings in torch and numba, which planning alone has no use for."""
    if name == "Agent":
        from optimus.agent import Agent

        return Agent
    raise AttributeError(f"module 'optimus' has no attribute {name!r}")
