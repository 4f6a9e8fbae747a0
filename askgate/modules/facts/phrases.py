"""Facts that are a choice or a yes-or-no, found by their phrases or by their own wording."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from askgate.modules.facts.grammar import Claim, fact_pattern, has_denial, is_denied, masked
from askgate.modules.facts.lexicon import FactTopic, Lexicon
from askgate.text.doc import Doc, Span
from askgate.text.patterns import find_whole
from askgate.text.segments import Segmented
from askgate.text.terms import terms, unpack_name


def read_choices(lexicon: Lexicon, doc: Doc, span: Span, asked: Collection[str] = ()) -> Iterator[Claim]:
    """The claims of one statement. `asked` names the facts that the agent has just asked about."""
    matches = list(lexicon.phrases.finditer(doc.folded, *span))
    statement = masked(doc, span, (match.span() for match in matches))
    rest, named, reached, was_denied = statement.folded, set(), 0, False
    for match in matches:
        start, end = match.start() - span[0], match.end() - span[0]
        before = rest[reached:start]
        # A denial is spent on one phrase, except in "not opened or damaged".
        is_joined = before == "/" or (statement.tags_in(reached, start) & {"and", "or"} and len(before.split()) <= 2)
        was_denied, reached = (was_denied and bool(is_joined)) or is_denied(statement, start, end, reached), end
        if meant := _meant(lexicon, match, rest, asked):
            topic, value = meant
            named.add(topic.spec.name)
            if topic.spec.type != "boolean" or not fact_pattern("intends").search(rest, 0, start):
                claim = Claim(topic.spec.name, value, doc, *match.span())
                yield deny(claim, topic, is_not=bool(fact_pattern("is_not").search(before))) if was_denied else claim
    if lexicon.flags and not fact_pattern("intends").search(rest):
        said = terms(doc.folded[slice(*span)])
        for topic in lexicon.flags:
            if topic.spec.name not in named and _is_worded(topic, said, statement):
                yield Claim(topic.spec.name, not has_denial(statement), doc, *span)


def deny(claim: Claim, topic: FactTopic, *, is_not: bool = True) -> Claim:
    """The opposite claim. Not to *have* one of two things is no sign of having the other, unlike not to *be* it."""
    others = [option for option in topic.spec.options if option != claim.value]
    if topic.spec.type == "boolean":
        claim.value = not claim.value
    elif is_not and len(others) == 1:
        claim.value = others[0]
    else:
        claim.denied = True
    return claim


def _meant(lexicon: Lexicon, match: re.Match[str], rest: str, asked: Collection[str]) -> tuple[FactTopic, Any] | None:
    """Of several facts that share a phrase, the one that the statement or the question names."""
    meanings = lexicon.meanings(match[0])
    names = list(meanings)
    if len(names) > 1:
        nearby = terms(rest)
        shared = set.intersection(*(lexicon.topics[name].key_terms for name in names))
        pointed_at = [name for name in names if (lexicon.topics[name].key_terms - shared) & nearby]
        names = pointed_at or [name for name in names if name in asked]
    return (lexicon.topics[names[0]], meanings[names[0]]) if len(names) == 1 else None


def _is_worded(topic: FactTopic, said: set[str], statement: Segmented) -> bool:
    """Whether the statement has all of a wording's terms, in words that are not just another fact's phrase."""
    if topic.is_negative:
        return False
    # One stem is too little: "open a ticket" does not say "opened".
    if any(len(wording) > 1 and wording <= said and wording & statement.terms for wording in topic.wordings):
        return True
    names = (unpack_name(topic.spec.name), *topic.spec.translations.values())
    return any(find_whole(statement.folded, words) for words in names)
