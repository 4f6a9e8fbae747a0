"""The slots of a request that has no tool. Only a reader can name them."""

from dataclasses import replace

from askgate.evidence.quotes import is_said
from askgate.gate import Slot
from askgate.modules.annotation import share
from askgate.modules.reader import ReaderFailed
from askgate.modules.state import CheckState
from askgate.signatures import Annotation

_MOST_DETAILS = 50
_MOST_OPTIONS = 8
_LONGEST_LINE = 300
# A detail that the reader calls open is never settled by its own estimate.
_MOST_CLARITY = 0.9


def accept_details(state: CheckState, annotations: list[Annotation]) -> CheckState:
    if len(annotations) > _MOST_DETAILS:
        raise ReaderFailed(f"named more than {_MOST_DETAILS} details")
    # Where a reader names a detail twice, its doubt outweighs its assent.
    slots = [_detail(state, note) for note in sorted(annotations, key=lambda note: note.support != "stated")]
    return replace(state, details=list({slot.path: slot for slot in slots}.values()))


def _detail(state: CheckState, note: Annotation) -> Slot:
    # No slot here is code's own, so a bad claim spoils the whole answer: dropping it alone could clear the request.
    path = _line(note.path).lstrip("$")
    if not path:
        raise ReaderFailed("named a detail without a name")
    quoted = bool(note.quote.strip()) or note.support != "unstated"
    source = is_said(state.conversation, note.quote) if quoted else None
    if quoted and source is None:
        raise ReaderFailed("quoted words that are not in the evidence")
    named = {"path": path, "description": _line(note.description)}
    if note.support == "stated":
        # The words themselves are the value, so no amount or date can differ from its quote.
        return Slot.model_validate({**named, "value": note.quote, "source": source, "quote": note.quote})
    severity = share(note.severity)
    return Slot.model_validate(
        {
            **named,
            "doubt": "missing" if note.support == "unstated" else note.support,
            "kind": note.kind or "intent",
            "severity": 1.0 if severity is None else severity,
            "clarity": min(share(note.clarity) or 0.0, _MOST_CLARITY),
            "predictability": share(note.predictability) or 0.0,
            "question": _line(note.question) or None,
            "options": list(dict.fromkeys(filter(None, map(_line, note.options))))[:_MOST_OPTIONS],
            "open_ended": note.open_ended,
        }
    )


def _line(text: str) -> str:
    """A model's words as one short line that is safe to show."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())[:_LONGEST_LINE]
