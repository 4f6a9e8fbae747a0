"""What the words around a value say about it: what sort of name it is, or that it only looks like the value."""

from dataclasses import replace
from itertools import pairwise

from askgate.evidence.argument import Argument
from askgate.evidence.filling.phrases import Phrase, pattern
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.names import is_place, lies_in
from askgate.text.terms import count_words, group, term_list, terms, unpack_name

_LEADS = ("offer", "spot", "town", "maker", "sort")
_REACH = 20  # characters
_TOWN_REACH = 40  # characters, as is the next
_DAY_REACH = 15


def names_nothing(doc: Doc, start: int, end: int) -> bool:
    """The "eat" of "I'd like to eat", or "something nearby". Capitals make a name of either."""
    if doc.text[start + 1 : end] != doc.folded[start + 1 : end]:
        return False
    is_verb = doc.text[start].islower() and pattern("before_no_name").search(doc.folded, max(0, start - _REACH), start)
    return bool(is_verb or pattern("placeholder").match(doc.folded, start, end))


def lead_of(name: Mention) -> str | None:
    """How a name is brought in: as an "offer", a "spot", a "town", a "maker" or a "sort" of thing."""
    before = name.doc.folded, max(0, name.start - _REACH), name.start
    return next((lead for lead in _LEADS if pattern(f"before_{lead}").search(*before)), None)


def joined_names(doc: Doc, phrases: list[Phrase]) -> list[Phrase]:
    """ "Pride and Prejudice" may be one name, where a field takes only one."""
    names = sorted((each for each in phrases if each.origin == "name"), key=lambda each: each.start)
    return [
        Phrase(first.start, second.end, "name")
        for first, second in pairwise(names)
        if pattern("name_join").fullmatch(doc.folded, first.end, second.start)
        if not is_place(doc.folded[second.start : second.end]) and not doc.quantities_in(second.start, second.end)
    ]


def without_maker(argument: Argument, doc: Doc, phrase: Phrase) -> Phrase:
    """The song "Harbour Lights by Ana Ruiz" is called "Harbour Lights", but "Stand by Me" has no maker in it."""
    by = pattern("made_by").search(doc.folded, phrase.start, phrase.end)
    if by is None or phrase.origin == "quoted" or not count_words(doc.folded[by.end() : phrase.end]):
        return phrase
    return replace(phrase, end=by.start()) if pattern("work").search(unpack_name(argument.field.name)) else phrase


def asks_about_it(doc: Doc, at: int) -> bool:
    """Whether the sentence at `at` asks a yes or no about something known, and not for another like it."""
    start, end = doc.sentence(at, at)
    return bool(pattern("asks_whether").search(doc.folded, start, end)) and not pattern("another").search(
        doc.folded, start, end
    )


def is_lookalike(argument: Argument, mention: Mention) -> bool:
    return _is_another_thing(argument, mention) or _is_another_day(argument, mention)


def _is_another_thing(argument: Argument, mention: Mention) -> bool:
    """Part of an option's label in another role: "Canada" is no Air Canada, and "medium-sized" is not full-size."""
    if argument.type != "label" or not isinstance(mention.value, str):
        return False
    said, label = term_list(fold(mention.text)), term_list(unpack_name(mention.value))
    if not said or not set(said) < set(label):
        return False
    if set(said) <= argument.tool.terms | group("place"):  # "places to see" are no Place of Worship
        return True
    doc = mention.doc
    before = doc.folded[doc.clause(mention.start, mention.end)[0] : mention.start].split()[-1:]
    is_qualified = said == label[-1:] and not terms("".join(before)) <= argument.spec.terms | argument.tool.terms
    return is_place(fold(mention.text)) or (is_qualified and "".join(before).isascii())


def is_region(mention: Mention) -> bool:
    """The "France" of "Paris, France" only says which Paris."""
    before = mention.doc.folded[max(0, mention.start - _TOWN_REACH) : mention.start]
    words = before.removesuffix(", ").split() if before.endswith(", ") and not mention.quantity else []
    return any(lies_in(" ".join(words[-n:]), fold(mention.text)) for n in (1, 2, 3) if words)


def _is_another_day(argument: Argument, mention: Mention) -> bool:
    """The "May" of "the 6th of May" is not the whole month, and nothing starts "up to Friday"."""
    if mention.quantity is None or mention.quantity.kind not in ("date", "period"):
        return False
    before = (mention.doc.folded, max(0, mention.start - _DAY_REACH), mention.start)
    is_month_of_day = mention.quantity.kind == "period" and pattern("day_of").search(*before)
    return bool(is_month_of_day or (argument.spec.role == "from" and pattern("before_end").search(*before)))
