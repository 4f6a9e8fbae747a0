"""An evaluation's scores, as tables."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from askgate.cli.terminal import plain
from askgate.metrics.rates import Rate
from askgate.metrics.report import Breakdown, Scores, metric_title

# Three metrics with their intervals fill 80 columns.
_GROUPS = (
    ("caught", "passed", "precision"),
    ("runs_undisturbed", "wrong_held"),
    ("needless_suggestions",),
    ("exact_action", "stated_values"),
    ("balanced_accuracy", "details_covered"),
    ("decision_accuracy", "missing_fields", "no_false_claim"),
    ("cited_evidence", "citation_support"),
    ("recall_at_1", "recall_at_5"),
    ("agreement",),
)


def score_tables(breakdown: Breakdown) -> Iterator[Table | str]:
    rows: list[tuple[str, Scores, str]] = [("askgate", breakdown, "bold")]
    rows += [(f"  {kind}", scores, "") for kind, scores in breakdown.kinds.items()]
    rows += [(name, scores, "") for name, scores in breakdown.baselines.items()]
    for group in _GROUPS:
        if any(getattr(breakdown, name) for name in group):
            yield from (_table(group, rows), "")
    if breakdown.mistakes_by_rule:
        yield from (_rule_table(breakdown), "")


def _table(metrics: Sequence[str], rows: list[tuple[str, Scores, str]]) -> Table:
    table = start_table("", "tasks")
    for name in metrics:
        table.add_column(metric_title(name), min_width=14, no_wrap=True)
    for name, scores, style in rows:
        if any(rates := [getattr(scores, metric) for metric in metrics]):
            table.add_row(plain(name), str(scores.tasks), *map(_cell, rates), style=style)
    return table


def _rule_table(breakdown: Breakdown) -> Table:
    table = start_table("mistakes by rule", "wrongly held", "wrongly cleared")
    for rule, mistakes in breakdown.mistakes_by_rule.items():
        table.add_row(plain(rule), str(mistakes.wrongly_held), str(mistakes.wrongly_cleared))
    return table


def start_table(heading: str, *counts: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    table.add_column(heading, min_width=14, overflow="fold")
    for name in counts:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _cell(rate: Rate | None) -> Text:
    if rate is None:
        return Text("    -")
    return Text.assemble(f"{100 * rate.value:5.1f}", (f" ({100 * rate.low:.0f}-{100 * rate.high:.0f})", "dim"))
