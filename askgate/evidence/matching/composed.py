"""Text that the agent writes itself. Its wording is free; the figures and addresses in it are not."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.target import Target
from askgate.inputs.messages import Message
from askgate.text.doc import Doc
from askgate.text.patterns import SPACED_DIGITS, STREET_ADDRESS, find_codes
from askgate.text.quantities import Quantity, dimension
from askgate.text.terms import is_unspaced

_LIST_NUMBER = re.compile(r"(?:^|\n)\W*\d{1,2}[.)、]")


def claims_in(call: Call, target: Target) -> Iterator[Target]:
    """Each amount, date, address and identifier in the text, as a target of its own."""
    doc = Doc(Message("assistant", target.raw), -1, call.conversation.today)
    folded = doc.folded
    phones = [
        match.span()
        for match in SPACED_DIGITS.finditer(folded)
        if all(q.kind == "number" and not q.unit for q in doc.quantities_in(*match.span()))
    ]
    codes = [
        span for span in find_codes(folded) if not doc.quantities_in(*span) and _is_identifier(doc.text[slice(*span)])
    ]
    streets = [match.span() for match in STREET_ADDRESS.finditer(folded)]
    seen: set[Any] = set()
    for start, end in (*phones, *codes, *streets):
        written = doc.text[start:end]
        # Where words are not spaced, the pattern cannot tell where an address begins.
        written = written[-6:] if is_unspaced(written) else written
        if written not in seen:
            seen.add(written)
            yield _claim(call, target, written, "")
    numbering = {match.end() - 1 for match in _LIST_NUMBER.finditer(folded)}
    inside = {position for span in (*phones, *streets) for position in range(*span)}
    for quantity in doc.quantities:
        is_new = quantity.start not in inside and quantity.end not in numbering and quantity.values not in seen
        if is_new and _is_a_claim(call, folded, quantity):
            seen.add(quantity.values)
            value = quantity.values[0]
            claim = _claim(
                call,
                target,
                float(value) if quantity.kind == "number" else value.isoformat(),
                folded[quantity.start : quantity.end] if quantity.unit else "",
            )
            claim.also = quantity.values[1:]
            yield claim


def _is_identifier(code: str) -> bool:
    """As against a word with a digit in it, such as "mp3", or a name in a program."""
    digits = sum(map(str.isdigit, code))
    is_address = "@" in code or "/" in code or ("." in code and "_" not in code and not code.endswith(".js"))
    is_part_number = (code.isupper() and len(code) > 4) or ("-" in code and len(code) > 3)
    return is_address or digits >= 3 or (digits > 0 and is_part_number)


def _is_a_claim(call: Call, folded: str, quantity: Quantity) -> bool:
    if quantity.kind in ("ordinal", "period"):
        return False
    if quantity.unit and dimension(quantity.unit) in ("money", "ratio"):
        return True
    if not any(map(str.isdigit, folded[quantity.start : quantity.end])):
        return quantity.kind == "date" and call.act.changes_things and quantity.values[0] != call.conversation.today
    return True


def _claim(call: Call, target: Target, value: Any, unit: str) -> Target:
    # The wording of the amount stands in for a description, from which the target takes its unit.
    field = replace(
        target.field,
        name="",
        description=unit,
        type=None,
        options=(),
        default=None,
        hints=replace(target.field.hints, composed=False),
    )
    claim = Target(field, call.act, value)
    claim.is_claim = True
    return claim
