"""Redoes a reader's working: a number, date or time that follows from grounded operands in one step."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from math import prod
from typing import Any, Literal, NamedTuple, Protocol
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from askgate.evidence.conversation import Conversation
from askgate.evidence.derivation import FACTORS
from askgate.evidence.finding import Finding
from askgate.evidence.quotes import is_said, tags_of, verify
from askgate.evidence.support import examine
from askgate.inputs.fields import Field
from askgate.inputs.hints import HINTS_KEY, Source
from askgate.inputs.tools import Tool
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.quantities import convert, find_quantities, unit_named_in
from askgate.text.terms import unpack_name

Operation = Literal["sum", "difference", "product", "quotient", "percent", "plus_percent", "minus_percent", "convert"]
Moment = datetime | date | time

_MOST_OPERANDS = 20
_CENT = Decimal("0.01")
_NUMBER = re.compile(r"-?\d{1,18}(\.\d{1,18})?", re.ASCII)
_FORMATS: tuple[tuple[re.Pattern[str], type[Moment], str], ...] = (
    (re.compile(r"\d{4}-\d\d-\d\d"), date, "date"),
    (re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*"), datetime, "date-time"),
    (re.compile(r"\d\d:\d\d(:\d\d)?"), time, "time"),
)
# Order 1043 does not follow from order 1042, although both are written as numbers.
_NAMES_A_THING = re.compile(r"\b(ids?|identifiers?|pin|zip|codes?|phone|port|version)\b|\b(numbers?|no)\b(?! of\b)")
_SPANS = ("second", "minute", "hour", "day", "night", "week")  # months and years have no one length


class Quoted(Protocol):
    @property
    def value(self) -> str: ...
    @property
    def quote(self) -> str: ...


class Shown(Protocol):
    """Working, as a reader writes it."""

    @property
    def operation(self) -> Operation: ...
    @property
    def operands(self) -> Sequence[Quoted]: ...
    @property
    def unit(self) -> str: ...
    @property
    def zone(self) -> Quoted | None: ...


class Derivation(NamedTuple):
    source: Source  # of the first operand
    quote: str


def needs_working(finding: Finding) -> bool:
    """A number, date or time that stands nowhere, and may yet follow from values that do."""
    is_ungrounded = finding.failed_proof and finding.rule == "ungrounded"
    return is_ungrounded and finding.doubt not in (None, "invalid", "unverified") and _can_be_derived(finding)


def _can_be_derived(finding: Finding) -> bool:
    """Whether the value is a quantity, date or time, and not one that names a thing."""
    field = finding.field
    if finding.composed or not field.present:
        return False
    if isinstance(field.value, str):
        return _moment(field.value) is not None
    names = (unpack_name(field.name), fold(field.description))
    return type(field.value) in (int, float) and not any(map(_NAMES_A_THING.search, names))


def redo(conversation: Conversation, finding: Finding, working: Shown) -> Derivation | None:
    """Where the value comes from, if each operand is grounded and the working gives this very value."""
    field, operands = finding.field, working.operands
    if not (_can_be_derived(finding) and 0 < len(operands) <= _MOST_OPERANDS):
        return None
    try:
        values = [_read(operand.value) for operand in operands]
        # With repeats, any amount would follow from a single 1.
        holds = len(set(values)) == len(values) and _gives(conversation, field, working, values)
    except (ArithmeticError, ValueError, TypeError, OSError, ZoneInfoNotFoundError):
        return None
    if not holds:
        return None
    sources = [_source(conversation, field, value, each.quote) for value, each in zip(values, operands, strict=True)]
    if any(sources):  # what is implied grounds nothing by itself
        implied = (_implied(conversation, working, value, each) for value, each in zip(values, operands, strict=True))
        allowed = field.hints.sources or ("user", "fact")
        sources = [said or (each if each in allowed else None) for said, each in zip(sources, implied, strict=True)]
    return Derivation(sources[0], operands[0].quote) if sources[0] and all(sources) else None


def _implied(conversation: Conversation, working: Shown, value: Decimal | Moment, operand: Quoted) -> Source | None:
    """An operand that no message spells: the present, or a factor in a word, as "half" divides by 2."""
    if not isinstance(value, Decimal):
        return "fact" if value in (conversation.today, conversation.now) else None
    if not value or working.operation not in ("product", "quotient"):
        return None
    factor = 1 / value if working.operation == "quotient" and operand is working.operands[-1] else value
    return "user" if any(FACTORS.get(tag) == factor for tag in tags_of(conversation, operand.quote)) else None


def _unit_of(working: Shown) -> str:
    """Under code's own name for it: "minutes" is "minute"."""
    return unit_named_in(f"in {fold(working.unit)}") or working.unit


def _gives(conversation: Conversation, field: Field, working: Shown, values: Sequence[Decimal | Moment]) -> bool:
    numbers = [value for value in values if isinstance(value, Decimal)]
    moments = [value for value in values if not isinstance(value, Decimal)]
    # A product's or a percentage's operands have different units, and the result does not turn on them.
    given = (
        _unit_of(working) if working.unit and (moments or working.operation in ("convert", "sum", "difference")) else ""
    )
    for value, operand in zip(values, working.operands, strict=True):
        if given and isinstance(value, Decimal) and _has_other_unit(conversation, value, operand, given):
            return False
    if isinstance(field.value, str):
        zone: tzinfo | None = _zone(conversation, field, working.zone) if working.zone and working.zone.value else None
        wanted = _moment(field.value)
        if zone is None and conversation.now and getattr(wanted, "tzinfo", None):
            zone = conversation.now.tzinfo  # a time with no zone is on the user's own clock
        return _moved(_joined(moments, zone), numbers, working.operation, given) == wanted
    unit = unit_named_in(f"{unpack_name(field.name)} {fold(field.description)}")
    if moments:
        result = None if numbers else _between(moments, working.operation, unit)
    elif working.operation == "convert":
        result = convert(numbers[0], given, unit) if unit and len(numbers) == 1 else None
    else:
        result = _calculated(working.operation, numbers)
    return result is not None and Decimal(str(field.value)) in (result, result.quantize(_CENT, ROUND_HALF_UP))


