"""Which record of a list each value belongs to."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from askgate.evidence.filling.candidates import Draft, SpanCandidate
from askgate.evidence.filling.phrases import turning_point
from askgate.evidence.filling.values import is_under
from askgate.inputs.fields import Keys
from askgate.text.doc import Mention

_MOST_ITEMS = 50


@dataclass(slots=True)
class Column:
    """The values for one field, in the order in which they were said."""

    keys: Keys  # those still to follow; an index stands for any
    values: list[SpanCandidate]
    pick: SpanCandidate  # the one that counts where there is room for only one


def lay_out(draft: Draft, columns: list[Column], root: Keys = ()) -> dict[Keys, SpanCandidate]:
    placed: dict[Keys, SpanCandidate] = {}
    tables: dict[Keys, list[Column]] = {}
    for column in columns:
        index = next((n for n, key in enumerate(column.keys) if isinstance(key, int)), None)
        if index is None:
            placed[(*root, *column.keys)] = column.pick if column.pick in column.values else column.values[0]
        elif index == len(column.keys) - 1:
            items = {str(each.value): each for each in column.values}
            placed |= {(*root, *column.keys[:-1], n): each for n, each in enumerate(items.values())}
        else:
            rest = Column(column.keys[index + 1 :], column.values, column.pick)
            tables.setdefault((*root, *column.keys[:index]), []).append(rest)
    for keys, table in tables.items():
        rows = rows_in_call(draft, keys) or _new_rows(table)
        shares = [_share(column, rows) for column in table]
        for row in range(len(rows)):
            own = [
                Column(each.keys, share[row], each.pick)
                for each, share in zip(table, shares, strict=True)
                if share[row]
            ]
            placed |= lay_out(draft, own, (*keys, row))
    filled = [argument.field.keys for argument in draft.arguments if argument.raw is not None]
    lists = {keys[:-1] for keys in filled if isinstance(keys[-1], int)}
    placed = {keys: each for keys, each in placed.items() if keys not in filled and keys[:-1] not in lists}
    # Too long a list is asked for rather than cut short.
    too_long = {keys[:n] for keys in placed for n, key in enumerate(keys) if key == _MOST_ITEMS}
    return {keys: each for keys, each in placed.items() if not any(is_under(keys, each) for each in too_long)}


def rows_in_call(draft: Draft, root: Keys) -> list[list[Mention]]:
    """Where each record that the call already has was said."""
    rows: dict[str | int, list[Mention]] = {}
    for argument in draft.arguments:
        if argument.raw is not None and is_under(argument.field.keys, root):
            rows.setdefault(argument.field.keys[len(root)], []).extend(argument.said if len(argument.said) == 1 else ())
    return list(rows.values())


def stretches(rows: list[list[Mention]]) -> list[Mention]:
    """The words about each record, where several were given one after the other in one message."""
    if len(rows) < 2 or not all(rows) or len({mention.doc.index for row in rows for mention in row}) > 1:
        return []
    doc = rows[0][0].doc
    spans = [(min(each.start for each in row), max(each.end for each in row)) for row in rows]
    if any(end > start for (_, end), (start, _) in pairwise(spans)):
        return []
    cuts = [turning_point(doc, end, start) for (_, end), (start, _) in pairwise(spans)]
    edges = [doc.sentence(*spans[0])[0], *cuts, doc.sentence(*spans[-1])[1]]
    return [Mention(doc, start, end) for start, end in pairwise(edges)]


def _new_rows(table: list[Column]) -> list[list[Mention]]:
    """As many as most columns have values. A list inside a record tells nothing of their number."""
    plain = [column.values for column in table if not any(isinstance(key, int) for key in column.keys)]
    lengths = Counter(len(values) for values in plain if len(values) > 1)
    count = max(lengths, key=lambda length: (lengths[length], length), default=1)
    return [[values[row].mention for values in plain if len(values) == count] for row in range(count)]


def _share(column: Column, rows: list[list[Mention]]) -> list[list[SpanCandidate]]:
    """A full column pairs up in order. Otherwise a value goes to the record that it stands in."""
    values = column.values
    if len(rows) == 1:
        return [values]
    if len(values) == len(rows):
        return [[each] for each in values]
    shares: list[list[SpanCandidate]] = [[] for _ in rows]
    if not all(rows):
        return shares
    starts = [min(mention.position for mention in row) for row in rows]
    for each in values:
        mention = each.mention
        sentence = Mention(mention.doc, *mention.doc.sentence(mention.start, mention.end))
        beside = [n for n, row in enumerate(rows) if any(map(sentence.overlaps, row))]
        if len(values) == 1 and not beside and isinstance(each.value, str) and each.origin == "typed":
            return [values for _ in rows]  # said apart from all of them, it holds for each
        before = max(0, sum(start <= mention.position for start in starts) - 1)
        shares[beside[0] if len(beside) == 1 else before].append(each)
    return shares
