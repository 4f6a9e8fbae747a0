"""Facts that are a choice or a yes-or-no, found by their phrases or by their own wording."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from askgate.modules.facts.grammar import Claim, fact_pattern, has_denial, is_denied, without
from askgate.modules.facts.lexicon import FactTopic, Lexicon
from askgate.text.doc import Doc, Span
from askgate.text.patterns import find_whole
from askgate.text.terms import terms, unpack_name


def read_choices(lexicon: Lexicon, doc: Doc, span: Span, asked: Collection[str] = ()) -> Iterator[Claim]:
    """The claims of one statement. `asked` names the facts that the agent has just asked about."""
    start, end = span
    folded = doc.folded
    matches = list(lexicon.phrases.finditer(folded, start, end))
    rest = without(folded[start:end], (match.span() for match in matches), start)
    named, since, was_denied = set(), start, False
    for match in matches:
        before = folded[since : match.start()]
        # One denial covers both halves of "not opened or damaged".
        carried = was_denied and bool(fact_pattern("or").search(before)) and len(before.split()) <= 2
        was_denied = carried or is_denied(before, folded[match.end() : end])
        since = match.end()
        if meant := _meant(lexicon, match, rest, asked):
            topic, value = meant
            named.add(topic.spec.name)
            if topic.spec.type != "boolean" or not fact_pattern("intends").search(rest, 0, match.start() - start):
                claim = Claim(topic.spec.name, value, doc, *match.span())
                yield deny(claim, topic, is_not=bool(fact_pattern("is_not").search(before))) if was_denied else claim
    if lexicon.flags and not fact_pattern("intends").search(rest):
        said = terms(folded[start:end])
        for topic in lexicon.flags:
            if topic.spec.name not in named and _is_worded(topic, said, terms(rest), rest):
                is_so = not has_denial(rest) and not fact_pattern("denied_after").search(rest)
                yield Claim(topic.spec.name, is_so, doc, start, end)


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


def _is_worded(topic: FactTopic, said: set[str], beside_phrases: set[str], rest: str) -> bool:
    """Whether the statement has all of a wording's terms, in words that are not just another fact's phrase."""
    if topic.is_negative:
        return False
    # One stem is too little: "open a ticket" does not say "opened".
    if any(len(wording) > 1 and wording <= said and wording & beside_phrases for wording in topic.wordings):
        return True
    return any(find_whole(rest, words) for words in (unpack_name(topic.spec.name), *topic.spec.translations.values()))
