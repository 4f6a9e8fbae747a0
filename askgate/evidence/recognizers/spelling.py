"""Ways in which several types of value may be put in other words."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from askgate.evidence.argument import Argument
from askgate.evidence.specs import read_legend
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.names import other_names
from askgate.text.patterns import find_codes, find_whole
from askgate.text.quantities import find_quantities
from askgate.text.terms import STOP_WORDS, akin, group, is_unspaced, spaced_words, terms, without_title

_BAND = re.compile(r"(\d{1,6}) ?- ?(\d{1,6})\D{0,20}")
_UNSPACED_COVERAGE = 0.6  # of a phrase's character pairs; those that straddle two words rarely recur
_LONGEST_REWORDED = 1_000  # characters; a longer value counts only where it is spelled out
_SHARED_OPENING = 4  # letters; an abbreviation has fewer
_ADDRESS_REACH = 40  # characters between a street and its number


def locate(doc: Doc, wanted: Iterable[str], value: Any) -> Mention:
    """The stretch of the last clause that holds the most of these terms."""
    by_clause: dict[Span, dict[str, Span]] = {}
    for term in wanted:
        for span in doc.term_spans.get(term, ()):
            by_clause.setdefault(doc.clause(*span), {})[term] = span
    best = max(by_clause, key=lambda clause: (len(by_clause[clause]), clause), default=None)
    spans = by_clause[best].values() if best else [(0, len(doc.text))]
    return Mention(doc, min(spans)[0], max(spans)[1], value, loose=True)


def find_alias(argument: Argument, value: Any, doc: Doc) -> list[Mention]:
    """A place, currency, language or time zone under another of its names."""
    sort = argument.spec.aliased
    if sort is None:
        return []
    name = str(value)
    if name not in argument.aliases:
        argument.aliases[name] = other_names(name, sort)
    spans = [
        span
        for alias in argument.aliases[name]
        if alias in doc.folded
        for span in find_whole(doc.folded, alias)
        if alias not in STOP_WORDS or doc.text[span[0] : span[1]].isupper()
    ]
    return [Mention(doc, *span, value) for span in sorted(spans)]


def find_explained(argument: Argument, doc: Doc) -> list[Mention]:
    """The meaning that the field's description gives for this code."""
    legend = read_legend(argument.field.description)
    meaning = legend.get(argument.text)
    if not meaning or not (hits := meaning & doc.terms):
        return []
    rivals = [other & doc.terms for code, other in legend.items() if code != argument.text]
    outdone = any(rival > hits for rival in rivals) or (hits < meaning and any(rival == hits for rival in rivals))
    return [] if outdone or len(hits) * 3 < len(meaning) else [locate(doc, hits, argument.raw)]


def find_in_band(argument: Argument, doc: Doc) -> list[Mention]:
    """The band "6-8" of a field that offers bands, where the user said 7."""
    band = _BAND.fullmatch(argument.text)
    if band is None or not (argument.field.options or argument.spec.name_terms & group("band")):
        return []
    low, high = map(Decimal, band.groups())
    inside = (q for q in doc.quantities if q.kind == "number" and low <= q.values[0] <= high)
    return [Mention(doc, quantity.start, quantity.end, argument.raw, loose=True) for quantity in inside]


def find_reworded(argument: Argument, doc: Doc) -> list[Mention]:
    """The same words and figures in another form or order. The field's own noun and a title may be left out."""
    if len(argument.text) > _LONGEST_REWORDED:
        return []
    text, figures = _take_figures(argument.text, doc) if argument.has_digits else (argument.text, [])
    if figures is None:
        return []
    wanted = argument.wording if text == argument.text else terms(without_title(text))
    text, found = without_title(text), wanted & doc.terms
    if not found and len(wanted) == 1 and not (figures or argument.tool.changes_things):
        found = wanted = akin(min(wanted), doc.terms)
    if not found and not figures:
        return []
    optional = group("titles") | group("businesses") | argument.spec.name_terms
    lacking = wanted - found - optional - argument.tool.name_terms
    if is_unspaced(text) and not argument.is_exact and len(text) > 3:
        characters = {character for pair in lacking for character in pair}
        if len(found) >= _UNSPACED_COVERAGE * len(wanted) or all(each in doc.folded for each in characters):
            lacking = {term for term in lacking if term.isascii() and not term.isalpha()}  # a code has no rewording
    # The "us" of "prod-us" is no mere word of grammar.
    suffix = argument.text.rpartition("-")[2] if argument.tool.changes_things and " " not in argument.text else ""
    if suffix in STOP_WORDS and not find_whole(doc.folded, suffix):
        return []
    if lacking or not (figures or found - optional):
        return []
    mention = locate(doc, found, argument.raw) if found else figures[0]
    # Two people's names must not add up to a third.
    scattered = doc.words_in(mention.start, mention.end) > len(wanted) + len(figures)
    is_proper = argument.tool.changes_things and str(argument.raw).istitle()
    if is_proper and (scattered or not found <= terms(fold(mention.text))):
        return []
    if is_proper and _is_another_name(argument, mention):
        return []
    near = (
        each.start - _ADDRESS_REACH <= mention.end and mention.start <= each.end + _ADDRESS_REACH for each in figures
    )
    if argument.is_address and not all(near):
        return []
    return [Mention(doc, mention.start, mention.end, argument.raw, loose=True)]


def _is_another_name(argument: Argument, mention: Mention) -> bool:
    """Roberts and Robert share a stem, and are two people."""
    if "place" in argument.spec.sorts or not argument.spec.name_terms.isdisjoint(group("businesses")):
        return False
    own = set(spaced_words(argument.text))
    said = {fold(word).partition("'")[0] for word in mention.text.split() if word.istitle()}
    return any(
        word != other and word[:_SHARED_OPENING] == other[:_SHARED_OPENING] and terms(word) == terms(other)
        for word in own - said
        for other in said - own
        if "'" not in word and word not in mention.doc.folded.split()
    )


def _take_figures(text: str, doc: Doc) -> tuple[str, list[Mention] | None]:
    """`text` without its codes and quantities, and where the message has each; None if it lacks one."""
    found: list[Mention] = []
    for start, end in find_codes(text):
        if spans := find_whole(doc.folded, text[start:end], code=True):
            found.append(Mention(doc, *spans[-1]))
            text = text[:start] + " " * (end - start) + text[end:]
    text = text.replace("_", " ")
    for wanted in find_quantities(text, doc.today):
        same = (
            said
            for said in reversed(doc.quantities)
            if said.kind == wanted.kind and wanted.values[0] in said.values
            if wanted.unit == said.unit or None in (wanted.unit, said.unit)
            if said.kind != "period" or said.values == wanted.values
        )
        if said := next(same, None):
            found.append(Mention(doc, said.start, said.end))
        elif spans := find_whole(doc.folded, text[wanted.start : wanted.end]):
            found.append(Mention(doc, *spans[-1]))
        else:
            return text, None
        text = text[: wanted.start] + " " * (wanted.end - wanted.start) + text[wanted.end :]
    return text, found
