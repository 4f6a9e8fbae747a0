"""What a schema's own words say about a tool and its fields. A host's schemas recur, so this is cached."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from askgate.caching import sized_cache
from askgate.inputs.tools import Tool
from askgate.languages import pattern
from askgate.text.cues import tags_of
from askgate.text.folding import fold
from askgate.text.patterns import COUNTED
from askgate.text.quantities import dimension, unit_named_in
from askgate.text.terms import (
    character_terms,
    group,
    is_unspaced,
    listed,
    spaced_words,
    term_list,
    terms,
    unpack_name,
    unspaced_runs,
)

Role = Literal["from", "to"]
Bound = Literal["lower", "upper"]
Aliased = Literal["currency", "language", "timezone", "place"]  # the sorts of thing that go by several names

_SORTS = (
    *("titled", "literal", "identifier", "money", "count", "total", "place", "town", "address", "email", "phone"),
    *("path", "url", "date", "time", "duration", "current", "currency", "language", "timezone", "negative"),
)
_PHRASE_END = re.compile(r"[,.;:(，。]")
_ROLE_WORDS: dict[Role, frozenset[str]] = {"from": frozenset(listed("from")), "to": frozenset(listed("to"))}
_CODE = r"""(?<![\w.])(?:['"](?P<quoted>[^'"]{1,30})['"]|(?P<bare>-?\d+|[A-Z]{1,5}))"""
_CODE_THEN_MEANING = re.compile(
    rf"{_CODE}\s*(?:[=:(-]|(?:{pattern('language', 'explains').pattern})(?![a-z]))\s*([^,;.)，；。、]+)"
)
_MEANING_THEN_CODE = re.compile(r"([^,;.:()，；。、：]{1,40})[(（=]\s*'?(\w{1,5})'?\s*(?:[)）,;.]|$)")


@dataclass(frozen=True, slots=True, eq=False)
class SlotSpec:
    """What a schema says of one argument or policy fact."""

    head: str  # the last term of the name
    described_as: str  # the last term of the description's first phrase
    name_terms: frozenset[str]
    terms: frozenset[str]  # of the name and the description
    measures: frozenset[str]  # the measure word of an unspaced count: "份" in "份数"
    named: frozenset[str]  # the sorts of thing that the name says it is
    sorts: frozenset[str]  # those, and what the description's first phrase says
    aliased: Aliased | None
    role: Role | None
    unit: str | None
    dimension: str | None
    is_limit: bool
    bound: Bound | None
    is_yes_or_no: bool
    is_setting: bool  # a page size or the like, which an agent may choose
    is_window: bool  # one end of a range to look at


@dataclass(frozen=True, slots=True, eq=False)
class ToolSpec:
    """What a tool does."""

    verbs: frozenset[str]
    name_terms: frozenset[str]
    terms: frozenset[str]
    changes_things: bool  # a tool without annotations is often just a search, and its verb says so
    is_known_change: bool  # its verb says that it changes things, so it is no answer to a question
    creates: bool
    removes: bool
    hands_over: bool  # to human staff

    def is_named_in(self, folded: str) -> bool:
        """Whether the words hold the tool's verb. People say "buy" for "book"."""
        said = terms(folded) if folded.isascii() else terms(folded) | character_terms(folded)
        takes = group("takes")
        return not (self.verbs.isdisjoint(said) and (self.verbs.isdisjoint(takes) or takes.isdisjoint(said)))


@sized_cache
def read_slot_spec(name: str, description: str, parent: str = "") -> SlotSpec:
    words, described = unpack_name(name), fold(description)
    lead = _first_phrase(described)
    name_terms, lead_terms = terms(words), terms(lead)
    named = frozenset(sort for sort in _SORTS if name_terms & group(sort))
    sorts = named | {sort for sort in _SORTS if lead_terms & group(sort)}
    unit = unit_named_in(f"{words} {described}")
    wording = name_terms | lead_terms
    priced = "money" in named and "count" not in named
    return SlotSpec(
        head=(term_list(words) or [""])[-1],
        described_as=(term_list(lead) or [""])[-1],
        name_terms=frozenset(name_terms - group("generic")),
        terms=frozenset((name_terms | terms(described) | terms(unpack_name(parent))) - group("generic")),
        measures=frozenset(
            term for word in COUNTED.findall(lead) if is_unspaced(word) for term in character_terms(word)
        ),
        named=named,
        sorts=sorts,
        aliased=next((sort for sort in get_args(Aliased) if sort in sorts), None),
        role=_named_role(words) or _named_role(unpack_name(parent)) or _described_role(lead_terms),
        unit=unit,
        dimension=dimension(unit) if unit else "money" if priced else None,
        is_setting=bool(name_terms & group("settings")) or _caps_results(wording),
        is_window=bool(wording & group("window")),
        is_yes_or_no=any(word in lead for word in listed("whether")),
        bound="upper" if wording & group("upper") else "lower" if wording & group("lower") else None,
        is_limit=bool(wording & (group("upper") | group("lower"))) or "limit" in tags_of(f"{words} {lead}"),
    )


