"""What the tools' results say for a value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.data import Leaf, equals, leaves
from askgate.evidence.matching.keys import fits_key
from askgate.evidence.matching.mentions import find_mentions
from askgate.evidence.matching.target import Target
from askgate.text.cues import find_cues
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import count_words

_ERROR_OPENING = 60  # characters in which an error message says that it is one


@dataclass(slots=True)
class Hit:
    """A whole field of a result that holds the value."""

    doc: Doc
    leaf: Leaf


def whole_fields(call: Call, target: Target) -> Iterator[Hit]:
    """Latest first."""
    for doc in _results_that_may_hold(call, target):
        data = call.data(doc)
        if _is_error(doc, data):
            continue
        found = [leaf for leaf in call.leaves(doc) if equals(target, leaf.value) or _is_keyed_by(target, leaf)]
        if found and not is_echo(call, target, doc):
            yield from (Hit(doc, leaf) for leaf in found if fits_key(target, leaf))


def newer_value(call: Call, target: Target, hit: Hit) -> Any:
    """What the same lookup returned for that field when it was last repeated, if that is something else."""
    asked = hit.doc.message.answers
    call.effort.scan(len(call.conversation.results))
    for doc in reversed(call.conversation.results):
        again = doc.message.answers
        if doc is hit.doc or asked is None:
            break
        if again and (again.name, again.arguments) == (asked.name, asked.arguments):
            value = next((leaf.value for leaf in call.leaves(doc) if leaf.path == hit.leaf.path), None)
            return None if equals(target, value) else value
    return None


def in_prose(call: Call, target: Target) -> Mention | None:
    """The value inside a result's running text, where anyone might have written it."""
    for doc in _results_that_may_hold(call, target):
        data = call.data(doc)
        if _is_error(doc, data) or is_echo(call, target, doc):
            continue
        spelled_out = target.shape in ("code", "name", "label")
        if isinstance(data, str) or any(
            _is_prose(leaf.value) and (not spelled_out or target.text in fold(leaf.value)) for leaf in call.leaves(doc)
        ):
            prose = doc if isinstance(data, str) else _prose_of(doc, data)
            if call.effort.read(prose) and (found := find_mentions(target, prose, call.conversation.dated)):
                return found[-1]
    return None


def is_trusted(call: Call, doc: Doc) -> bool:
    answered = doc.message.answers
    return answered is not None and answered.name in call.conversation.trusted_tools


def is_echo(call: Call, target: Target, doc: Doc) -> bool:
    """Whether the agent itself put the value into the call that this result answers."""
    answered = doc.message.answers
    if answered is not None:
        sent = [answered.arguments]
    elif call.effort.scan(doc.index):
        sent = [made.arguments for message in call.conversation.messages[: doc.index] for made in message.calls]
    else:
        return True
    for leaf in leaves(sent):
        if not call.effort.take(1) or equals(target, leaf.value):
            return True
        if isinstance(leaf.value, str) and target.is_exact and find_whole(fold(leaf.value), target.text, code=True):
            return True
    return False


def _results_that_may_hold(call: Call, target: Target) -> Iterator[Doc]:
    if target.shape == "number":
        needle = str(abs(int(target.value)))[-3:] if target.value.is_finite() else ""
    elif target.shape in ("date", "time", "flag"):
        needle = ""
    else:
        # JSON may have escaped anything but plain letters and digits.
        needle = target.text if target.text.isascii() and not set(target.text) & set('"\\/\n<>&') else ""
    for doc in reversed(call.conversation.results):
        if not call.effort.search(doc.text):
            return
        if needle in doc.folded:
            yield doc


def _is_keyed_by(target: Target, leaf: Leaf) -> bool:
    """In `{"card_1": {...}}` the identifier is a key; it is counted once, at the record's first leaf."""
    if target.shape != "code" or len(leaf.trail) < 2:
        return False
    (_, key), (record, own_key) = leaf.trail[-2:]
    return str(key).lower() == target.text and isinstance(record, Mapping) and next(iter(record)) == own_key


def _is_error(doc: Doc, data: Any) -> bool:
    if doc.message.failed:
        return True
    if isinstance(data, Mapping):
        return bool(data.get("error") or data.get("errors")) or data.get("success") is False or data.get("ok") is False
    return isinstance(data, str) and any("failure" in cue.tags for cue in find_cues(doc.folded, 0, _ERROR_OPENING))


def _is_prose(value: Any) -> bool:
    return (
        isinstance(value, str)
        and len(value) > 8
        and count_words(value[:80].lower()) > 1
        and (" " in value or not value.isascii())
    )


def _prose_of(doc: Doc, data: Any) -> Doc:
    text = "\n".join(leaf.value for leaf in leaves(data) if _is_prose(leaf.value))
    return doc.with_text(text)
