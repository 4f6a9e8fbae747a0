"""The terms under which a message is indexed, and those by which a call looks for its evidence.

A term opens with who said it, or with `!` where the message may take something back. What follows is a word,
a value after `=`, or a sort of value or cue after `#`. They are stored, so a change here needs a migration that
empties the index.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from typing import Any

from askgate.evidence.argument import Argument, find_candidates
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.numbers import as_number
from askgate.evidence.records import Cell, cells_of, read_cells
from askgate.evidence.specs import read_tool_spec
from askgate.inputs.fields import list_fields
from askgate.inputs.messages import Message, ToolCall
from askgate.inputs.tools import Tool, read_tool
from askgate.modules.digests import digest
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.names import other_names
from askgate.text.patterns import SPACED_DIGITS
from askgate.text.quantities import Quantity, dimension, read_moment
from askgate.text.terms import count_words, terms, unpack_name

USER, AGENT, RESULT, UNSETTLING = "u", "a", "r", "!"
SPEAKS = "speaks"  # the user's or the agent's words
ALWAYS = "always"  # read by every check

_LONGEST_TERM = 64
_LONGEST_INDEXED = 50_000  # characters; a longer message is always read instead
_LONGEST_MOMENT = 40
_CORRECTING = frozenset({"change", "concludes", "contrast", "other", "shift", "steps"})
_RULING_OUT = frozenset(
    {"excludes", "prohibits", "lacks", "keeps", "kept", "withdrawn", "withdraws", "negative", "denies"}
    | {"spoils", "stops", "off"}
)
_SUBSTITUTING = frozenset({"unavailable", "negative"})
_CUES = frozenset({"retracts", "rehearsal", "on", "off"})
_SORTS_OF_NAME = {"type": "object", "properties": {name: {"type": "string"} for name in ("name", "city", "address")}}


@dataclass(slots=True)
class SearchTerms:
    """Without their opening sign."""

    values: set[str] = field(default_factory=set)  # where one of the call's values may stand
    topics: set[str] = field(default_factory=set)  # where the tool, a field or a rival value may be spoken of
    threats: set[str] = field(default_factory=set)  # what makes a correction one of this call


def terms_of(doc: Doc, prompt: Doc | None) -> set[str]:
    """`prompt` is what the agent said just before, for a message of the user's."""
    message = doc.message
    if doc.role == "summary":
        return set()
    found = {SPEAKS} if doc.role == "user" or (doc.role == "assistant" and doc.text) else set()
    if doc.role == "user" and doc.text:
        found.add(USER)
    if doc.role == "system" or len(doc.text) + len(str(message.calls)) > _LONGEST_INDEXED:
        return found | {ALWAYS}
    if doc.role == "tool":
        found |= signed(RESULT, contents(doc))
        if message.answers:
            found |= {lookup_term(message.answers)} | signed(
                RESULT, [] if message.failed else [_ran(message.answers.name)]
            )
        return found | {RESULT}
    if doc.role == "assistant":
        # What the agent sent to a tool tells an echo from a finding.
        sent = read_cells([call.arguments for call in message.calls])
        return found | signed(AGENT, contents(doc) | _in_cells(sent, doc))
    said = contents(doc) | _sorts_in(doc) | {f"#{tag}" for tag in doc.tags & _CUES}
    return found | signed(USER, said) | signed(UNSETTLING, _unsettled_by(doc, prompt))


def clues_of(tool: Tool, arguments: dict[str, Any]) -> SearchTerms:
    spec = read_tool_spec(tool.name, tool.description, tool.irreversible)
    clues = SearchTerms(topics={*spec.verbs, *spec.name_terms, "#retracts", _ran(tool.name)}, threats={"#reverts"})
    for argument in _read_arguments(tool, arguments):
        choices = terms(" ".join(unpack_name(str(each)) for each in (*argument.field.options, *argument.field.labels)))
        sorts = _sorts_for(argument)
        clues.values |= _spellings(argument)
        clues.topics |= argument.spec.terms | choices | sorts
        clues.threats |= argument.spec.name_terms | choices | sorts
    clues.threats |= clues.values
    return clues


def signed(sign: str, clues: Iterable[str]) -> set[str]:
    return {f"{sign} {clue}"[:_LONGEST_TERM] for clue in clues}


def is_word(clue: str) -> bool:
    return not clue.startswith(("=", "#"))


def lookup_term(call: ToolCall) -> str:
    """Shared by the results of one lookup that was repeated."""
    return f"lookup {digest(call.name, call.arguments)}"


def contents(doc: Doc) -> set[str]:
    """The words, values and identifiers in a message."""
    return _in_cells(cells_of(doc), doc) if doc.role == "tool" else _in_text(doc)


def _in_text(doc: Doc) -> set[str]:
    found = {term for term in doc.terms if not term.isdigit()}
    found |= {_code(doc.folded[start:end]) for (start, end), _ in doc.codes}
    found |= {_code(match[0]) for match in SPACED_DIGITS.finditer(doc.folded)}
    found |= {_value(Decimal(term)) for term in doc.terms if term.isdecimal() and not doc.quantities}
    for quantity in doc.quantities:
        found.update(_readings(quantity))
    return found