def spec_of(tool: Tool) -> ToolSpec:
    return read_tool_spec(tool.name, tool.description, tool.irreversible, tool.is_declared, tool.handoff)


@sized_cache
def read_tool_spec(
    name: str, description: str, irreversible: bool, is_declared: bool = False, handoff: bool | None = None
) -> ToolSpec:
    name_terms = term_list(unpack_name(name.rpartition(".")[2]))
    opening = _first_phrase(fold(description))
    lead = term_list(opening)
    # A name may start with a product's; an unspaced description puts its verb anywhere.
    leading = {*name_terms[:1], *lead[:1], *(lead if not opening.isascii() else ())}
    known = group("acts") | group("removes")
    reads = not known & {*name_terms[:1]} and bool(group("reads") & {*name_terms, *lead[:1], *(leading - known)})
    if reads := reads and not (irreversible and is_declared):
        leading = set()
    # Unspaced text shortens a verb to one of its characters: "转" for "转账".
    pairs = [run[i : i + 2] for run in unspaced_runs(opening) for i in range(len(run) - 1)]
    spelled = [pair for index, pair in enumerate(pairs) if index == 0 or terms(pair) & known]
    unspaced_verbs = {
        *character_terms(" ".join(spelled)),
        *(character_terms(opening) & group("handles")),
        *(known & {*lead} if pairs else ()),
    }
    names_staff = all(group(words) & {*name_terms, *lead} for words in ("hands_over", "staff"))
    return ToolSpec(
        verbs=frozenset(
            {*name_terms[:1], *lead[:1], *(() if known & {*name_terms[:1]} else known & {*name_terms}), *unspaced_verbs}
        ),
        name_terms=frozenset(name_terms),
        terms=frozenset({*name_terms, *terms(fold(description))}),
        changes_things=irreversible and not reads,
        is_known_change=irreversible and not reads and bool(is_declared or known & {*name_terms[:2], *leading}),
        creates=bool((leading | {*name_terms}) & group("creates")),
        removes=bool(leading & group("removes")),
        hands_over=names_staff if handoff is None else handoff,
    )


@sized_cache
def read_legend(description: str) -> dict[str, frozenset[str]]:
    """The codes that a description explains, each with the terms that tell it from the others."""
    meanings = {code: meaning for meaning, code in _MEANING_THEN_CODE.findall(description)}
    meanings |= {quoted or bare: meaning for quoted, bare, meaning in _CODE_THEN_MEANING.findall(description)}
    legend = {fold(code): terms(fold(meaning)) - group("generic") for code, meaning in meanings.items()}
    shared = set.intersection(*legend.values()) if len(legend) > 1 else set()
    return {code: frozenset(meaning - shared) for code, meaning in legend.items() if meaning - shared}


def _caps_results(wording: set[str]) -> bool:
    return bool(wording & group("upper") and wording & group("results"))


def _first_phrase(folded: str) -> str:
    return _PHRASE_END.split(folded, maxsplit=1)[0]


def _named_role(words: str) -> Role | None:
    parts = spaced_words(words)
    spellings = {*parts, *map("".join, pairwise(parts))}
    roles = [role for role, marks in _ROLE_WORDS.items() if spellings & marks]
    return roles[0] if len(roles) == 1 else _described_role(terms(words))


def _described_role(described: set[str]) -> Role | None:
    roles = [role for role in _ROLE_WORDS if described & group(role)]
    return roles[0] if len(roles) == 1 else None
