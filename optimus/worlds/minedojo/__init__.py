"""Minecraft 1.11.2, through MineDojo."""
