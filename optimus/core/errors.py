"""Errors that are the user's or a service's to fix, as opposed to bugs."""


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with 2."""


class ServiceError(RuntimeError):
    """A model, server or game failed. It says nothing about the task, so it is never scored; the exit code is 3."""
