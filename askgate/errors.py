"""The errors that askgate raises."""


class AskgateError(Exception):
    """The base of every error that askgate raises on purpose."""


class InputError(AskgateError, ValueError):
    """The caller's mistake: a message, tool, task, setting or file that cannot be used as it is."""


class LimitExceeded(InputError):
    """The input is past one of the documented size limits."""
