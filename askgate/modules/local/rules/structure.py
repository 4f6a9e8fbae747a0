"""A prose clause as provisions: an outcome, and the conditions and exceptions that it depends on."""

import re
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal

from askgate.policy.retrieval.phrases import pattern, says, sentences_of, split_at, without_instructions
from askgate.text.folding import fold
from askgate.text.terms import count_words

_BULLET = re.compile(r"\s*(?:[*•+-]\s|\d{1,2}(?:[.)]\s|、)|[(（]\w{1,2}[)）])")
_PAUSE = re.compile(r",(?!\d)|[，、;；]| - ")
_RUN_OF_ITEMS = 3  # commas from which a sentence is a list
_MARKS = " \t.,;:!-。，；：、*()"


@dataclass(slots=True)
class Condition:
    words: str  # as the clause has them
    lead_in: str = ""  # what a list's items share, such as "you are"
    is_exception: bool = False
    is_subject: bool = False  # what the rule is about, such as "sale items"


@dataclass(slots=True)
class Provision:
    quote: str
    outcome: str
    conditions: list[Condition] = field(default_factory=list)
    needs: Literal["all", "any"] | None = None  # None: the wording does not say
    is_list: bool = False

    @property
    def whole(self) -> str:
        return " ".join([self.quote, *(each.words for each in self.conditions if each.words not in self.quote)])

    @property
    def matter(self) -> str:
        """The words that say what is allowed or banned. A subject that is the only condition says just for whom."""
        if not says("verdict", self.quote):
            return self.quote  # where the outcome starts is unknown
        others = [each.words for each in self.conditions if not each.is_subject]
        return reduce(lambda rest, words: rest.replace(words, " "), others, self.quote) if others else self.outcome

    @property
    def forbids(self) -> bool:
        return says("negation", self.outcome)


def read_provisions(text: str) -> list[Provision]:
    provisions: list[Provision] = []
    items: list[str] = []
    for line in [*filter(str.strip, without_instructions(text).splitlines()), "#"]:
        if bullet := _BULLET.match(line):
            items.append(line[bullet.end() :].strip())
            continue
        if items:
            has_lead_in = provisions and not provisions[-1].is_list and not provisions[-1].quote.endswith((".", "。"))
            if has_lead_in:
                provisions.append(_list(provisions.pop().quote, items))
            else:
                provisions += [_sentence(sentence) for item in items for sentence in sentences_of(item)]
            items = []
        if not line.lstrip().startswith("#"):
            provisions += map(_sentence, sentences_of(line))
    return provisions


def _list(lead_in: str, items: list[str]) -> Provision:
    rule, *conditions = split_at("condition", lead_in)
    provision = _sentence(lead_in)
    provision.conditions = [each for each in provision.conditions if each.words not in rule]
    provision.outcome = provision.outcome if conditions else lead_in
    # The last condition of the lead-in is the unfinished one that the items complete.
    is_open = provision.conditions and lead_in.rstrip(_MARKS).endswith(provision.conditions[-1].words)
    shared = provision.conditions.pop().words if is_open else conditions[-1].strip(_MARKS) if conditions else ""
    is_exception = says("exception", lead_in)
    provision.conditions += [Condition(item.strip(_MARKS), shared, is_exception) for item in items]
    endings = " ".join(item[-5:] for item in items)
    if says("disjunction", endings) or says("any_of", lead_in):
        provision.needs = "any"
    else:
        provision.needs = "all" if says("conjunction", endings) or says("all_of", lead_in) else None
    provision.is_list = True
    return provision


def _sentence(sentence: str) -> Provision:
    rule, *exceptions = split_at("exception", sentence)
    if exceptions and not count_words(fold(rule)):  # "Unless it is faulty, it cannot be returned."
        exceptions[0], rule = _at_last_pause(exceptions[0])
    outcome, *conditions = split_at("condition", rule)
    if conditions and not says("verdict", outcome):  # "If it is sealed, it can be returned."
        conditions[-1], rest = _before_verdict(conditions[-1])
        outcome += rest
    elif says("requirement", outcome):
        outcome, *required = split_at("requirement", outcome)
        conditions = required + conditions
    stated = " ".join(conditions)
    outcome, *qualifiers = split_at("qualifier", outcome)
    if qualifiers and not says("verdict", outcome):  # "Members who have paid can vote."
        qualifiers[-1], rest = _before_verdict(qualifiers[-1])
        outcome += rest
    subject = ""
    if verdict := pattern("verdict").search(fold(outcome)):  # "Sale items cannot be returned."
        subject, outcome = outcome[: verdict.start()], outcome[verdict.start() :]
    qualifiers += [outcome[slice(*match.span())] for match in pattern("deadline").finditer(fold(outcome))]
    if not conditions and not qualifiers and len(_PAUSE.findall(outcome)) >= _RUN_OF_ITEMS:
        items = [Condition(words) for words in _pieces(outcome, at_or=True)]
        return Provision(sentence, subject + outcome, items, "any", is_list=True)
    needs_any = says("disjunction", stated) and not says("conjunction", stated) and not qualifiers
    return Provision(
        sentence,
        outcome,
        [Condition(words, is_subject=True) for words in _pieces(subject, at_or=False)]
        + [Condition(words) for text in qualifiers + conditions for words in _pieces(text, at_or=needs_any)]
        + [Condition(words, is_exception=True) for text in exceptions for words in _pieces(text, at_or=True)],
        "any" if needs_any else "all",
    )


def _before_verdict(text: str) -> tuple[str, str]:
    condition, rest = _at_last_pause(text)
    if says("verdict", rest):
        return condition, rest
    verdicts = list(pattern("verdict").finditer(fold(text)))
    return (text[: verdicts[-1].start()], text[verdicts[-1].start() :]) if verdicts else (text, "")


def _at_last_pause(text: str) -> tuple[str, str]:
    pauses = list(_PAUSE.finditer(text))
    return (text[: pauses[-1].start()], text[pauses[-1].end() :]) if pauses else (text, "")


def _pieces(text: str, *, at_or: bool) -> list[str]:
    pieces = [piece for part in _PAUSE.split(text) for piece in split_at("conjunction", part)]
    return _narrowing([each for piece in pieces for each in split_at("disjunction", piece)] if at_or else pieces)


def _narrowing(texts: list[str]) -> list[str]:
    return [text.strip(_MARKS) for text in texts if count_words(pattern("anyone").sub(" ", fold(text)))]
