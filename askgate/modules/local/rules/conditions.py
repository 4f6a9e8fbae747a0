"""How far what the user has answered and told meets each condition of a provision, and so whether it applies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from operator import ge, gt, le, lt

import numpy as np

from askgate.languages import load
from askgate.modules.local.models import Models
from askgate.modules.local.rules.structure import Condition, Provision
from askgate.policy.retrieval import Exchange, RetrievalQuery
from askgate.policy.retrieval.phrases import pattern, says
from askgate.text.folding import fold
from askgate.text.quantities import Quantity, convert, find_quantities
from askgate.text.terms import terms

MOST_CONDITIONS = 10  # that are put to the entailment model
_MOST_TOLD = 4  # sentences in a premise
_LONGEST_SENTENCE = 200  # characters
_SAME_MATTER = 0.5  # share of terms
_RELATED = 0.2  # similarity from which a statement is worth the entailment model's time
_SURE = 0.9
_SURE_IF_NAMED = 0.5
_BREAK = re.compile("[,;，；]")
_LIMITS = {"at_most": le, "at_least": ge, "below": lt, "above": gt}
_FIRST_PERSON = {you: me for words in load("prose").values() for you, me in words["first_person"].items()}
_SECOND_PERSON = re.compile("|".join(rf"\b{you}\b" if you.isascii() else you for you in _FIRST_PERSON), re.IGNORECASE)


@dataclass(slots=True)
class ConditionStatus:
    condition: Condition
    holds: bool | None = None  # only when it is beyond fair doubt
    was_asked: bool = False
    is_limit: bool = False  # a figure, which code compares
    entailed: float = 0.0
    contradicted: float = 0.0
    similarity: float = 0.0


def overlap(part: str, whole: str) -> float:
    """The share of the terms of `part` that `whole` has too."""
    wanted = terms(fold(part))
    return len(wanted & terms(fold(whole))) / len(wanted) if wanted else 0.0


def weigh(provision: Provision, inquiry: RetrievalQuery, today: date, models: Models) -> list[ConditionStatus]:
    statuses = [ConditionStatus(each, is_limit=_has_limit(each.words, today)) for each in provision.conditions]
    for exchange in inquiry.exchanges:
        _take_answer(exchange, statuses)
    # A question can carry a fact: "Can I return a sale item?"
    told = [*inquiry.statements, *inquiry.questions]
    unread = []
    for status in statuses:
        if status.holds is None and status.is_limit:
            status.holds = _within_limit(status.condition.words, told, today)
        elif status.holds is None and status.condition.is_subject and _is_named(status.condition, told):
            status.holds = True
        elif status.holds is None:
            unread.append(status)
    _read_statements(unread[:MOST_CONDITIONS], inquiry, models)
    return statuses


def _take_answer(exchange: Exchange, statuses: Sequence[ConditionStatus]) -> None:
    def closeness(status: ConditionStatus) -> float:
        there = overlap(status.condition.words, exchange.question)
        back = overlap(exchange.question, status.condition.words)
        return max(there, back) + min(there, back) / 4

    closest = max(statuses, key=closeness, default=None)
    if closest and closeness(closest) >= _SAME_MATTER and exchange.answer is not None:
        closest.was_asked = True
        is_reversed = says("negation", exchange.question) != says("negation", closest.condition.words)
        closest.holds = exchange.answer != is_reversed


def _is_named(condition: Condition, told: Sequence[str]) -> bool:
    """Whether the user says all of it in the clause's own words, and nowhere the opposite."""
    words = pattern("anyone").sub(" ", fold(condition.words))
    stretches = [stretch for sentence in told for stretch in _BREAK.split(sentence) if overlap(words, stretch) == 1]
    return bool(stretches) and all(
        says("negation", stretch) == says("negation", words) and not says("unsure", stretch) for stretch in stretches
    )


