"""One leaf of a call with its normalised value, and what a recognizer of one type of value must do."""

from collections.abc import Hashable, Iterable
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from typing import Any

from askgate.evidence.specs import ToolSpec, read_slot_spec
from askgate.evidence.zoning import Instant
from askgate.inputs.fields import Field, Keys
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.lazy import lazy
from askgate.text.names import is_place
from askgate.text.patterns import STREET_ADDRESS
from askgate.text.terms import is_unspaced, listed, terms, unpack_name, without_title

TRUTH = {**dict.fromkeys(listed("true"), True), **dict.fromkeys(listed("false"), False)}


class Argument:
    """Made by `recognizers.read_argument`. `raw` is the call's own value, and None for an absent one."""

    recognizer: "Recognizer"
    type: str  # the recognizer's
    family: str  # the types whose values can be taken for one another

    def __init__(self, field: Field, tool: ToolSpec, raw: Any) -> None:
        self.field = field
        self.tool = tool
        self.raw = raw
        parent, self.item = _place_of(field.keys) if len(field.keys) > 1 else ("", ())
        self.spec = read_slot_spec(field.name, field.description, parent)
        self.in_list = type(field.keys[-1]) is int or field.type == "array"  # one of several values that may all hold
        self.text = "" if raw is None else fold(str(raw)).strip()
        self.value: Any = None  # comparable: a Decimal, a date, a time, a bool or folded text
        self.clock: time | None = None  # the time of day that goes with a date
        self.instant: Instant | None = None  # where the zone of a time is known
        self.zone: tzinfo | None = None  # the one that `value` and `clock` are then in
        self.also: tuple[Any, ...] = ()  # other readings of the value that would do as well
        self.currency: str | None = None  # of an amount, where another argument names it
        self.is_claim = False  # a figure inside composed text, and not the field's whole value
        self.aliases: dict[str, frozenset[str]] = {}  # of the value, and of the field's options
        self.said: list[Mention] = []  # where the user gives the value without ruling it out, oldest first

    def typed(self, recognizer: "Recognizer", value: Any) -> "Argument":
        self.recognizer, self.type, self.family, self.value = recognizer, recognizer.type, recognizer.family, value
        return self

    @lazy
    def is_exact(self) -> bool:
        """Whether code can read the value in full, so that finding no support for it is a proof."""
        return self.recognizer.is_exact(self)

    @lazy
    def sort(self) -> Hashable:
        """Equal for arguments that have the same candidates in any text."""
        return self.type, self.spec, self.tool, self.in_list, self.recognizer.shape(self)

    @lazy
    def column(self) -> Keys:
        """Equal for the same field in each item of a list."""
        return tuple(key for key in self.field.keys if isinstance(key, str))

    @lazy
    def has_digits(self) -> bool:
        return any(map(str.isdigit, self.text))

    @lazy
    def wording(self) -> set[str]:
        """The terms of the value."""
        return terms(without_title(self.text) if is_unspaced(self.text) else unpack_name(str(self.raw)))

    @lazy
    def is_address(self) -> bool:
        if self.type != "name":
            return False
        if self.raw is None:
            return "address" in self.spec.sorts
        return self.has_digits and ("address" in self.spec.sorts or bool(STREET_ADDRESS.search(self.text)))

    @lazy
    def names_a_place(self) -> bool:
        if "place" not in self.spec.sorts:
            return False
        return self.raw is None or "town" in self.spec.sorts or is_place(self.text.partition(",")[0])

    def takes_same_sort(self, other: "Argument") -> bool:
        """Whether a value that could fill `other` could fill this field too."""
        if self.type != other.type or self.family != "text":
            return self.type == other.type
        if self.type == "label":
            return self.field.options == other.field.options
        if self.type == "code":
            return self.spec.named == other.spec.named
        return ("place" in self.spec.sorts) == ("place" in other.spec.sorts)

    def written(self, value: Any) -> Any:
        """A comparable value as the schema's type."""
        for option in self.field.options:
            meaning = TRUTH.get(str(option).lower()) if isinstance(value, bool) else option
            if value == meaning or str(value) == str(option):
                return option
        if isinstance(value, Decimal):
            number = int(value) if value == value.to_integral_value() else float(value)
            return str(number) if self.field.type == "string" else number
        if self.instant and isinstance(value, time):
            value = (
                datetime.combine(self.instant.written, value, self.zone).astimezone(self.instant.written.tzinfo).time()
            )
        elif self.instant and self.clock and isinstance(value, date) and date.min.year < value.year < date.max.year:
            return self.instant.write(datetime.combine(value, self.clock, self.zone))
        if isinstance(value, time):
            return value.isoformat("seconds" if self.field.format == "time" else "minutes")
        if isinstance(value, date):
            return f"{value}T{self.clock}" if self.clock is not None else value.isoformat()
        return value


class Recognizer:
    """Finds, normalises and compares one type of value."""

    type: str
    family: str = "text"
    respells = False  # whether a value may stand in a text in a spelling that only this recognizer knows

    def read(self, argument: Argument) -> Any:
        """The comparable form of the argument's value, or None if that is not of this type."""
        return None

    def is_exact(self, argument: Argument) -> bool:
        return False

    def shape(self, argument: Argument) -> Hashable:
        """What a candidate must share with the value, beyond its type."""
        return None

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        """Where the argument's own value stands."""
        return []

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        """Every value of the argument's type and shape, in order."""
        return []

    def key(self, argument: Argument, cell: Any) -> Hashable:
        """A whole field of data in the form of `argument.value`, which it equals if they are the same value."""
        return fold(str(cell)).strip()

    def is_written_as(self, argument: Argument, cell: Any) -> bool:
        """Whether a field of data with the value's key is the value, down to what the key leaves out."""
        return True

    def parts(self, argument: Argument, today: date) -> Iterable[Argument]:
        """The values inside this one that need support of their own."""
        return ()


def find_candidates(argument: Argument, doc: Doc) -> list[Mention]:
    """The recognizer's candidates, found once for all arguments of a sort. The list must not be changed."""
    found: list[Mention] | None = doc.memo.get(argument.sort)
    if found is None:
        found = doc.memo[argument.sort] = argument.recognizer.candidates(argument, doc)
    return found


def _place_of(keys: Keys) -> tuple[str, Keys]:
    """The name of the property that holds a field, and the keys down to the list item that it is in."""
    names = [key for key in keys if isinstance(key, str)]
    item = next((keys[:n] for n in range(len(keys), 0, -1) if type(keys[n - 1]) is int), ())
    return names[-2] if len(names) > 1 else "", item
