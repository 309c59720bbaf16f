"""Carries out sub-goals from pixels: see, map, route, act."""