def _readings(quantity: Quantity) -> Iterator[str]:
    for value in quantity.values:
        yield from map(_value, value if isinstance(value, tuple) else [value])
        if quantity.unit:  # so that many a plain 5 cannot crowd out $5
            yield f"{_value(value)} {dimension(quantity.unit)}"
    if quantity.number:
        yield from _readings(quantity.number)


def _value(value: Decimal | date | time) -> str:
    if isinstance(value, date):
        return f"={value.month}/{value.day}"  # the year is often a guess
    return f"={value:%H:%M}" if isinstance(value, time) else f"={float(value):.12g}"


def _ran(tool_name: str) -> str:
    """A result of the tool shows that the user's consent is spent."""
    return f"#{digest(tool_name)}"


def _code(folded: str) -> str:
    return "=" + "".join(filter(str.isalnum, folded))


def _in_cells(cells: list[Cell], doc: Doc) -> set[str]:
    found: set[str] = set()
    texts: list[str] = []
    keys: set[str] = set()
    for cell in cells:
        keys.update(cell.record.path, cell.keys)
        if (number := as_number(cell.value)) is not None:
            found.add(_value(number))
        if isinstance(cell.value, str):
            texts.append(cell.value)
            moment = read_moment(cell.value) if len(cell.value) < _LONGEST_MOMENT and cell.value[:1].isdigit() else None
            found |= {_value(part) for part in moment or () if part is not None}
    found |= {_code(fold(key)) for key in keys if not key.isalpha()}
    return found | terms(" ".join(map(unpack_name, keys))) | _in_text(doc.with_text("\n".join(texts)))


def _sorts_in(doc: Doc) -> set[str]:
    found = {f"#{probe.field.name}" for probe in _NAME_PROBES if find_candidates(probe, doc)}
    if doc.codes or SPACED_DIGITS.search(doc.folded):
        found.add("#code")
    for quantity in doc.quantities:
        found.add({"ordinal": "#number", "period": "#date"}.get(quantity.kind, f"#{quantity.kind}"))
        if quantity.unit:
            found.add(f"#{dimension(quantity.unit)}")
        if quantity.number:
            found.add("#number")
    return found


def _unsettled_by(doc: Doc, prompt: Doc | None) -> set[str]:
    found = {"#reverts"} if "reverts" in doc.tags else set()
    is_bare = count_words(doc.folded) <= 2 * max(1, len(doc.quantities)) and prompt is None
    if doc.tags & _CORRECTING or doc.corrects() or is_bare:
        found |= contents(doc) | _sorts_in(doc) | {"#any"}
    elif doc.tags & _RULING_OUT:
        found |= contents(doc)
    if prompt and len(prompt.text) <= _LONGEST_INDEXED and prompt.tags & _SUBSTITUTING and doc.act == "agrees":
        found |= contents(prompt) | _sorts_in(prompt)
    return found


def _spellings(argument: Argument) -> set[str]:
    if argument.raw is None or argument.type in ("flag", "blank", "structure"):
        return set()
    if argument.type in ("date", "time"):
        return {_value(part) for part in (argument.value, argument.clock) if part is not None}
    if argument.type == "number":
        amounts = [argument.value, argument.value / 100] if argument.spec.unit == "cent" else [argument.value]
        measures = ["", f" {argument.spec.dimension or 'money'}"]
        return {_value(amount) + measure for amount in amounts for measure in measures} | {_code(argument.text)}
    found = contents(Doc(Message("assistant", str(argument.raw)[:_LONGEST_INDEXED]), 0, date.today()))
    if argument.type == "prose":
        return {clue for clue in found if clue.startswith("=")}
    aliases = other_names(str(argument.raw), argument.spec.aliased) if argument.spec.aliased else ()
    return found | argument.wording | {_code(argument.text)} | terms(" ".join(aliases))


def _sorts_for(argument: Argument) -> set[str]:
    if argument.type == "flag":
        return {"#rehearsal", "#on", "#off"}
    if argument.type == "name":
        return {"#address" if argument.is_address else "#city" if argument.names_a_place else "#name"}
    if argument.type == "number":
        return {"#number", f"#{argument.spec.dimension or 'money'}"}
    if argument.type == "prose":
        return set()
    if argument.type in ("date", "time"):  # "an hour later" moves either
        return {f"#{argument.type}", "#duration"} | ({"#time"} if argument.clock is not None else set())
    return {f"#{argument.type}"}


def _read_arguments(tool: Tool, arguments: dict[str, Any]) -> list[Argument]:
    spec = read_tool_spec(tool.name, tool.description, tool.irreversible)
    return [read_argument(each, spec, each.value) for each in list_fields(tool, arguments)]


_NAME_PROBES = _read_arguments(read_tool({"name": "probe", "parameters": _SORTS_OF_NAME}), {})
