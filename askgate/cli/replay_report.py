"""A replay's report, and its comparison with a saved one."""

from collections.abc import Iterator

from rich.console import RenderableType

from askgate.cli.rows import Row, labelled
from askgate.cli.score_tables import start_table
from askgate.cli.terminal import plain
from askgate.metrics.text import as_json, shortened
from askgate.rollout.comparison import KINDS, Comparison, Ruling
from askgate.rollout.replay import ReplayedCall
from askgate.rollout.summary import Summary, Tally

_RULES = 3  # shown for each tool
_WARNINGS = 5


def summary_parts(summary: Summary) -> Iterator[RenderableType]:
    tools = sorted(summary.tools.items(), key=lambda each: (-each[1].held.total(), -each[1].calls, each[0]))
    table = start_table("tool", "calls", "held", "runs undisturbed")
    for name, tally in tools:
        table.add_row(plain(f"{name} ({tally.mode})" if tally.mode else name), *_figures(tally))
    table.add_row("all", *_figures(summary.total), style="bold")
    yield table
    for name, tally in tools:
        if tally.held:
            actions = ", ".join(f"{count:,} {action}" for action, count in tally.held.most_common())
            yield from ("", plain(f"{name}: {actions}", "bold"), labelled(_rule_rows(tally)))
    yield from _warnings(summary)


def comparison_parts(comparison: Comparison, summary: Summary) -> Iterator[RenderableType]:
    tools = sorted(comparison.tools.items(), key=lambda each: (-each[1].counts.total(), each[0]))
    table = start_table("tool", "calls", *KINDS)
    for name, changes in tools:
        table.add_row(plain(name), f"{changes.calls:,}", *(f"{changes.counts[kind]:,}" for kind in KINDS))
    yield table
    total = summary.total
    yield from ("", plain(f"Now held: {_share(total.held.total(), total.calls)} of the calls."))
    if comparison.only_now or comparison.only_before:
        only = f"{comparison.only_now:,} only in this replay, {comparison.only_before:,} only in the saved one"
        yield plain(f"Not compared: {only}.", "yellow")
    for name, changes in tools:
        for kind, before, call in changes.examples:
            now = Ruling(call.verdict.action, tuple(call.verdict.unresolved))
            rows: list[Row] = [("verdict", plain(f"{_ruling(before)} -> {_ruling(now)}")), *_example_rows(call)]
            yield from ("", plain(f"{name}: {kind}", "bold"), labelled(rows))
    yield from _warnings(summary)


def _figures(tally: Tally) -> tuple[str, str, str]:
    return f"{tally.calls:,}", _share(tally.held.total(), tally.calls), _share(tally.undisturbed, len(tally.runs))


def _share(part: int, whole: int) -> str:
    return f"{part:,} ({part / whole:.1%})"


def _rule_rows(tally: Tally) -> Iterator[Row]:
    """Rules whose example is the same call share it."""
    rules: dict[str, list[tuple[str, int]]] = {}
    for rule, count in tally.rules.most_common(_RULES):
        rules.setdefault(tally.examples[rule].place, []).append((rule, count))
    for together in rules.values():
        yield "rule", plain(", ".join(f"{rule} ({count:,})" for rule, count in together), "yellow")
        yield from _example_rows(tally.examples[together[0][0]])


def _example_rows(call: ReplayedCall) -> Iterator[Row]:
    verdict = call.verdict
    yield "example", plain(call.place)
    yield "arguments", plain(shortened(as_json(verdict.arguments)))
    if not verdict.cleared:
        for line in filter(None, (verdict.prompt or verdict.card.plan).split("\n")):
            yield "user sees", plain(shortened(line))


def _ruling(ruling: Ruling) -> str:
    return f"{ruling.action} ({', '.join(ruling.unresolved)})" if ruling.unresolved else ruling.action


def _warnings(summary: Summary) -> Iterator[RenderableType]:
    if commonest := summary.warnings.most_common(_WARNINGS):
        yield from ("", plain("Warnings", "bold"), labelled((f"{count:,}", plain(text)) for text, count in commonest))
