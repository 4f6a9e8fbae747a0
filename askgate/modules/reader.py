"""What the pipeline needs of a reader, and how one is chosen."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dspy

from askgate.errors import AskgateError, InputError
from askgate.modules.state import CheckState, Meter


class ReaderFailed(AskgateError):
    """A reader gave no usable answer. The message finishes "The reader ..." and holds none of the users' text."""


def describe_failure(error: Exception) -> str:
    """Finishes "The reader ...". A server's message may repeat the prompt or the key, so only its kind is given."""
    status = f", HTTP {code}" if isinstance(code := getattr(error, "status", None), int) else ""
    return str(error) if isinstance(error, ReaderFailed) else f"failed ({type(error).__name__}{status})"


class Reader(dspy.Module):  # type: ignore[misc]
    """One module for each signature. They are called with its input fields and predict its output fields.

    Nothing that they predict is trusted, so a reader needs no safeguards of its own.
    """

    extract: dspy.Module  # ExtractFacts
    annotate: dspy.Module  # AnnotateSlots
    judge: dspy.Module  # JudgeRule
    is_free = False  # whether a call costs no money

    def to_annotate(self, state: CheckState) -> set[str]:
        """The paths that are worth a call of `annotate`: by default the open and the contested."""
        return {f.field.path for f in state.findings if f.can_be_settled or (f.doubt is None and f.contested)}

    def beside_inputs(self, state: CheckState) -> dict[str, Any]:
        """What the modules take besides their signature's input fields."""
        return {}

    def embedder(self) -> Callable[[Sequence[str]], Any] | None:
        """What turns texts into unit vectors, if this reader can rerank clauses by meaning."""
        return None

    def metered(self, meter: Meter) -> AbstractContextManager[object]:
        """The context in which the modules run for one check, adding what they use to `meter`."""
        return nullcontext()


def choose_reader(reader: object, timeout: float | None) -> Reader | None:
    """The reader for `Gate(reader=...)`. Code has always read first, so "none" needs no module."""
    if timeout is not None and (type(timeout) not in (int, float) or not 0 < timeout <= 86_400):
        raise InputError(f"timeout is {timeout!r}. Give a number of seconds above 0 and within a day, such as 30.")
    if reader is None or reader == "none":
        return None
    if isinstance(reader, str) and reader.partition(":")[0] == "local":
        return _local_reader(reader.partition(":")[2])
    # Imported late: DSPy's predictors and model clients take longer to load than all the rest.
    from askgate.modules.language_model import LanguageModelReader

    return LanguageModelReader(reader, timeout)


def _local_reader(folder: str) -> Reader:
    if not all(find_spec(package) for package in ("torch", "transformers")):
        raise InputError('reader="local" needs the local extra. Install it with: pip install "askgate[local]"')
    from askgate.modules.local.reader import LocalReader

    return LocalReader(Path(folder).expanduser() if folder else None)
