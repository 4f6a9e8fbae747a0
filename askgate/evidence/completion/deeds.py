"""What a call and its result show to have happened."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from askgate.evidence.completion.words import as_words, named, words
from askgate.evidence.records import data_of, is_error, read_cells
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.segments import Segmented

_LONGEST_NOTICE = 160  # characters; a longer text may tell of other things than this call


@dataclass(frozen=True, slots=True)
class Deed:
    """A result, with the call that it answers."""

    index: int
    succeeded: bool
    is_pending: bool  # a payment that is only under way
    acts: bool  # the tool does more than read
    does_anything: bool  # as a shell does, whose name tells nothing
    aims: set[str]  # the actions that the call names
    targets: set[str]  # the subjects that the call names
    actions: set[str]  # those, and what the result reports
    subjects: set[str]
    text: str
    amounts: list[Decimal]  # the sums of money among the arguments


def read_deed(result: Doc) -> Deed:
    call = result.message.answers
    name, sent = as_words(call.name) if call else "", read_cells(call.arguments) if call else []
    told: list[str] = []
    denied: list[str] = []
    for statement in _statements(result):
        (denied if words("hedges").search(statement) or words("undone").search(statement) else told).append(statement)
    acts = bool(name) and not words("reads").search(name)
    orders = [as_words(str(cell.value)) for cell in sent if words("verb_keys").fullmatch(as_words(cell.key))]
    aims = named("does", "\n".join([name, *orders])) if acts else set()
    targets = named("subjects", "\n".join([name, *orders, *(as_words(cell.path) for cell in sent)]))
    reported = named("subjects", "\n".join(told))
    actions = aims | named("done", "\n".join(told))
    if acts and ("refund" in reported or any(map(words("money_back").search, told))):
        actions, reported = actions | {"paid"}, reported | {"refund", "money"}
    elif acts and "payment" in reported:
        actions.add("paid")
    unfinished = named("subjects", "\n".join(each for each in denied if not words("unset").search(each)))
    is_money = [cell for cell in sent if type(cell.value) in (int, float) and "money" in _subjects(cell.key)]
    status = _status(result) if acts else []
    return Deed(
        result.index,
        succeeded=not (is_error(result) or any(map(words("refused").search, status)) or (acts and _is_refusal(result))),
        is_pending="paid" in aims and any(map(words("undone").search, status)),
        acts=acts,
        does_anything=acts and not aims and bool(words("runners").search(name)),
        aims=aims,
        targets=targets,
        actions=actions,
        subjects=(targets | reported) - (unfinished & {"refund"} if acts else unfinished),
        text=fold(json.dumps(call.arguments if call else "", ensure_ascii=False, default=str)) + result.folded,
        amounts=[Decimal(str(cell.value)) for cell in is_money],
    )


def _subjects(key: str) -> set[str]:
    return named("subjects", as_words(key))


def _statements(result: Doc) -> Iterator[str]:
    data = data_of(result)
    if isinstance(data, dict | list):
        return (f"{as_words(cell.key)}: {_value(cell.value)}" for cell in read_cells(data))
    folded = as_words(result.text)
    return (folded[start:end] for start, end in Segmented(folded).clauses())


def _value(value: object) -> str:
    return as_words(value) if isinstance(value, str) else json.dumps(value, default=str)


def _status(result: Doc) -> list[str]:
    """What a result says of how the call went."""
    data = data_of(result)
    if isinstance(data, dict):
        return [_value(value) for key, value in data.items() if words("status_keys").fullmatch(as_words(str(key)))]
    if isinstance(data, list):
        return []
    return [_value(data)] if isinstance(data, bool) else list(_statements(result))[:1]


def _is_refusal(result: Doc) -> bool:
    """Whether a short notice turns the call down before it reports anything done."""
    data = data_of(result)
    notices = [] if isinstance(data, dict | list) and result.text.lstrip()[:1] in "[{" else [result.text]
    if isinstance(data, dict):
        keys = words("message_keys"), words("status_keys")
        notices += [_value(data[key]) for key in data if any(each.fullmatch(as_words(str(key))) for each in keys)]
    folded = as_words("\n".join(each for each in notices if len(each) <= _LONGEST_NOTICE))
    refusal = words("turned_down").search(folded)
    if refusal is None:
        return False
    earlier = (folded[start:end] for start, end in Segmented(folded).clauses() if end <= refusal.start())
    return not any(named("done", each) and not words("hedges").search(each) for each in earlier)
