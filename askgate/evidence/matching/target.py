"""A field and its value, in the form in which they are looked for."""

import re
from collections.abc import Hashable
from datetime import date, time
from decimal import Decimal
from typing import Any, Literal

from askgate.evidence.matching.topic import Act, read_topic
from askgate.inputs.fields import Field, Keys
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.lazy import lazy
from askgate.text.names import is_place
from askgate.text.patterns import SPACED_DIGITS, STREET_ADDRESS, find_codes, outline
from askgate.text.quantities import read_moment
from askgate.text.terms import group, is_unspaced, listed, terms, unpack_name, without_title

Shape = Literal["flag", "number", "date", "time", "label", "code", "name", "prose", "blank", "structure"]

TRUTH = {**dict.fromkeys(listed("true"), True), **dict.fromkeys(listed("false"), False)}
_NUMERAL = re.compile(r"-?(?:0|[1-9]\d{0,6})(?:\.\d+)?")
_CODE_SORTS = {"email", "phone", "path", "url", "identifier"}
_FORMATS: dict[str | None, Shape] = {
    "date": "date",
    "date-time": "date",
    "time": "time",
    "email": "code",
    "uri": "code",
}
_LONGEST_MOMENT = 50  # characters


class Target:
    """`value` is comparable: a Decimal, a date, a time, a bool or folded text. It is None for an absent field."""

    def __init__(self, field: Field, act: Act, raw: Any) -> None:
        self.field = field
        self.act = act
        self.raw = raw
        parent, self.item = _place_of(field.keys) if len(field.keys) > 1 else ("", ())
        self.topic = read_topic(field.name, field.description, parent)
        self.in_list = type(field.keys[-1]) is int or field.type == "array"  # one of several values that may all hold
        self.clock: time | None = None  # the time of day that goes with a date
        self.value: Any = None
        self.also: tuple[Any, ...] = ()  # other readings of the value that would do as well
        self.is_claim = False  # a figure inside composed text, and not the field's whole value
        self.text = "" if raw is None else fold(str(raw)).strip()
        self.shape: Shape = self._expected_shape() if raw is None else self._read(raw)
        self.family = self.shape if self.shape not in ("label", "code", "name") else "text"
        self.aliases: dict[str, frozenset[str]] = {}  # of the value, and of the field's options
        self.said: list[Mention] = []  # where the user states the value, oldest first

    @lazy
    def is_address(self) -> bool:
        if self.shape != "name":
            return False
        if self.raw is None:
            return "address" in self.topic.sorts
        return self.has_digits and ("address" in self.topic.sorts or bool(STREET_ADDRESS.search(self.text)))

    @lazy
    def has_digits(self) -> bool:
        return any(map(str.isdigit, self.text))

    @lazy
    def wording(self) -> set[str]:
        """The terms of the value."""
        return terms(without_title(self.text) if is_unspaced(self.text) else unpack_name(str(self.raw)))

    @lazy
    def names_a_place(self) -> bool:
        if "place" not in self.topic.sorts:
            return False
        return self.raw is None or "town" in self.topic.sorts or is_place(self.text.partition(",")[0])

    @lazy
    def series(self) -> tuple[str, int | None] | None:
        """What a numbered code shares with its rivals: its opening, or else its length."""
        if not self.has_digits:
            return None
        return self.text[:2], None if "_" in self.text else len(self.text)

    @lazy
    def sort(self) -> Hashable:
        """Equal for targets that have the same candidates in any text."""
        detail: Hashable
        if self.shape == "label":
            detail = repr(self.field.options), self.field.labels
        elif self.shape == "code":
            detail = self.field.format if self.raw is None else (outline(self.text), self.series)
        elif self.shape == "name":
            detail = self.is_address, self.names_a_place
        else:
            detail = isinstance(self.raw, str)
        return self.shape, self.topic, self.act, detail

    @lazy
    def is_exact(self) -> bool:
        """An identifier, address, amount or date."""
        if self.shape == "name":
            return self.is_address or bool(self.topic.named & _CODE_SORTS) or self.has_digits
        return self.shape in ("number", "date", "time", "code")

    def takes_same_sort(self, other: "Target") -> bool:
        """Whether a value that could fill `other` could fill this field too."""
        if self.shape != other.shape or self.family != "text":
            return self.shape == other.shape
        if self.shape == "label":
            return self.field.options == other.field.options
        if self.shape == "code":
            return self.topic.named == other.topic.named
        return ("place" in self.topic.sorts) == ("place" in other.topic.sorts)

    def time_part(self) -> "Target":
        """The time of day in a date-time, as a target of its own."""
        part = Target(self.field, self.act, self.raw)
        part.shape, part.family, part.value, part.clock = "time", "time", self.clock, None
        return part

    def _read(self, raw: Any) -> Shape:
        if isinstance(raw, bool):
            self.value = raw
            return "flag"
        if isinstance(raw, int | float):
            self.value = Decimal(str(raw))
            return "number"
        self.value = text = self.text
        if not raw or not text:
            return "blank"
        if not isinstance(raw, str):
            return "structure"
        if text in TRUTH and (text in ("true", "false") or self._has_truth_options() or self.topic.is_yes_or_no):
            self.value = TRUTH[text]
            return "flag"
        return self._read_text(raw, text)

    def _read_text(self, raw: str, text: str) -> Shape:
        if self.field.hints.composed:
            return "prose"
        if _NUMERAL.fullmatch(text) and self.topic.head not in group("names"):
            self.value = Decimal(text)
            return "number"
        if len(text) < _LONGEST_MOMENT and self.has_digits and not self.topic.named & _CODE_SORTS:
            day, clock = read_moment(raw, self.field.description) or (None, None)
            if day or clock is not None:
                self.value, self.clock = (day, clock) if day else (clock, None)
                return "date" if day else "time"
        if self.field.options:
            return "label"
        if self._is_composed():
            return "prose"
        if " " not in text and (text.isdigit() or (not text.isalpha() and find_codes(text) == [(0, len(text))])):
            return "code"
        return "code" if SPACED_DIGITS.fullmatch(text) else "name"

    def _expected_shape(self) -> Shape:
        field, sorts = self.field, self.topic.sorts
        if field.type == "boolean" or self._has_truth_options():
            return "flag"
        if field.type in ("integer", "number"):
            return "number"
        if field.options:
            return "number" if all(_NUMERAL.fullmatch(str(option)) for option in field.options) else "label"
        if field.type in ("array", "object"):
            return "structure"
        if field.format in _FORMATS:
            return _FORMATS[field.format]
        for said_to_be in (self.topic.named, sorts):
            if said_to_be & _CODE_SORTS:
                return "code"
            if said_to_be & {"count", "money", "duration"} or (self.topic.unit and "date" not in self.field.name):
                return "number"
            if said_to_be & {"date", "time"}:
                return "date" if "date" in said_to_be else "time"
            if self._is_composed():
                return "prose"
        return "name"

    def _has_truth_options(self) -> bool:
        return bool(self.field.options) and {TRUTH.get(str(option).lower()) for option in self.field.options} >= {
            True,
            False,
        }

    def _is_composed(self) -> bool:
        field, topic = self.field, self.topic
        if field.hints.composed is not None:
            return field.hints.composed
        if field.format or "pattern" in field.schema or "literal" in topic.named:
            return False
        if "titled" in topic.named:
            return self.act.creates
        # "query" is a search phrase in one tool and SQL in the next; "content_type" is no content.
        runs_code = topic.name_terms & group("search") and (topic.terms | self.act.terms) & group("program")
        return topic.head in group("composed") and not runs_code

    def written(self, value: Any) -> Any:
        """A comparable value as the schema's type."""
        for option in self.field.options:
            if value == (TRUTH.get(str(option).lower()) if isinstance(value, bool) else option) or str(value) == str(
                option
            ):
                return option
        if isinstance(value, Decimal):
            number = int(value) if value == value.to_integral_value() else float(value)
            return str(number) if self.field.type == "string" else number
        if isinstance(value, time):
            return value.isoformat("seconds" if self.field.format == "time" else "minutes")
        if isinstance(value, date):
            return f"{value}T{self.clock}" if self.clock is not None else value.isoformat()
        return value


def _place_of(keys: Keys) -> tuple[str, Keys]:
    """The name of the property that holds a field, and the keys down to the list item that it is in."""
    names = [key for key in keys if isinstance(key, str)]
    item = next((keys[:n] for n in range(len(keys), 0, -1) if type(keys[n - 1]) is int), ())
    return names[-2] if len(names) > 1 else "", item
