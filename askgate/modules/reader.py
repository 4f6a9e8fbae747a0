"""What the pipeline needs of a reader, and how one is chosen."""

from contextlib import AbstractContextManager, nullcontext

import dspy

from askgate.errors import AskgateError, InputError
from askgate.modules.case import Meter


class ReaderFailed(AskgateError):
    """A reader gave no usable answer. The message finishes "The reader ..." and holds none of the users' text."""


class Reader(dspy.Module):  # type: ignore[misc]
    """One module for each signature. They are called with its input fields and predict its output fields.

    Nothing that they predict is trusted, so a reader needs no safeguards of its own.
    """

    extract: dspy.Module  # ExtractFacts
    annotate: dspy.Module  # AnnotateSlots

    def metered(self, meter: Meter) -> AbstractContextManager[object]:
        """The context in which the modules run for one check, adding what they use to `meter`."""
        return nullcontext()


def choose_reader(reader: object, timeout: float | None) -> Reader | None:
    """The reader for `Gate(reader=...)`. Code has always read first, so "none" needs no module."""
    if timeout is not None and (type(timeout) not in (int, float) or not 0 < timeout <= 86_400):
        raise InputError(f"timeout is {timeout!r}. Give a number of seconds above 0 and within a day, such as 30.")
    if reader is None or reader == "none":
        return None
    # Imported late: DSPy's predictors and model clients take longer to load than all the rest.
    from askgate.modules.language_model import LanguageModelReader

    return LanguageModelReader(reader, timeout)
