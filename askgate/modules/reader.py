"""What the pipeline needs of a reader."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import dspy

from askgate.errors import AskgateError
from askgate.evidence.finding import Finding
from askgate.evidence.working import needs_working
from askgate.gate import ACTION_PATH
from askgate.modules.open_judgements import is_open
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
    warnings: tuple[str, ...] = ()  # about the reader itself, for every verdict that it has a part in
    is_free = False  # whether a call costs no money
    infers_facts = True  # whether it can tell a yes-or-no fact from words that do not name it
    reads_figures = False  # whether it may vouch for a value with digits that its quote does not spell
    settles_action = True  # whether its word lifts code's doubt that the action was asked for

    def may_settle(self, finding: Finding) -> bool:
        """Whether its quote lifts this doubt. A reader may take on less than every open judgement, and never more."""
        return is_open(finding)

    def to_annotate(self, state: CheckState) -> set[str]:
        """The paths that are worth a call of `annotate`: the open, the contested, and what working could ground."""
        paths = {
            f.field.path for f in state.findings if is_open(f) or needs_working(f) or (f.contested and not f.doubt)
        }
        return paths | {ACTION_PATH} if state.action.doubt and not state.consent else paths

    def beside_inputs(self, state: CheckState) -> dict[str, Any]:
        """What the modules take besides their signature's input fields."""
        return {}

    def embedder(self) -> Callable[[Sequence[str]], Any] | None:
        """What turns texts into unit vectors, if this reader can rerank clauses by meaning."""
        return None

    def metered(self, meter: Meter) -> AbstractContextManager[object]:
        """The context in which the modules run for one check, adding what they use to `meter`."""
        return nullcontext()
