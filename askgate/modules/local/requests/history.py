"""Where a value stands in the talk: how it was brought up, and which of two likely ones is the later or the whole."""

from collections.abc import Mapping

from askgate.evidence.argument import Argument
from askgate.evidence.filling.candidates import SpanCandidate
from askgate.evidence.filling.naming import lead_of
from askgate.evidence.filling.phrases import opens_sentence, pattern
from askgate.modules.local.requests.reading import SpanProposal
from askgate.text.folding import fold
from askgate.text.names import is_place
from askgate.text.terms import group, terms

_CLOSE, _LIKELY = 0.15, 0.5  # in chance


def by_history(argument: Argument, candidate: SpanCandidate, rivals: list[SpanCandidate]) -> dict[str, float]:
    """`rivals` are all of the field's candidates."""
    if argument.type != "name" or argument.item:
        return {}
    mention, value = candidate.mention, fold(candidate.mention.text)
    names = [each for each in rivals if each.origin == "name"]
    last_said = max(each.mention.doc.index for each in rivals if fold(each.mention.text) == value)
    since = [each for each in names if each.mention.doc.index > last_said]
    is_offer, is_town = candidate.reply is not None, is_place(value.partition(",")[0])
    things = [each for each in names if each.reply and _is_a_thing(each)]
    lead = lead_of(mention)
    in_same_message = [each for each in things if each.mention.doc is mention.doc]
    features: dict[str, float] = {"replaced_by_user": any(each.reply is None and _is_a_thing(each) for each in since)}
    features |= _by_repeats(candidate, rivals)
    if not _takes_a_thing(argument):
        return features
    leads = {lead_of(each.mention) for each in rivals if fold(each.mention.text) == value}
    return features | {
        "ever_a_sort": "sort" in leads,
        "ever_a_town": "town" in leads,
        "ever_a_maker": "maker" in leads,
        "before_maker": bool(pattern("made_by").match(mention.doc.folded, mention.end)),
        "one_word_thing": " " not in value,
        "replaced_by_offer": any(each in things for each in since),
        "in_last_offer": is_offer and bool(things) and last_said >= things[-1].mention.doc.index,
        "leads_offer": in_same_message[:1] == [candidate],
        "town_for_thing": is_town,
        "users_beside_offer": not is_offer and bool(things),
        **({f"after_{lead}": 1} if lead else {}),
    }


def _by_repeats(candidate: SpanCandidate, rivals: list[SpanCandidate]) -> dict[str, float]:
    value = fold(candidate.mention.text)
    names = [(fold(each.mention.text), each) for each in rivals if each.origin == "name"]
    own = [candidate, *(each for each in rivals if fold(each.mention.text) == value)]
    first = min(each.mention.doc.index for each in own)
    # An agent that reads a value back does not bring it up anew.
    others = [each for text, each in names if value not in text and text not in value and _is_a_thing(each)]
    by_user = [each.mention.doc.index for each in others if each.reply is None]
    last_by_user = max((each.mention.doc.index for each in own if each.reply is None), default=first)
    return {
        "part_of_name": any(value in text != value for text, _ in names),
        "said_by_both": len({each.mention.doc.role for each in own}) > 1,
        "users_latest": candidate.reply is None and _is_a_thing(candidate) and bool(by_user) and first > max(by_user),
        "user_moved_on": any(index > last_by_user for index in by_user),
    }


def _takes_a_thing(argument: Argument) -> bool:
    """One thing by its name, or a spot to book at, rather than a town or a sort of thing."""
    if "town" in argument.spec.sorts:
        return False
    return argument.tool.changes_things if "place" in argument.spec.sorts else argument.spec.head in group("names")


def _is_a_thing(candidate: SpanCandidate) -> bool:
    """One thing by its name: no town, no sort of thing, and no word that has its capital for coming first."""
    mention = candidate.mention
    is_sort = lead_of(mention) == "sort"
    return not (is_place(fold(mention.text)) or is_sort or (opens_sentence(mention) and " " not in mention.text))


def prevailing(likeliest: SpanProposal, chances: Mapping[SpanProposal, float]) -> SpanProposal:
    """The proposal to take for the field of `likeliest`. `chances` has all that are likely enough."""
    argument = likeliest.argument
    if argument.item or argument.type not in ("name", "date", "time"):
        return likeliest
    rivals = [each for each in chances if each.argument is argument]

    def last_said(proposal: SpanProposal) -> int:
        value = fold(str(proposal.candidate.value))
        return max(each.candidate.mention.doc.index for each in rivals if fold(str(each.candidate.value)) == value)

    # A conversation moves on from one offer to the next.
    close = [each for each in rivals if chances[each] >= chances[likeliest] - _CLOSE or _moves_on(each, chances[each])]
    latest = max(close, key=lambda each: (last_said(each), chances[each]))
    cuts = (each for each in rivals if _is_better_cut(each, latest) or _completes(each, latest))
    return max(cuts, key=lambda each: chances[each], default=latest)


def _moves_on(rival: SpanProposal, chance: float) -> bool:
    """The user's newest name or the agent's newest time need only be likely, however well an older one fits."""
    mention = rival.candidate.mention
    if rival.argument.type == "time":
        return chance >= _LIKELY and rival.candidate.reply is not None
    is_aside = lead_of(mention) in ("maker", "spot", "town")
    return chance >= _LIKELY and bool(rival.features.get("users_latest")) and not is_aside


def _completes(rival: SpanProposal, taken: SpanProposal) -> bool:
    """A name that runs on: "Ana Ruiz, MD" for "Ana Ruiz". More words before it may be the sentence's own."""
    its, own = fold(rival.candidate.mention.text), fold(taken.candidate.mention.text)
    return (
        rival.argument.spec.head in group("names")
        and rival.candidate.origin == "name"
        and its.startswith(own)
        and its != own
    )


def _is_better_cut(rival: SpanProposal, taken: SpanProposal) -> bool:
    """A hotel's name is "Ashby Hotel" and not "Ashby", but a film's genre is "horror" and not "horror films"."""
    spec, its, own = rival.argument.spec, rival.candidate.mention.text, taken.candidate.mention.text
    whole, part = (its, own) if spec.head in group("names") else (own, its)
    added = terms(fold(whole)) - terms(fold(part)) if part in whole else set()
    return not added.isdisjoint(spec.terms) and all(term in spec.terms or term.isdigit() for term in added)
