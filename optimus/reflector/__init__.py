"""Verdicts on a sub-goal under way, from experience."""
