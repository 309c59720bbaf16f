"""A Minecraft agent that plans from a recipe graph and plays from pixels."""

import gymnasium

gymnasium.register("optimus/Overworld-v0", entry_point="optimus.worlds.overworld.env:Overworld")
