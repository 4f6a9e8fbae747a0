"""From one item of a list to all of them."""

from collections.abc import Mapping

from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.filling.candidates import Draft, SpanCandidate
from askgate.evidence.filling.labels import best_other_fit, label_fit
from askgate.evidence.filling.phrases import are_joined, list_items
from askgate.evidence.filling.rows import Column, lay_out
from askgate.evidence.filling.values import names_in
from askgate.inputs.fields import Keys
from askgate.text.doc import Mention
from askgate.text.patterns import outline

Picks = Mapping[Argument, SpanCandidate]

_REACH = 5000  # characters on either side of the item that was picked


def spread(draft: Draft, picks: Picks) -> dict[Keys, SpanCandidate]:
    """Each pick at its place, and with a pick inside a list, its like for the other items."""
    firsts = {argument.column: argument for argument in reversed(list(picks))}
    columns = []
    for argument in reversed(firsts.values()):
        pick, keys = picks[argument], argument.field.keys
        rivals = [each for other, each in picks.items() if other.column != names_in(keys)]
        columns.append(Column(keys, _column(draft, argument, pick, rivals) if argument.item else [pick], pick))
    return lay_out(draft, columns)


def _column(draft: Draft, argument: Argument, pick: SpanCandidate, taken: list[SpanCandidate]) -> list[SpanCandidate]:
    doc = pick.mention.doc
    near = draft.find(argument, doc, pick.mention.start - _REACH, pick.mention.end + _REACH)
    free = [
        each
        for each in near
        if assertion_of(argument, each.mention) == "affirmed"
        if not any(each.mention.overlaps(other.mention) for other in (pick, *taken))
    ]
    heads = [pick, *(each for each in free if _is_parallel(draft, argument, pick, each))]
    in_record = not argument.in_list
    if in_record and (len(heads) > 1 or argument.type == "prose"):
        found = heads
    else:
        found = [item for head in heads for item in _listed(head, free)]
    column: list[SpanCandidate] = []
    for each in sorted(found, key=lambda each: each.mention.start):
        # A record's code may be said twice, while two records may have one amount.
        is_repeat = in_record and argument.type == "code" and any(each.value == other.value for other in column)
        if not is_repeat and not (column and each.mention.overlaps(column[-1].mention)):
            column.append(each)
    return column or [pick]


def _listed(head: SpanCandidate, free: list[SpanCandidate]) -> list[SpanCandidate]:
    """The items that commas or an "and" join to `head`."""
    mention, doc = head.mention, head.mention.doc
    is_quoted = doc.folded[mention.end : mention.end + 1] in tuple("\"'`」》")
    if head.origin != "typed" and not is_quoted and head.value == mention.text:
        start = mention.start
        for each in sorted(free, key=lambda each: -each.mention.start):
            if each.origin == head.origin and are_joined(doc, each.mention.end, start, surely=True):
                start = each.mention.start
        items = (Mention(doc, *span) for span in list_items(doc, start, mention.end))
        return [SpanCandidate(each, each.text, head.origin, head.label) for each in items]
    run = [head]
    for each in sorted(free, key=lambda each: abs(each.mention.start - mention.start)):
        if are_joined(doc, run[-1].mention.end, each.mention.start):
            run.append(each)
        elif are_joined(doc, each.mention.end, run[0].mention.start):
            run.insert(0, each)
    return run


def _is_parallel(draft: Draft, argument: Argument, pick: SpanCandidate, other: SpanCandidate) -> bool:
    """Whether `other` is said in the way that `pick` is."""
    first, second = pick.mention, other.mention
    if "example" in (pick.origin, other.origin):
        return other.origin == "example"
    label, fit = label_fit(argument, other), draft.fit(argument, second)
    if fit < 0 or label < 0 or best_other_fit(draft, argument, other) > max(label, 0.99):
        return False
    if argument.type == "label":
        return not any(
            draft.fit(peer, second) > fit for peer in draft.peers(argument) if peer.takes_same_sort(argument)
        )
    if (picked := label_fit(argument, pick)) >= 1:
        if label >= picked and (other.origin == pick.origin or argument.type == "code"):
            return True
        if label >= 1 or argument.type == "number":
            return False  # under another label
    if other.origin != pick.origin or any(draft.fit(peer, second) > fit for peer in draft.peers(argument)):
        return False
    if pick.origin != "typed":
        return pick.origin in ("quoted", "name") and fit >= max(draft.fit(argument, first), 1)
    if argument.type == "code":
        return (
            outline(first.text.lower()) == outline(second.text.lower())
            and first.text[0].isdigit() == second.text[0].isdigit()
        )
    if first.quantity and second.quantity and argument.type == "number":
        is_tied = fit >= draft.fit(argument, first) > 0 or first.quantity.unit is not None
        return first.quantity.unit == second.quantity.unit and is_tied
    return True
