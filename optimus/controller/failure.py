"""How the controller gives a step back to the planner."""


class StepFailedError(Exception):
    """The step cannot be finished as planned. The message says why."""
