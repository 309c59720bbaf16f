"""Unmodified Luanti (Minetest) with Minetest Game, behind the same contract as the embedded world."""
