"""The errors that askgate raises."""


class AskgateError(Exception):
    """The base of every error that askgate raises on purpose."""


class InputError(AskgateError, ValueError):
    """The caller's mistake: a message, tool, task, setting or file that cannot be used as it is."""


class LimitExceeded(InputError):
    """The input is past one of the documented size limits."""


class StoreError(AskgateError):
    """The store could not be opened, read or written. What was being done was not acknowledged."""

    result: object = None
    """What the tool returned, if it ran and only its result could not be stored."""


class UnknownVerdict(AskgateError, LookupError):
    """No stored verdict has this id: it is mistyped, forgotten, expired, or in another process's default store."""


class NotCleared(AskgateError):
    """The verdict does not let its call run, or no longer does."""


class OutcomeUnknown(AskgateError):
    """The call was started and has no result: it is still running, it raised, or its worker died."""
