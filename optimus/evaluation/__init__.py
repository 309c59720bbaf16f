"""Plays suites of tasks on many workers, and reports how the agent did."""
