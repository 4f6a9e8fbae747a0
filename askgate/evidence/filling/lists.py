"""From one item of a list to all of them."""

from collections.abc import Mapping

from askgate.evidence.filling.candidates import Candidate, Candidates
from askgate.evidence.filling.draft import Keys, names_in
from askgate.evidence.filling.labels import best_other_fit, label_fit
from askgate.evidence.filling.phrases import are_joined, list_items
from askgate.evidence.filling.rows import Column, lay_out
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.patterns import outline

Picks = Mapping[Target, Candidate]

_REACH = 5000  # characters on either side of the item that was picked


def spread(finder: Candidates, picks: Picks) -> dict[Keys, Candidate]:
    """Each pick at its place, and with a pick inside a list, its like for the other items."""
    firsts = {names_in(target.field.keys): target for target in reversed(list(picks))}
    columns = []
    for target in reversed(firsts.values()):
        pick, keys = picks[target], target.field.keys
        rivals = [each for other, each in picks.items() if names_in(other.field.keys) != names_in(keys)]
        columns.append(Column(keys, _column(finder, target, pick, rivals) if target.item else [pick], pick))
    return lay_out(finder.call, columns)


def _column(finder: Candidates, target: Target, pick: Candidate, taken: list[Candidate]) -> list[Candidate]:
    doc = pick.mention.doc
    near = finder.find(target, doc, pick.mention.start - _REACH, pick.mention.end + _REACH)
    free = [
        each
        for each in near
        if stance(target, each.mention) == "firm"
        if not any(each.mention.overlaps(other.mention) for other in (pick, *taken))
    ]
    heads = [pick, *(each for each in free if _is_parallel(finder, target, pick, each))]
    in_record = not target.in_list
    if in_record and (len(heads) > 1 or target.shape == "prose"):
        found = heads
    else:
        found = [item for head in heads for item in _listed(head, free)]
    column: list[Candidate] = []
    for each in sorted(found, key=lambda each: each.mention.start):
        # A record's code may be said twice, while two records may have one amount.
        is_repeat = in_record and target.shape == "code" and any(each.value == other.value for other in column)
        if not is_repeat and not (column and each.mention.overlaps(column[-1].mention)):
            column.append(each)
    return column or [pick]


def _listed(head: Candidate, free: list[Candidate]) -> list[Candidate]:
    """The items that commas or an "and" join to `head`."""
    mention, doc = head.mention, head.mention.doc
    is_quoted = doc.folded[mention.end : mention.end + 1] in tuple("\"'`」》")
    if head.origin != "typed" and not is_quoted and head.value == mention.text:
        start = mention.start
        for each in sorted(free, key=lambda each: -each.mention.start):
            if each.origin == head.origin and are_joined(doc, each.mention.end, start, surely=True):
                start = each.mention.start
        items = (Mention(doc, *span) for span in list_items(doc, start, mention.end))
        return [Candidate(each, each.text, head.origin, head.label) for each in items]
    run = [head]
    for each in sorted(free, key=lambda each: abs(each.mention.start - mention.start)):
        if are_joined(doc, run[-1].mention.end, each.mention.start):
            run.append(each)
        elif are_joined(doc, each.mention.end, run[0].mention.start):
            run.insert(0, each)
    return run


def _is_parallel(finder: Candidates, target: Target, pick: Candidate, other: Candidate) -> bool:
    """Whether `other` is said in the way that `pick` is."""
    call, first, second = finder.call, pick.mention, other.mention
    if "example" in (pick.origin, other.origin):
        return other.origin == "example"
    label, fit = label_fit(target, other), call.fit(target, second)
    if fit < 0 or label < 0 or best_other_fit(call, target, other) > max(label, 0.99):
        return False
    if target.shape == "label":
        return not any(call.fit(peer, second) > fit for peer in call.peers(target) if peer.takes_same_sort(target))
    if (picked := label_fit(target, pick)) >= 1:
        if label >= picked and (other.origin == pick.origin or target.shape == "code"):
            return True
        if label >= 1 or target.shape == "number":
            return False  # under another label
    if other.origin != pick.origin or any(call.fit(peer, second) > fit for peer in call.peers(target)):
        return False
    if pick.origin != "typed":
        return pick.origin in ("quoted", "name") and fit >= max(call.fit(target, first), 1)
    if target.shape == "code":
        return (
            outline(first.text.lower()) == outline(second.text.lower())
            and first.text[0].isdigit() == second.text[0].isdigit()
        )
    if first.quantity and second.quantity and target.shape == "number":
        is_tied = fit >= call.fit(target, first) > 0 or first.quantity.unit is not None
        return first.quantity.unit == second.quantity.unit and is_tied
    return True
