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

from askgate.evidence.fields import list_fields
from askgate.evidence.folding import fold
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.data import as_number, leaves, parse_result
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import read_act
from askgate.evidence.messages import Message, ToolCall
from askgate.evidence.names import other_names
from askgate.evidence.quantities import Quantity, dimension, read_moment
from askgate.evidence.reading.passage import Passage
from askgate.evidence.reading.patterns import SPACED_DIGITS
from askgate.evidence.reading.terms import count_words, terms, unpack_name
from askgate.evidence.tools import Tool, read_tool
from askgate.memory.names import digest

USER, AGENT, RESULT, UNSETTLING = "u", "a", "r", "!"
SPEAKS = "speaks"  # the user's or the agent's words
ALWAYS = "always"  # read by every check

_LONGEST_TERM = 64
_LONGEST_INDEXED = 50_000  # characters; a longer message is always read instead
_LONGEST_MOMENT = 40
_CORRECTING = frozenset({"corrects", "change", "concludes", "contrast", "retracts", "faults", "shift", "steps"})
_RULING_OUT = frozenset(
    {"excludes", "prohibits", "lacks", "unwanted", "keeps", "kept", "dropped", "withdraws", "negative", "denies"}
    | {"spoils", "needless", "different", "stops", "off"}
)
_SUBSTITUTING = frozenset({"unavailable", "negative", "free"})
_CUES = frozenset({"retracts", "rehearsal", "on", "off"})
_SORTS_OF_NAME = {"type": "object", "properties": {name: {"type": "string"} for name in ("name", "city", "address")}}


@dataclass(slots=True)
class Clues:
    """Without their opening sign."""

    values: set[str] = field(default_factory=set)  # where one of the call's values may stand
    topics: set[str] = field(default_factory=set)  # where the tool, a field or a rival value may be spoken of
    threats: set[str] = field(default_factory=set)  # what makes a correction one of this call


def terms_of(passage: Passage, prompt: Passage | None) -> set[str]:
    """`prompt` is what the agent said just before, for a message of the user's."""
    message = passage.message
    if passage.role == "summary":
        return set()
    found = {SPEAKS} if passage.role == "user" or (passage.role == "assistant" and passage.text) else set()
    if passage.role == "user" and passage.text:
        found.add(USER)
    if passage.role == "system" or len(passage.text) + len(str(message.calls)) > _LONGEST_INDEXED:
        return found | {ALWAYS}
    if passage.role == "tool":
        found |= signed(RESULT, contents(passage))
        if message.answers:
            found |= {lookup_term(message.answers)} | signed(
                RESULT, [] if message.failed else [_ran(message.answers.name)]
            )
        return found | {RESULT}
    if passage.role == "assistant":
        # What the agent sent to a tool tells an echo from a finding.
        return found | signed(AGENT, contents(passage) | _in_data([call.arguments for call in message.calls], passage))
    said = contents(passage) | _sorts_in(passage) | {f"#{tag}" for tag in passage.tags & _CUES}
    return found | signed(USER, said) | signed(UNSETTLING, _unsettled_by(passage, prompt))


def clues_of(tool: Tool, arguments: dict[str, Any]) -> Clues:
    targets = _targets(tool, arguments)
    act = read_act(tool.name, tool.description, tool.irreversible)
    clues = Clues(topics={*act.verbs, *act.name_terms, "#retracts", _ran(tool.name)}, threats={"#reverts"})
    for target in targets:
        choices = terms(" ".join(unpack_name(str(each)) for each in (*target.field.options, *target.field.labels)))
        sorts = _sorts_for(target)
        clues.values |= _spellings(target)
        clues.topics |= target.topic.terms | choices | sorts
        clues.threats |= target.topic.name_terms | choices | sorts
    clues.threats |= clues.values
    return clues


def signed(sign: str, clues: Iterable[str]) -> set[str]:
    return {f"{sign} {clue}"[:_LONGEST_TERM] for clue in clues}


def lookup_term(call: ToolCall) -> str:
    """Shared by the results of one lookup that was repeated."""
    return f"lookup {digest(call.name, call.arguments)}"


def contents(passage: Passage) -> set[str]:
    """The words, values and identifiers in a message."""
    return _in_data(parse_result(passage.text), passage) if passage.role == "tool" else _in_text(passage)


