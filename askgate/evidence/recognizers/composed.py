"""Text that the agent writes itself. Its wording is free; the figures and addresses in it are not."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.specs import ToolSpec
from askgate.inputs.fields import Field
from askgate.inputs.messages import Message
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import SPACED_DIGITS, STREET_ADDRESS, find_codes, find_whole
from askgate.text.quantities import Quantity, dimension
from askgate.text.terms import group, is_unspaced, listed, terms, unpack_name

_LIST_NUMBER = re.compile(r"(?:^|\n)\W*\d{1,2}[.)、]")
# Not an index, a link's text or a tag, which stand against other signs.
_BRACKETED = re.compile(
    r"(?<![A-Za-z0-9_\]$)])(?:\[|\{\{ ?|【|<(?=[A-Z]|\w+[ _]))([\w '’]{2,30}?)(?:\]| ?\}\}|】|>)(?![(\[])"
)
_SEARCH_KEY = re.compile(r"(?<![^\s(])-?[a-z_]{2,20}:(?=[\w.+-]+@)")  # "from:" is no part of the address
_ONE_TO_ONE = re.compile(r"\b1(?::|-on-| on )1\b")
_LONGEST_SEARCH = 8  # words
_SHORTEST_SENTENCE = 3  # spaces


class Composed(Recognizer):
    type = family = "prose"

    def __init__(self, read_argument: Callable[[Field, ToolSpec, Any], Argument]) -> None:
        self._read_argument = read_argument

    def read(self, argument: Argument) -> str | None:
        return argument.text if is_composed(argument) else None

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [Mention(doc, *span, argument.raw) for span in find_whole(doc.folded, argument.text)]

    def parts(self, argument: Argument, today: date) -> Iterator[Argument]:
        """Each amount, date, address and identifier in the text."""
        doc = Doc(Message("assistant", argument.raw), -1, today)
        folded = doc.folded
        phones = [
            match.span()
            for match in SPACED_DIGITS.finditer(folded)
            if all(q.kind == "number" and not q.unit for q in doc.quantities_in(*match.span()))
        ]
        bare = _SEARCH_KEY.sub(lambda key: " " * len(key[0]), folded)
        codes = [s for s in find_codes(bare) if not doc.quantities_in(*s) and _is_identifier(doc.text[slice(*s)])]
        streets = [match.span() for match in STREET_ADDRESS.finditer(folded)]
        # Where words are not spaced, the pattern cannot tell where an address begins.
        written = (doc.text[start:end] for start, end in (*phones, *codes, *streets))
        for each in dict.fromkeys(text[-6:] if is_unspaced(text) else text for text in written):
            yield self._claim(argument, each, "")
        is_given = argument.spec.name_terms & group("material") and len(folded.split()) > _LONGEST_SEARCH
        if not (argument.tool.changes_things or argument.tool.creates or is_given):
            return  # the figures of a search or a note to self are the agent's own work
        numbering = {match.end() - 1 for match in _LIST_NUMBER.finditer(folded)}
        idioms = (match.span() for match in _ONE_TO_ONE.finditer(folded))
        inside = {position for span in (*phones, *streets, *idioms) for position in range(*span)}
        figures = (q for q in doc.quantities if q.start not in inside and q.end not in numbering and _is_claim(doc, q))
        for quantity in {each.values: each for each in figures}.values():
            value = quantity.values[0]
            unit = folded[quantity.start : quantity.end] if quantity.unit else ""
            claim = self._claim(argument, float(value) if quantity.kind == "number" else value.isoformat(), unit)
            claim.also = quantity.values[1:]
            yield claim

    def _claim(self, argument: Argument, value: Any, unit: str) -> Argument:
        # The wording of the amount stands in for a description, from which the claim takes its unit.
        hints = replace(argument.field.hints, composed=False)
        field = replace(argument.field, name="", description=unit, type=None, options=(), default=None, hints=hints)
        claim = self._read_argument(field, argument.tool, value)
        claim.is_claim = True
        return claim


def is_composed(argument: Argument) -> bool:
    field, spec, tool = argument.field, argument.spec, argument.tool
    if field.hints.composed is not None:
        return field.hints.composed
    if not tool.changes_things and spec.name_terms & group("working"):
        return True
    if field.format or "pattern" in field.schema or "literal" in spec.named:
        return False
    if "titled" in spec.named or (spec.head in group("names") and _names_an_entry(argument)):
        return tool.creates and not (spec.head in group("tags") and spec.head in tool.name_terms)
    # "query" is a search phrase in one tool and SQL in the next; "content_type" is no content.
    runs_code = spec.name_terms & group("search") and (spec.terms | tool.terms) & group("program")
    is_described_so = spec.described_as in group("composed") and argument.text.count(" ") >= _SHORTEST_SENTENCE
    is_a_person = field.name.lower().endswith(listed("doer")) and str(argument.raw).istitle()  # a reviewer, no review
    return (spec.head in group("composed") or is_described_so) and not (runs_code or is_a_person)


def placeholder_in(argument: Argument) -> str | None:
    """A gap that the agent left to be filled in, such as "[Your Name]"."""
    if not argument.tool.changes_things or (argument.spec.terms | argument.tool.terms) & group("template"):
        return None
    gaps = (match for match in _BRACKETED.finditer(argument.raw) if not any(map(str.isdigit, match[0])))
    return next((gap[0] for gap in gaps if terms(unpack_name(gap[1])) & group("placeholders")), None)


def _names_an_entry(argument: Argument) -> bool:
    """An event's name is its title. A person's or a product's is not for the agent to word."""
    entries = group("entries") & argument.tool.name_terms
    return bool(entries) and argument.spec.name_terms <= entries | group("names") and len(argument.column) == 1


def _is_identifier(code: str) -> bool:
    """As against a word with a digit in it, such as "mp3", a name in a program, or "and/or"."""
    digits = sum(map(str.isdigit, code))
    is_address = "@" in code or code.count("/") > 1 or code[0] in "/~" or ("." in code and "_" not in code)
    is_part_number = (code.isupper() and len(code) > 4) or ("-" in code and len(code) > 3)
    return (is_address and not code.endswith(".js")) or digits >= 3 or (digits > 0 and is_part_number)


def _is_claim(doc: Doc, quantity: Quantity) -> bool:
    if quantity.kind in ("ordinal", "period"):
        return False
    if quantity.unit and dimension(quantity.unit) in ("money", "ratio"):
        return True
    has_digits = any(map(str.isdigit, doc.folded[quantity.start : quantity.end]))
    return has_digits or (quantity.kind == "date" and quantity.values[0] != doc.today)
