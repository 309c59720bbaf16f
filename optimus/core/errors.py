"""Errors that are the user's to fix, as opposed to bugs."""


class InputError(ValueError):
    """Bad input. The message names the cause; the command line prints it and exits with 2."""
