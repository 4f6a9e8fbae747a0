"""Between two likely values for one field, what a head cannot see in either alone: which is later, and which whole."""

from collections.abc import Mapping

from askgate.evidence.filling.naming import lead_of
from askgate.modules.local.requests.reading import SpanProposal
from askgate.text.folding import fold
from askgate.text.terms import group, terms

_CLOSE, _LIKELY = 0.15, 0.5  # in chance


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
    is_aside = lead_of(mention.doc, mention.start) in ("maker", "spot", "town")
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