def _read_statements(statuses: Sequence[ConditionStatus], inquiry: RetrievalQuery, models: Models) -> None:
    if not statuses or not inquiry.statements:
        return
    claims = [_as_claim(status.condition) for status in statuses]
    wanted = terms(fold(" ".join(claims)))
    # Of a long conversation, the sentences nearest to the conditions, and among equals the latest.
    nearest = sorted(enumerate(inquiry.statements), key=lambda each: len(wanted & terms(fold(each[1]))))[-_MOST_TOLD:]
    told = [sentence[:_LONGEST_SENTENCE] for _, sentence in sorted(nearest)]
    vectors = models.embed([*told, *claims])
    for status, similarity in zip(statuses, (vectors[len(told) :] @ vectors[: len(told)].T).max(1), strict=True):
        status.similarity = float(similarity)
    related = [(each, claim) for each, claim in zip(statuses, claims, strict=True) if each.similarity >= _RELATED]
    chances = np.exp(models.entail([(" ".join(told), claim) for _, claim in related]))
    for (status, _), (entailed, _, contradicted) in zip(related, chances.tolist(), strict=True):
        status.entailed, status.contradicted = entailed, contradicted
        sure = _SURE_IF_NAMED if _is_named(status.condition, told) else _SURE
        status.holds = True if entailed >= sure else False if contradicted >= _SURE else None


def _as_claim(condition: Condition) -> str:
    words = f"{condition.lead_in} {condition.words}".strip().replace("’", "'")[:_LONGEST_SENTENCE]
    return _SECOND_PERSON.sub(lambda you: _FIRST_PERSON.get(you[0].lower(), you[0]), words)


def _has_limit(words: str, today: date) -> bool:
    return bool(_measures(words, today)) and any(says(name, words) for name in _LIMITS)


def _within_limit(words: str, told: Sequence[str], today: date) -> bool | None:
    """Code compares, and only when the user has given just one such measure, and that one exactly."""
    limit, *others = _measures(words, today)
    given: set[Decimal] = set()
    for sentence in told:
        amounts = {convert(amount, unit, limit.unit or "") for amount, unit in _amounts(sentence, today)}
        if amounts - {None} and any(says(name, sentence) for name in _LIMITS):
            return None
        given |= {amount for amount in amounts if amount is not None}
    if others or len(given) != 1:
        return None
    compare = next(compare for name, compare in _LIMITS.items() if says(name, words))
    return bool(compare(given.pop(), limit.values[0]))


def _measures(text: str, today: date) -> list[Quantity]:
    return [each for each in find_quantities(fold(text), today) if each.kind == "number" and each.unit]


def _amounts(text: str, today: date) -> Iterator[tuple[Decimal, str]]:
    """A date in the past counts as the days since then."""
    for each in find_quantities(fold(text), today):
        if each.kind == "number" and each.unit:
            yield each.values[0], each.unit
        elif each.kind == "date" and (past := [day for day in each.values if day <= today]):
            yield from ((Decimal((today - day).days), "day") for day in (past if each.ambiguous else [max(past)]))


@dataclass(slots=True, eq=False)
class ClauseReading:
    clause: str
    provision: Provision
    statuses: list[ConditionStatus]

    @property
    def applies(self) -> bool | None:
        """In three-valued logic. A list that says neither "all" nor "any" is settled only if its items agree."""
        subjects = {each.holds for each in self.statuses if each.condition.is_subject}
        excepted = {each.holds for each in self.statuses if each.condition.is_exception}
        held = {each.holds for each in self.statuses if not (each.condition.is_subject or each.condition.is_exception)}
        needs = self.provision.needs
        if True in excepted or False in subjects or held == {False} or (needs == "all" and False in held):
            return False
        is_met = held <= {True} or (needs == "any" and True in held)
        return True if is_met and None not in excepted | subjects else None


def most_to_the_point(provisions: Sequence[Provision], inquiry: RetrievalQuery) -> Provision:
    asked = " ".join(exchange.question for exchange in inquiry.exchanges)

    def bearing(provision: Provision) -> float:
        shared = overlap(inquiry.question, provision.whole) + 2 * overlap(asked, provision.whole)
        return shared + provision.is_list / 2 + bool(provision.conditions) / 4

    return max(provisions, key=bearing)
