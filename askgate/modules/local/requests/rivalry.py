"""Between two likely values for one field, what a head cannot see in either alone: which is later, and which whole."""

from collections.abc import Mapping

from askgate.evidence.folding import fold
from askgate.evidence.reading.terms import group, terms
from askgate.modules.local.requests.reading import Proposal

_CLOSE = 0.15  # in chance


def prevailing(likeliest: Proposal, chances: Mapping[Proposal, float]) -> Proposal:
    """The proposal to take for the field of `likeliest`. `chances` has all that are likely enough."""
    target = likeliest.target
    if target.item or target.shape not in ("name", "date"):
        return likeliest
    rivals = [each for each in chances if each.target is target]

    def last_said(proposal: Proposal) -> int:
        value = fold(str(proposal.candidate.value))
        return max(each.candidate.mention.passage.index for each in rivals if fold(str(each.candidate.value)) == value)

    # A conversation moves on from one offer to the next.
    close = [each for each in rivals if chances[each] >= chances[likeliest] - _CLOSE]
    latest = max(close, key=lambda each: (last_said(each), chances[each]))
    return max(
        (each for each in rivals if _is_better_cut(each, latest)), key=lambda each: chances[each], default=latest
    )


def _is_better_cut(rival: Proposal, taken: Proposal) -> bool:
    """A hotel's name is "Ashby Hotel" and not "Ashby", but a film's genre is "horror" and not "horror films"."""
    topic, its, own = rival.target.topic, rival.candidate.mention.text, taken.candidate.mention.text
    whole, part = (its, own) if topic.head in group("names") else (own, its)
    added = terms(fold(whole)) - terms(fold(part)) if part in whole else set()
    return not added.isdisjoint(topic.terms) and all(term in topic.terms or term.isdigit() for term in added)
