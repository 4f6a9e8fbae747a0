"""Finds a name in a text, also where it is spelled another way."""

from collections.abc import Iterable
from typing import Any

from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.names import is_place, lies_in, other_names
from askgate.text.patterns import ADDRESS_DETAIL, NAME, find_codes, find_whole
from askgate.text.quantities import find_quantities
from askgate.text.terms import (
    STOP_WORDS,
    akin,
    count_words,
    group,
    is_unspaced,
    terms,
    without_title,
)

_UNSPACED_COVERAGE = 0.6  # of a phrase's character pairs; those that straddle two words rarely recur
_LONGEST_REWORDED = 1_000  # characters; a longer value counts only where it is spelled out
_ADDRESS_REACH = 40  # characters between a street and its number
_BARE_ANSWER = 5  # characters


def find_name(target: Target, doc: Doc) -> list[Mention]:
    spans = find_whole(doc.folded, target.text)
    if target.text in STOP_WORDS:  # the language "it", the state "IN"
        spans = [
            (start, end)
            for start, end in spans
            if _is_marked(target, doc.text[start:end]) or len(doc.text) <= _BARE_ANSWER
        ]
    if spans:
        return [Mention(doc, *span, target.raw) for span in spans if not _is_cut_short(target, doc, *span)]
    return (
        find_alias(target, target.raw, doc)
        or _find_located(target, doc)
        or find_reworded(target, doc)
        or _find_shortened(target, doc)
    )


def find_alias(target: Target, value: Any, doc: Doc) -> list[Mention]:
    """A place, currency, language or time zone under another of its names."""
    sort = target.topic.aliased
    if sort is None:
        return []
    name = str(value)
    if name not in target.aliases:
        target.aliases[name] = other_names(name, sort)
    spans = [
        span
        for alias in target.aliases[name]
        if alias in doc.folded
        for span in find_whole(doc.folded, alias)
        if alias not in STOP_WORDS or doc.text[span[0] : span[1]].isupper()
    ]
    return [Mention(doc, *span, value) for span in sorted(spans)]


def find_reworded(target: Target, doc: Doc) -> list[Mention]:
    """The same words and figures in another form or order. The field's own noun and a title may be left out."""
    text = target.text
    if len(text) > _LONGEST_REWORDED:
        return []
    if target.has_digits:
        text, figures = _take_figures(text, doc)
        if figures is None:
            return []
    else:
        figures = []
    wanted = target.wording if text == target.text else terms(without_title(text))
    text = without_title(text)
    found = wanted & doc.terms
    if not found and len(wanted) == 1 and not (figures or target.act.changes_things):
        found = wanted = akin(min(wanted), doc.terms)
    if not found and not figures:
        return []
    lacking = wanted - found - group("titles") - group("businesses") - target.topic.name_terms - target.act.name_terms
    if is_unspaced(text) and not target.is_exact and len(text) > 3:
        characters = {character for pair in lacking for character in pair}
        if len(found) >= _UNSPACED_COVERAGE * len(wanted) or all(c in doc.folded for c in characters):
            lacking = set()
    if lacking or not (figures or found - group("titles") - group("businesses") - target.topic.name_terms):
        return []
    mention = figures[0] if not found else locate(doc, found, target.raw)
    # Two people's names must not add up to a third.
    scattered = count_words(doc.folded[mention.start : mention.end]) > len(wanted) + len(figures)
    if (
        target.act.changes_things
        and str(target.raw).istitle()
        and (scattered or not found <= terms(fold(mention.text)))
    ):
        return []
    if target.is_address and not all(_stands_near(figure, mention) for figure in figures):
        return []
    return [Mention(doc, mention.start, mention.end, target.raw, loose=True)]


def locate(doc: Doc, wanted: Iterable[str], value: Any) -> Mention:
    """The stretch of the last clause that holds the most of these terms."""
    by_clause: dict[tuple[int, int], dict[str, tuple[int, int]]] = {}
    for term in wanted:
        for span in doc.term_spans.get(term, ()):
            by_clause.setdefault(doc.clause(*span), {})[term] = span
    best = max(by_clause, key=lambda clause: (len(by_clause[clause]), clause), default=None)
    spans = by_clause[best].values() if best else [(0, len(doc.text))]
    return Mention(doc, min(spans)[0], max(spans)[1], value, loose=True)


def _find_located(target: Target, doc: Doc) -> list[Mention]:
    """A region that the place does lie in adds no claim: "Austin, TX" where the user said Austin."""
    parts = [part.strip() for part in target.text.split(",")]
    if len(parts) == 1 or "place" not in target.topic.sorts:
        return []
    head = Target(target.field, target.act, parts[0])
    found = find_name(head, doc) if head.shape == "name" else []
    for index, region in enumerate(parts[1:] if found else (), 1):
        said = find_whole(doc.folded, region) or find_alias(target, region, doc)
        # A search loses nothing by the region of a place too small to be on the map.
        harmless = not target.act.changes_things and len(parts) == 2 and not is_place(parts[0]) and len(region) == 2
        if not said and not harmless and not any(lies_in(inner, region) for inner in parts[:index]):
            return []
    return [Mention(doc, mention.start, mention.end, target.raw) for mention in found]


def _find_shortened(target: Target, doc: Doc) -> list[Mention]:
    """A business by the start of its name. A person's surname is not for the agent to add."""
    if target.topic.name_terms.isdisjoint(group("businesses")) or target.text[:4] not in doc.folded:
        return []
    names = (match.span() for match in NAME.finditer(doc.text))
    return [
        Mention(doc, start, end, target.raw, loose=True)
        for start, end in names
        if target.text.startswith(doc.folded[start:end] + " ") and terms(doc.folded[start:end]) - group("businesses")
    ]


def _take_figures(text: str, doc: Doc) -> tuple[str, list[Mention] | None]:
    """`text` without its codes and quantities, and where the passage has each; None if it lacks one."""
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


def _stands_near(figure: Mention, words: Mention) -> bool:
    return figure.start - _ADDRESS_REACH <= words.end and words.start <= figure.end + _ADDRESS_REACH


def _is_cut_short(target: Target, doc: Doc, start: int, end: int) -> bool:
    """The user said more of this name than the call has: New York and not York, the flat as well as the street."""
    folded = doc.folded
    if target.is_claim:
        return False
    if target.is_address:
        return ADDRESS_DETAIL.match(folded, end) is not None
    joined = (folded[end : end + 1] == "-" and folded[end + 1 : end + 2].isalnum()) or (
        folded[start - 1 : start] == "-" and folded[start - 2 : start - 1].isalnum()
    )
    if joined and target.act.changes_things:
        return True
    if "place" not in target.topic.sorts or start < 2 or folded[start - 1] != " ":
        return False
    previous = folded.rfind(" ", 0, start - 1) + 1
    return (
        doc.text[previous].isupper()
        and folded[previous : start - 1] not in STOP_WORDS
        and is_place(folded[previous:end])
        and not lies_in(folded[previous:end], target.text)
    )


def _is_marked(target: Target, written: str) -> bool:
    """Capitals tell the state "IN" and the month "May" from the words."""
    return written.isupper() or (written.istitle() and written == target.raw)