def _in_text(passage: Passage) -> set[str]:
    found = {term for term in passage.terms if not term.isdigit()}
    found |= {_code(passage.folded[start:end]) for (start, end), _ in passage.codes}
    found |= {_code(match[0]) for match in SPACED_DIGITS.finditer(passage.folded)}
    found |= {_value(Decimal(term)) for term in passage.terms if term.isdecimal() and not passage.quantities}
    for quantity in passage.quantities:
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


def _in_data(data: Any, passage: Passage) -> set[str]:
    found: set[str] = set()
    texts: list[str] = []
    keys: set[str] = set()
    for leaf in leaves(data):
        keys |= {key for _, key in leaf.trail if isinstance(key, str)}
        if (number := as_number(leaf.value)) is not None:
            found.add(_value(number))
        if isinstance(leaf.value, str):
            texts.append(leaf.value)
            moment = read_moment(leaf.value) if len(leaf.value) < _LONGEST_MOMENT and leaf.value[:1].isdigit() else None
            found |= {_value(part) for part in moment or () if part is not None}
    found |= {_code(fold(key)) for key in keys if not key.isalpha()}
    return found | terms(" ".join(map(unpack_name, keys))) | _in_text(passage.with_text("\n".join(texts)))


def _sorts_in(passage: Passage) -> set[str]:
    found = {f"#{probe.field.name}" for probe in _NAME_PROBES if find_candidates(probe, passage)}
    if passage.codes or SPACED_DIGITS.search(passage.folded):
        found.add("#code")
    for quantity in passage.quantities:
        found.add({"ordinal": "#number", "period": "#date"}.get(quantity.kind, f"#{quantity.kind}"))
        if quantity.unit:
            found.add(f"#{dimension(quantity.unit)}")
        if quantity.number:
            found.add("#number")
    return found


def _unsettled_by(passage: Passage, prompt: Passage | None) -> set[str]:
    found = {"#reverts"} if "reverts" in passage.tags else set()
    is_bare = count_words(passage.folded) <= 2 * max(1, len(passage.quantities)) and prompt is None
    if passage.tags & _CORRECTING or passage.says_no() or is_bare:
        found |= contents(passage) | _sorts_in(passage) | {"#any"}
    elif passage.tags & _RULING_OUT:
        found |= contents(passage)
    if prompt and len(prompt.text) <= _LONGEST_INDEXED and prompt.tags & _SUBSTITUTING and passage.reply == "agrees":
        found |= contents(prompt) | _sorts_in(prompt)
    return found


def _spellings(target: Target) -> set[str]:
    if target.raw is None or target.shape in ("flag", "blank", "structure"):
        return set()
    if target.shape in ("date", "time"):
        return {_value(part) for part in (target.value, target.clock) if part is not None}
    if target.shape == "number":
        amounts = [target.value, target.value / 100] if target.topic.unit == "cent" else [target.value]
        measures = ["", f" {target.topic.dimension or 'money'}"]
        return {_value(amount) + measure for amount in amounts for measure in measures} | {_code(target.text)}
    found = contents(Passage(Message("assistant", str(target.raw)[:_LONGEST_INDEXED]), 0, date.today()))
    if target.shape == "prose":
        return {clue for clue in found if clue.startswith("=")}
    aliases = other_names(str(target.raw), target.topic.aliased) if target.topic.aliased else ()
    return found | target.wording | {_code(target.text)} | terms(" ".join(aliases))


def _sorts_for(target: Target) -> set[str]:
    if target.shape == "flag":
        return {"#rehearsal", "#on", "#off"}
    if target.shape == "name":
        return {"#address" if target.is_address else "#city" if target.names_a_place else "#name"}
    if target.shape == "number":
        return {"#number", f"#{target.topic.dimension or 'money'}"}
    if target.shape == "prose":
        return set()
    if target.shape in ("date", "time"):  # "an hour later" moves either
        return {f"#{target.shape}", "#duration"} | ({"#time"} if target.clock is not None else set())
    return {f"#{target.shape}"}


def _targets(tool: Tool, arguments: dict[str, Any]) -> list[Target]:
    act = read_act(tool.name, tool.description, tool.irreversible)
    return [Target(each, act, each.value) for each in list_fields(tool, arguments)]


_NAME_PROBES = _targets(read_tool({"name": "probe", "parameters": _SORTS_OF_NAME}), {})
