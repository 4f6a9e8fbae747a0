"""Finds the options of a field in a text: by their labels, or by what the description says that they mean."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

from askgate.caching import sized_cache
from askgate.evidence.argument import Argument, Recognizer, find_candidates
from askgate.evidence.recognizers.names import find_name
from askgate.evidence.recognizers.spelling import find_alias, locate
from askgate.evidence.specs import read_legend
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import (
    STOP_WORDS,
    akin,
    count_words,
    group,
    listed,
    term_list,
    terms,
    unpack_name,
)

_SHARE_OF_LABEL = 0.5  # of its terms that must be said
_SHARE_OF_EXPLANATION = 0.3
_MOST_COMPARED = 50  # mentions that may each hide a shorter one
_MOST_LABEL_WORDS = 3
_NEXT_WORD_REACH = 20  # characters


class _Option(NamedTuple):
    value: Any
    spelling: str
    whole: frozenset[str]  # the terms of its label
    telling: frozenset[str]  # those of its label and its explanation that no other option has
    needs_capitals: bool  # "IN" and "A" are ordinary words otherwise
    means_nothing: bool


class Labels(Recognizer):
    type = "label"

    def read(self, argument: Argument) -> str | None:
        return argument.text if argument.field.options else None

    def shape(self, argument: Argument) -> Hashable:
        return repr(argument.field.options), argument.field.labels

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        found = [mention for mention in find_candidates(argument, doc) if mention.value == argument.raw]
        return found or (find_name(argument, doc) if argument.has_digits else [])

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        return _find_labels(argument, doc)


def _find_labels(argument: Argument, doc: Doc) -> list[Mention]:
    """Every option of the field that the message names, by its label, a telling word of it, or its explanation."""
    field, said = argument.field, doc.terms
    values = tuple([option for option in field.options if not isinstance(option, (dict, list))])
    found: list[Mention] = []
    guessed: list[tuple[float, frozenset[str], Any]] = []
    for option in _describe_options(values, field.labels, field.description):
        may_be_named = option.spelling in doc.folded or argument.spec.aliased or option.means_nothing
        if may_be_named and (named := _find_named(argument, doc, option)):
            found += named
        elif (guess := _guess(argument, said, option)) is not None:
            guessed.append((*guess, option.value))
    if guessed:
        found += [locate(doc, hits, value) for _, hits, value in sorted(guessed, key=lambda guess: -guess[0])]
    if len(found) < 2:
        return found
    # "Economy" is not said in "premium economy".
    kept = (each for each in found if not any(_swallows(other, each) for other in found[:_MOST_COMPARED]))
    return sorted(kept, key=lambda each: each.start)


def _find_named(argument: Argument, doc: Doc, option: _Option) -> list[Mention]:
    spans = find_whole(doc.folded, option.spelling)
    if option.needs_capitals:
        spans = [(start, end) for start, end in spans if doc.text[start:end].isupper() and start]
    named = [Mention(doc, *span, option.value) for span in spans] or find_alias(argument, option.value, doc)
    return named or (_find_lack(argument, doc, option.value) if option.means_nothing else [])


def _guess(argument: Argument, said: set[str], option: _Option) -> tuple[float, frozenset[str]] | None:
    """How much of an option that is not spelled out was said, and in which terms."""
    whole, telling = option.whole, option.telling
    if not telling.isdisjoint(said) and (
        hits := (telling & said) - argument.spec.name_terms - argument.tool.name_terms
    ):
        if hits & whole:
            share, enough = len(whole & said) / len(whole), _SHARE_OF_LABEL
        else:
            share, enough = len(hits) / len(telling - whole), _SHARE_OF_EXPLANATION
        has_its_figures = all(term in said for term in whole if term.isdigit())
        return (share, hits | (whole & said)) if share >= enough and has_its_figures else None
    if whole <= said and whole - argument.tool.name_terms:
        return 1, whole
    if len(whole) == 1 and (kin := akin(min(whole), said)) and (hits := frozenset(kin) - argument.tool.terms):
        return _SHARE_OF_LABEL, hits
    return None


@sized_cache
def _describe_options(values: tuple[Any, ...], labels: tuple[str, ...], description: str) -> list[_Option]:
    legend = read_legend(description)
    spellings = [fold(str(value)) for value in values]
    names = labels if len(labels) == len(values) else tuple(map(str, values))
    wholes = [frozenset(terms(unpack_name(name))) for name in names]
    meanings = [whole | legend.get(spelling, set()) for spelling, whole in zip(spellings, wholes, strict=True)]
    uses = Counter(term for meaning in meanings for term in meaning)
    return [
        _Option(
            value,
            spelling,
            whole,
            telling=frozenset(term for term in meaning if uses[term] == 1) - group("generic"),
            needs_capitals=spelling in STOP_WORDS or (len(spelling) == 1 and spelling.isascii()),
            means_nothing=spelling in listed("nothing"),
        )
        for value, spelling, whole, meaning in zip(values, spellings, wholes, meanings, strict=True)
    ]


def _find_lack(argument: Argument, doc: Doc, option: Any) -> list[Mention]:
    """The option "none" of a field about sweetness, as in "no sweetness"."""
    return [
        Mention(doc, cue.start, cue.end, option)
        for cue in doc.cues
        if cue.tags & {"lacks", "excludes"}
        and argument.spec.name_terms.intersection(term_list(doc.folded[cue.end : cue.end + _NEXT_WORD_REACH])[:1])
        if doc.clause(cue.start, cue.end)[1] > cue.end + 2
    ]


def _swallows(longer: Mention, mention: Mention) -> bool:
    if longer.value == mention.value or not longer.overlaps(mention):
        return False
    if mention.loose and not longer.loose:
        return longer.start <= mention.start and mention.end <= longer.end
    spread = count_words(longer.doc.folded[longer.start : longer.end]) > _MOST_LABEL_WORDS
    return not spread and longer.end - longer.start > mention.end - mention.start
