"""Lists that have an item twice."""

from collections import Counter
from typing import Any

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.features import (
    Support,
)
from askgate.evidence.grounding import cells_holding


def add_repeats(analysis: CallAnalysis, supports: dict[Argument, Support]) -> None:
    """An item that a list has more often than the evidence does."""
    items: dict[tuple[Any, ...], list[Argument]] = {}
    for argument in supports if analysis.tool.changes_things else ():
        if argument.item and argument.raw is not None:
            items.setdefault(argument.item, []).append(argument)
    seen: Counter[tuple[Any, ...]] = Counter()
    for item, leaves in items.items():
        seen[key := (item[:-1], *((each.column, each.text) for each in leaves))] += 1
        if seen[key] > 1 and (texts := [each for each in leaves if each.family == "text"]):
            first = texts[0]
            in_results = Counter(cell.record.doc for cell in cells_holding(analysis, first))
            asks_for_more = any(
                "double" in said.doc.tags
                or any(q.values[0] == seen[key] for q in said.doc.quantities if q.kind == "number")
                for said in first.said
            )
            if seen[key] > max(len(first.said), *in_results.values(), 1) and not asks_for_more:
                supports[first].against("repeated_item", 1)
