"""Which filled values may be wrong, and which unset optional ones the user may have given."""

from collections.abc import Mapping

from askgate.evidence.analysis import NAMED
from askgate.evidence.argument import Argument
from askgate.evidence.filling.candidates import RECENT_MESSAGES, Draft, SpanCandidate
from askgate.evidence.filling.offered import offered_names
from askgate.evidence.filling.values import Values
from askgate.inputs.constraints import same
from askgate.modules.local.requests.reading import SpanExtraction, SpanProposal
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.names import is_place

_CERTAIN, _LIKELY, _POSSIBLE = 0.9, 0.5, 0.3  # a head's chances
_MOST_FIELDS = 20
_LATEST = 2000  # characters of one message


def least_confident(
    reading: SpanExtraction, values: Values, chances: Mapping[SpanProposal, float]
) -> list[tuple[Argument, SpanCandidate | None]]:
    """Plain top-level fields of the filled call, by how many signs they show. An unset one comes with its offer."""
    draft = Draft.of(reading.draft.conversation, reading.draft.definition, values)
    unset = {argument.field.keys for argument in reading.arguments if not argument.field.required}
    found: list[tuple[int, Argument, SpanCandidate | None]] = []
    for argument in [each for each in draft.arguments if len(each.field.keys) == 1][:_MOST_FIELDS]:
        own = {each: chance for each, chance in chances.items() if each.argument.field.keys == argument.field.keys}
        if argument.raw is not None and argument.raw != argument.field.default:
            found.append((_signs_in_words(draft, argument) + _signs_in_ranking(argument, own), argument, None))
        elif argument.raw is None and argument.field.keys in unset and (offer := _near_miss(draft, argument, own)):
            found.append((1 + (max(own.values(), default=0) >= _LIKELY), argument, offer))
    return [(argument, offer) for signs, argument, offer in sorted(found, key=lambda each: -each[0]) if signs]


def _signs_in_ranking(argument: Argument, chances: Mapping[SpanProposal, float]) -> int:
    taken = {each: chance for each, chance in chances.items() if same(each.candidate.value, argument.raw)}
    if not taken:
        return 0
    mentions = [each.candidate.mention for each in taken]
    has_rival = any(
        chance >= _POSSIBLE and not any(map(each.candidate.mention.overlaps, mentions))
        for each, chance in chances.items()
    )
    is_agents = all(each.doc.role != "user" for each in mentions)
    return (max(taken.values()) < _CERTAIN) + has_rival + is_agents


def _signs_in_words(draft: Draft, argument: Argument) -> int:
    if argument.type in ("flag", "prose", "blank", "structure"):
        return 0
    said = [mention for doc in _spoken(draft) for mention in draft.mentions(argument, doc)]
    last = said[-1].doc.index if said else -1
    since = (each for doc in _spoken(draft) if doc.index > last for each in draft.rivals(argument, doc))
    is_tied = any(draft.fit(argument, each) >= NAMED for each in argument.said)
    is_name = argument.type == "name"
    return sum(
        (
            any(draft.fit(argument, each) >= (argument.type == "number") for each in since),
            not is_tied
            and any(peer.takes_same_sort(argument) for peer in draft.peers(argument) if _is_alike(peer, argument)),
            is_name
            and "town" not in argument.spec.sorts
            and any(each.doc.index > last for each in offered_names(draft)),
            is_name and "town" in argument.spec.sorts and not is_place(fold(str(argument.raw)).partition(",")[0]),
            bool(argument.said) and all(each.loose for each in argument.said),
            not argument.field.required and (is_name or all(_is_in_passing(draft, argument, each) for each in said)),
        )
    )


def _is_alike(peer: Argument, argument: Argument) -> bool:
    """Any two names are of one sort, but only two places are easily mixed up."""
    return argument.type not in ("name", "number") or (peer.names_a_place and argument.names_a_place)


def _is_in_passing(draft: Draft, argument: Argument, mention: Mention) -> bool:
    return mention.loose or (argument.type != "date" and draft.fit(argument, mention) <= 0)


def _near_miss(draft: Draft, argument: Argument, chances: Mapping[SpanProposal, float]) -> SpanCandidate | None:
    """A proposal that fell short, else the last option that anyone named or the user's last unused count."""
    default = argument.field.default
    free = [each for each in chances if chances[each] >= _POSSIBLE and not draft.is_taken(each.candidate.mention)]
    offers = [each.candidate for each in sorted(free, key=lambda each: -chances[each])]
    for doc in reversed(_spoken(draft)):
        if argument.type == "label" or (argument.type == "number" and doc.role == "user"):
            found = draft.typed(argument, doc, len(doc.text) - _LATEST, len(doc.text))
            offers += [
                each for each in reversed(found) if argument.type == "label" or draft.surroundings(each.mention).noun
            ]
    return offers[0] if offers and not same(offers[0].value, default) else None


def _spoken(draft: Draft) -> list[Doc]:
    return [each for each in draft.conversation.docs[-RECENT_MESSAGES:] if each.role in ("user", "assistant")]
