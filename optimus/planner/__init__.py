"""From task text to a goal, and from a goal to steps."""
