"""A summary by code alone: the user's words that matter most, quoted, and what is settled or open."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import fmean

from askgate.inputs.masking import MASK
from askgate.inputs.messages import Message
from askgate.languages import detect_language, load
from askgate.memory.calls.ledger import Entry, StoredAnswer
from askgate.text.doc import Doc

_ROOM = 2_000  # characters for the user's words, and as many for a model's
_LONGEST_LINE = 300
_SHORTEST_LINE = 50  # what a line counts for at least, with its opening words
_MOST_ALIKE = 3  # statements that differ only in their numbers; the latest are kept
_MOST_ITEMS = 12  # of answers, and of questions
# Negations, corrections and conditions: a summary that loses one says the opposite of what was meant.
_RESERVATIONS = frozenset(
    {"excludes", "prohibits", "lacks", "withdraws", "denies", "negative", "spoils", "withdrawn", "no"}
    | {"corrects", "retracts", "replaces", "change", "condition"}
)


def summary_of(older: Sequence[Message], answers: Sequence[StoredAnswer], verdicts: Sequence[Entry], prose: str) -> str:
    said = [message for message in older if message.role == "user" and message.text.strip()]
    words = load("history")[detect_language(" ".join(each.text[:_LONGEST_LINE] for each in said[-5:]))]["summary"]
    lines = [words["left_out"].format(count=len(older))]
    lines += [words["prose"].format(text=_quoted(prose, _ROOM))] if prose else []
    lines += [words["user"].format(text=text) for text in _worth_keeping(said)]
    lines += [words["answer"].format(text=text) for text in _answered(answers)[-_MOST_ITEMS:]]
    lines += [words["open"].format(text=_quoted(text)) for text in _still_open(verdicts)[-_MOST_ITEMS:]]
    return "\n".join(lines)


def _worth_keeping(said: Sequence[Message]) -> list[str]:
    """In the order said. Where room is short, what is said once outranks what small talk keeps repeating."""
    statements = list({each.text: each for each in _statements(said)}.values())
    uses = Counter(term for each in statements for term in each.terms)

    def worth(place: int) -> float:
        statement = statements[place]
        if place == 0:  # the request itself
            return float("inf")
        weight = 2 * bool(statement.tags & _RESERVATIONS) + _has_value(statement)
        return weight * fmean([1 / uses[term] for term in statement.terms if not term.isdigit()] or [0.5])

    kept, left, alike = {}, _ROOM, Counter[str]()
    for score, place in sorted(((worth(place), place) for place in range(len(statements))), reverse=True):
        text = _quoted(statements[place].text)
        wording = re.sub(r"\d+", "", text)
        if score and len(text) <= left and alike[wording] < _MOST_ALIKE:
            alike[wording] += 1
            kept[place] = text
            left -= max(len(text), _SHORTEST_LINE)
    return [kept[place] for place in sorted(kept)]


def _statements(said: Sequence[Message]) -> Iterator[Doc]:
    for index, message in enumerate(said):
        whole = Doc(message, index, message.said_on or date.min)
        if len(whole.text) <= _LONGEST_LINE:
            yield whole
        else:
            yield from (whole.with_text(whole.text[start:end].strip()) for start, end in whole.sentences())


def _has_value(statement: Doc) -> bool:
    has_name = any(word[0].isupper() and len(word) > 2 and word.isalpha() for word in statement.text.split()[1:])
    return bool(statement.quantities or statement.codes or has_name)


def _answered(answers: Sequence[StoredAnswer]) -> list[str]:
    given = (each.answer for each in answers if each.answer.kind in ("value", "delegated"))
    lines = (
        f"{each.path} = {_quoted(MASK if each.secret else each.quote if each.value is None else each.value)}"
        for each in given
    )
    return list(dict.fromkeys(lines))


def _still_open(verdicts: Sequence[Entry]) -> list[str]:
    latest = {entry.request: entry for entry in verdicts}.values()
    waiting = (entry.verdict for entry in latest if entry.status == "open" and entry.verdict)
    return list(dict.fromkeys(question.text for verdict in waiting for question in verdict.questions))


def _quoted(value: object, longest: int = _LONGEST_LINE) -> str:
    """As JSON, so that nobody's words can start a line of their own."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return json.dumps(text if len(text) <= longest else text[:longest] + "…", ensure_ascii=False)
