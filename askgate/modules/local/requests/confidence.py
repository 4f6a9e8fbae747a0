"""Which filled values may be wrong, and which unset optional ones the user may have given."""

from collections.abc import Mapping

from askgate.evidence.filling.candidates import Candidate, Candidates
from askgate.evidence.filling.draft import Values, open_call
from askgate.evidence.filling.labels import RECENT_MESSAGES
from askgate.evidence.filling.offered import offered_names
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.fit import NAMED
from askgate.evidence.matching.target import Target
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
) -> list[tuple[Target, Candidate | None]]:
    """Plain top-level fields of the filled call, by how many signs they show. An unset one comes with its offer."""
    finder = Candidates(open_call(reading.call.conversation, reading.call.tool, values))
    unset = {target.field.keys for target in reading.targets if not target.field.required}
    found: list[tuple[int, Target, Candidate | None]] = []
    for target in [each for each in finder.call.targets if len(each.field.keys) == 1][:_MOST_FIELDS]:
        own = {each: chance for each, chance in chances.items() if each.target.field.keys == target.field.keys}
        if target.raw is not None and target.raw != target.field.default:
            found.append((_signs_in_words(finder, target) + _signs_in_ranking(target, own), target, None))
        elif target.raw is None and target.field.keys in unset and (offer := _near_miss(finder, target, own)):
            found.append((1 + (max(own.values(), default=0) >= _LIKELY), target, offer))
    return [(target, offer) for signs, target, offer in sorted(found, key=lambda each: -each[0]) if signs]


def _signs_in_ranking(target: Target, chances: Mapping[SpanProposal, float]) -> int:
    taken = {each: chance for each, chance in chances.items() if same(each.candidate.value, target.raw)}
    if not taken:
        return 0
    mentions = [each.candidate.mention for each in taken]
    has_rival = any(
        chance >= _POSSIBLE and not any(map(each.candidate.mention.overlaps, mentions))
        for each, chance in chances.items()
    )
    is_agents = all(each.doc.role != "user" for each in mentions)
    return (max(taken.values()) < _CERTAIN) + has_rival + is_agents


def _signs_in_words(finder: Candidates, target: Target) -> int:
    call = finder.call
    if target.shape in ("flag", "prose", "blank", "structure"):
        return 0
    said = [mention for doc in _spoken(call) for mention in call.mentions(target, doc)]
    last = said[-1].doc.index if said else -1
    since = (each for doc in _spoken(call) if doc.index > last for each in call.rivals(target, doc))
    is_tied = any(call.fit(target, each) >= NAMED for each in target.said)
    is_name = target.shape == "name"
    return sum(
        (
            any(call.fit(target, each) >= (target.shape == "number") for each in since),
            not is_tied and any(peer.takes_same_sort(target) for peer in call.peers(target) if _is_alike(peer, target)),
            is_name
            and "town" not in target.topic.sorts
            and any(each.doc.index > last for each in offered_names(finder)),
            is_name and "town" in target.topic.sorts and not is_place(fold(str(target.raw)).partition(",")[0]),
            bool(target.said) and all(each.loose for each in target.said),
            not target.field.required and (is_name or all(_is_in_passing(call, target, each) for each in said)),
        )
    )


def _is_alike(peer: Target, target: Target) -> bool:
    """Any two names are of one sort, but only two places are easily mixed up."""
    return target.shape not in ("name", "number") or (peer.names_a_place and target.names_a_place)


def _is_in_passing(call: Call, target: Target, mention: Mention) -> bool:
    return mention.loose or (target.shape != "date" and call.fit(target, mention) <= 0)


def _near_miss(finder: Candidates, target: Target, chances: Mapping[SpanProposal, float]) -> Candidate | None:
    """A proposal that fell short, else the last option that anyone named or the user's last unused count."""
    call, default = finder.call, target.field.default
    free = [each for each in chances if chances[each] >= _POSSIBLE and not finder.is_taken(each.candidate.mention)]
    offers = [each.candidate for each in sorted(free, key=lambda each: -chances[each])]
    for doc in reversed(_spoken(call)):
        if target.shape == "label" or (target.shape == "number" and doc.role == "user"):
            found = finder.typed(target, doc, len(doc.text) - _LATEST, len(doc.text))
            offers += [each for each in reversed(found) if target.shape == "label" or call.setting(each.mention).noun]
    return offers[0] if offers and not same(offers[0].value, default) else None


def _spoken(call: Call) -> list[Doc]:
    return [each for each in call.conversation.docs[-RECENT_MESSAGES:] if each.role in ("user", "assistant")]
