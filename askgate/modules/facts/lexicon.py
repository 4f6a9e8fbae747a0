"""The words by which a pack's facts can be recognised."""

import re
from dataclasses import dataclass
from typing import Any

from askgate.languages import load
from askgate.modules.facts.grammar import fact_pattern, has_denial, named_in
from askgate.policy import FactSpec, Pack
from askgate.text.folding import fold
from askgate.text.quantities import dimension, unit_named_in
from askgate.text.segments import Segmented
from askgate.text.terms import LETTER, group, is_unspaced, term_list, terms, unpack_name

_GAP = re.compile(r"[\s_-]+")


@dataclass(slots=True, eq=False)
class FactTopic:
    """What one fact is about."""

    spec: FactSpec
    wordings: list[set[str]]  # the terms of its name, its description and each translation
    key_terms: set[str]  # those that name it
    other_terms: set[str]
    events: set[str]
    unit: str | None
    periods: set[str]  # "year" for a yearly income
    is_money: bool
    is_count: bool
    is_personal: bool  # about the person whose case it is
    is_replacement: bool  # about what is wanted in exchange
    is_past: bool
    is_negative: bool  # its wording holds a denial, so code cannot tell which way a paraphrase points


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self.topics = {name: _topic(spec) for name, spec in pack.facts.items()}
        self.figures = {
            kind: [topic for topic in self.topics.values() if topic.spec.type == kind] for kind in ("date", "number")
        }
        self.flags = [topic for topic in self.topics.values() if topic.spec.type == "boolean"]
        self._meanings: dict[str, dict[str, Any]] = {}
        for spec in pack.facts.values():
            for value, phrases in spec.options.items():
                # A value such as "a" or "no" is too common a word to count without the author's say-so.
                is_telling = isinstance(value, str) and len(value) > 2 and terms(unpack_name(value))
                for phrase in (*phrases, unpack_name(value)) if is_telling else phrases:
                    if spelling := _GAP.sub(" ", fold(phrase)).strip():
                        self._meanings.setdefault(spelling, {}).setdefault(spec.name, value)
        longest_first = sorted(self._meanings, key=len, reverse=True)
        self.phrases = re.compile("|".join(map(_whole, longest_first)) or "(?!)")

    def meanings(self, found: str) -> dict[str, Any]:
        """The value that a match of `phrases` gives each fact that has the phrase."""
        spelling = _GAP.sub(" ", found)
        bare = re.sub(f"(?<= )(?:{fact_pattern('links').pattern})", "", spelling)
        spellings = (each[:end] for each in (spelling, bare) for end in (None, -1))
        return next(filter(None, map(self._meanings.get, spellings)), {})


def _whole(spelling: str) -> str:
    words = rf"[\s_-]+(?:{fact_pattern('links').pattern})?".join(map(re.escape, spelling.split(" ")))
    opening = "" if is_unspaced(spelling[0]) else f"(?<!{LETTER})"
    return opening + words + ("" if is_unspaced(spelling[-1]) else f"s?(?!{LETTER})")


def _topic(spec: FactSpec) -> FactTopic:
    name, description = unpack_name(spec.name), fold(spec.description)
    translations = [fold(text) for text in spec.translations.values()]
    texts = [name, description, *translations]
    whole = " ; ".join(texts)
    wordings = [found for text in texts if (found := set(_telling_terms(text)))]
    # A description ends on what it is about: "the day the goods arrived".
    key_terms = {*_telling_terms(" ".join([name, *translations])), *_telling_terms(description)[-1:]}
    # The "days" of `days_absent` is a unit, although alone it might name a date. The "min" of `min_age` is not.
    in_name = [f"({word})" for word in name.split() if group("lower").isdisjoint(terms(word))]
    unit = next(filter(None, map(unit_named_in, [*texts[1:], *in_name])), None)
    naming = " ; ".join([name, *description.split()[-1:], *translations])
    return FactTopic(
        spec,
        wordings,
        key_terms,
        other_terms=set().union(*wordings) - key_terms,
        events=named_in("events", whole),
        unit=unit if spec.type == "number" else None,
        is_money=dimension(unit) == "money" if unit else not group("money").isdisjoint(terms(whole)),
        periods=named_in("periods", whole),
        is_count=spec.type == "number" and bool(fact_pattern("names_count").search(whole)),
        is_personal=bool(fact_pattern("names_person").search(whole)),
        is_replacement=bool(fact_pattern("names_replacement").search(whole)),
        is_past=bool(fact_pattern("names_past").search(naming)) and not fact_pattern("names_future").search(whole),
        is_negative=has_denial(Segmented(whole)),
    )


def _telling_terms(folded: str) -> list[str]:
    generic = [word for words in load("facts").values() for word in words["words"]["generic"].split()]
    for word in filter(is_unspaced, generic):
        folded = folded.replace(word, " ")
    ignored = terms(" ".join(generic))
    return [term for term in term_list(folded) if term not in ignored]