def _calculated(operation: Operation, numbers: Sequence[Decimal]) -> Decimal | None:
    match operation, numbers:
        case "sum", [_, _, *_]:
            return sum(numbers, Decimal(0))
        case "difference", [first, _, *_]:
            return first - sum(numbers[1:])
        case "product", [_, _, *_]:
            return prod(numbers, start=Decimal(1))
        case "quotient", [whole, parts]:
            return whole / parts
        case "percent", [whole, rate]:
            return whole * rate / 100
        case "plus_percent", [whole, rate]:
            return whole + whole * rate / 100
        case "minus_percent", [whole, rate]:
            return whole - whole * rate / 100
    return None


def _between(moments: Sequence[Moment], operation: Operation, unit: str | None) -> Decimal | None:
    """The span from the second moment to the first, in the unit that the field names."""
    if operation != "difference" or unit not in _SPANS:
        return None
    later, earlier = (datetime.combine(date.min, each) if isinstance(each, time) else each for each in moments)
    is_alike = type(moments[0]) is type(moments[1])
    return convert(Decimal(int((later - earlier).total_seconds())), "second", unit) if is_alike else None


def _joined(moments: Sequence[Moment], zone: tzinfo | None) -> Moment:
    """One moment, or a date and a time as one, read in `zone` unless it has an offset."""
    match moments:
        case [date() as day, time() as clock] | [time() as clock, date() as day] if not isinstance(day, datetime):
            moment: Moment = datetime.combine(day, clock)
        case [only]:
            moment = only
        case _:
            raise ValueError("neither one moment, nor a date and a time")
    if not isinstance(moment, datetime) or not (moment.tzinfo or zone):
        return moment
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _moved(moment: Moment, spans: Sequence[Decimal], operation: Operation, unit: str) -> Moment | None:
    if operation == "convert":
        return None if spans else moment
    if operation not in ("sum", "difference") or unit not in _SPANS or len(spans) != 1:
        return None
    seconds = float(convert(spans[0], unit, "second") or 0)
    span = timedelta(seconds=seconds if operation == "sum" else -seconds)
    if isinstance(moment, time):
        return (datetime.combine(date(2000, 1, 2), moment) + span).time()
    if not isinstance(moment, datetime):
        return None if span.seconds else moment + span
    # Across a change of the clocks, days keep the time of day and hours keep their length.
    return (moment.astimezone(UTC) if moment.tzinfo and unit in _SPANS[:3] else moment) + span


def _has_other_unit(conversation: Conversation, number: Decimal, operand: Quoted, unit: str) -> bool:
    """Whether the messages that hold the quote give this number with units, and never with the reader's."""
    quote = fold(operand.quote).strip()
    texts = [quote, *(doc.folded for doc in conversation.user if quote in doc.folded)]
    found = (each.number or each for text in texts for each in find_quantities(text, conversation.today))
    units = {each.unit for each in found if each.unit and number in each.values}
    return bool(units) and unit not in units


def _zone(conversation: Conversation, field: Field, named: Quoted) -> ZoneInfo:
    """The IANA zone, which the quote must name by its city, its abbreviation or its English name."""
    from babel.dates import get_timezone_name  # slow to load, and seldom needed

    zone = ZoneInfo(named.value)
    seasons = [datetime(conversation.today.year, month, 1, tzinfo=zone) for month in (1, 7)]
    names = (named.value.rpartition("/")[2], get_timezone_name(zone, locale="en"))
    is_named = any(find_whole(fold(named.quote).replace("_", " "), fold(name).replace("_", " ")) for name in names)
    # By case, or "west" would be Lisbon's summer time.
    is_named = is_named or not {each.tzname() for each in seasons}.isdisjoint(re.findall("[A-Z]+", named.quote))
    speaker = is_said(conversation, named.quote)
    if not (is_named and speaker) or (speaker == "tool" and not _source(conversation, field, named.value, named.quote)):
        raise ValueError("the zone is not grounded")
    return zone


def _source(conversation: Conversation, field: Field, value: Decimal | Moment | str, quote: str) -> Source | None:
    """Examines the operand as the one argument of an irreversible call, under the field's own `sources`."""
    schema: dict[str, Any] = {"type": "number" if isinstance(value, Decimal) else "string"}
    written: float | str
    if isinstance(value, Decimal):
        written = int(value) if value == int(value) else float(value)
    elif isinstance(value, str):
        written = value
    else:
        written = value.isoformat()
        schema["format"] = next(name for _, kind, name in _FORMATS if type(value) is kind)
    if field.hints.sources is not None:
        schema[HINTS_KEY] = {"sources": list(field.hints.sources)}
    probe = Tool("use", "", {"type": "object", "properties": {"operand": schema}, "required": ["operand"]})
    (finding,) = examine(conversation, probe, {"operand": written})
    return None if finding.failed_proof else verify(conversation, finding, written, quote)


def _read(text: str) -> Decimal | Moment:
    if _NUMBER.fullmatch(text := text.strip()):
        return Decimal(text)
    if (moment := _moment(text)) is None:
        raise ValueError("neither a number nor an ISO date or time")
    return moment


def _moment(text: str) -> Moment | None:
    for pattern, kind, _ in _FORMATS:
        if pattern.fullmatch(text):
            with suppress(ValueError):
                return kind.fromisoformat(text)
    return None
