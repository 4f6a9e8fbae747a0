"""Values that the user names outright: "the colour is teal", "order 4471", "型号为X1", "four people"."""

from askgate.caching import sized_cache
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.filling.candidates import RECENT_MESSAGES, Draft, SpanCandidate, takes_words
from askgate.evidence.filling.offered import is_about_an_offer
from askgate.evidence.filling.phrases import first_phrase, label_after, label_before, pattern, range_end
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import group, is_unspaced, term_spans, terms, unpack_name

_LATEST = 5000  # characters of one message
_NAMES_IT = 1.0  # the fit of a label that ends as the field is called


def labelled_value(draft: Draft, argument: Argument) -> SpanCandidate | None:
    """The value under this field's label, in the last message that has one."""
    for doc in reversed(draft.conversation.user[-RECENT_MESSAGES:]):
        fits = [
            (fit, each)
            for each in draft.find(argument, doc, len(doc.text) - _LATEST, len(doc.text))
            if each.origin not in ("linked", "name") or (each.origin == "linked" and argument.type == "code")
            if (fit := max(label_fit(argument, each), _NAMES_IT * (each.origin == "example"))) >= _NAMES_IT
            if assertion_of(argument, each.mention) == "affirmed" and draft.fit(argument, each.mention) >= 0
            if fit > best_other_fit(draft, argument, each)
        ]
        if fits:
            # Outside a list, the later of two is a correction.
            return max(fits if argument.item else reversed(fits), key=lambda pair: pair[0])[1]
    return None


def label_fit(argument: Argument, candidate: SpanCandidate) -> float:
    """From 1 up where the words next to the value end as the field is called; below that, where they share some."""
    mention, field = candidate.mention, argument.field
    folded = mention.doc.folded
    label = folded[slice(*(candidate.label or label_before(mention.doc, mention.start)))]
    said = _in_order(label)[-6 if is_unspaced(label) else -3 :]
    names = _names(field.name, field.description)
    fits = [_fit(name, said, candidate) for name in names]
    if _is_named_after_its_list(argument):
        fits.append(_fit(_names(str(argument.item[-2]), "")[0], said, candidate))
    if candidate.label and not is_unspaced(label):  # the link may be the name: "a poll titled"
        fits.append(_fit(names[0], _in_order(folded[candidate.label[0] : mention.start])[-3:], candidate))
    if mention.quantity and argument.type == "number":  # "3 bedrooms", "2克脂肪"
        counted = folded[slice(*label_after(mention.doc, mention.end))]
        fits += [_fit(name, _in_order(counted)[: len(name)], candidate) for name in names]
    if argument.spec.bound and mention.quantity and (end := range_end(mention.doc, mention.quantity)):
        fits.append(_NAMES_IT if end == argument.spec.bound else -1)
        return fits[-1] * (1 + max(fits[:-1], default=0) / 2)
    return max(fits, default=0)


def best_other_fit(draft: Draft, argument: Argument, candidate: SpanCandidate) -> float:
    is_quantity = candidate.origin == "typed" and argument.type in ("number", "date", "time")
    others = (
        other
        for other in draft.arguments[:100]
        if other.spec is not argument.spec and (other.raw is None or other.item or not is_quantity)
        if other.type != "flag"
    )
    return max((label_fit(other, candidate) for other in others), default=0)


def _is_named_after_its_list(argument: Argument) -> bool:
    """ "The steps are ..." gives each `steps[].step_name`."""
    if len(argument.item) < 2 or argument.in_list or argument.spec.head not in group("names") | group("composed"):
        return False
    return _names(str(argument.item[-2]), "")[0][-1:] == _names(argument.field.name, "")[0][:1]


def _fit(name: tuple[str, ...], said: list[str], candidate: SpanCandidate) -> float:
    if not name or not said:
        return 0
    telling = set(name) - group("generic") or set(name)
    share = len(telling.intersection(said)) / len(telling)
    # "The sensors: one in each room" gives no sensor_id, while "the sensor is called Attic" gives its name.
    text, thing = candidate.mention.text, [term for term in name if term in telling][-1]
    stands_out = candidate.origin in ("quoted", "typed") or text[:1].isupper() or is_unspaced(text)
    is_named = said[-1] == name[-1] or {said[-1], name[-1]} <= group("identifier") or (stands_out and said[-1] == thing)
    # A label may also have the name's words in another order, or be its short form.
    ending = said[-1:] if candidate.origin == "labelled" else said[-2:]
    is_within = candidate.origin != "chunk" and is_unspaced(said[-1]) and telling.issuperset(ending)
    return share * 0.9 + _NAMES_IT * (
        is_named or is_within or (share == 1 and len(telling) > 1 and said[-1] in telling)
    )


@sized_cache
def _names(name: str, description: str) -> tuple[tuple[str, ...], ...]:
    """The terms of what the field is called. Where words are not spaced, its description is its name."""
    described = first_phrase(fold(description))
    words = _in_order(described) if is_unspaced(described) else []
    if len(words) > 2 and words[-1] in group("generic"):  # "...列表", with the pair that overlaps it
        words = words[:-2]
    return tuple(_in_order(unpack_name(name))), tuple(words)


def _in_order(folded: str) -> list[str]:
    return [term for _, term in sorted((span, term) for term, spans in term_spans(folded).items() for span in spans)]


def implied_figure(draft: Draft, argument: Argument) -> SpanCandidate | None:
    """ "Four people" for a group's size, and "a rating of 4.5" for a rating that the schema takes as text."""
    name = unpack_name(argument.field.name)
    is_crowd = argument.type == "number" and pattern("crowd").search(f"{name}, {fold(argument.field.description)}")
    is_score = argument.type == "name" and takes_words(argument) and pattern("score").search(name)
    if argument.item or not (is_crowd or is_score):
        return None
    for doc in reversed(draft.conversation.user[-RECENT_MESSAGES:]):
        for quantity in reversed(doc.quantities_in(max(0, len(doc.text) - _LATEST), len(doc.text))):
            if quantity.kind != "number":
                continue
            mention = Mention(doc, quantity.start, quantity.end, quantity.values[0], quantity)
            surroundings = draft.surroundings(mention)
            is_tied = (
                surroundings.noun & group("person")
                if is_crowd
                else (surroundings.noun or surroundings.lead) & terms(name)
            )
            if is_tied and assertion_of(argument, mention) == "affirmed" and not draft.is_taken(mention):
                value = draft.written(argument, mention)
                if value is not None and not is_about_an_offer(draft, argument, mention):
                    return SpanCandidate(mention, value, "typed")
    return None
