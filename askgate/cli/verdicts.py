"""A verdict, as people read it."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from askgate.cli.judgements import decision_rows
from askgate.cli.rows import Row
from askgate.cli.terminal import plain
from askgate.gate import Slot, Verdict
from askgate.metrics.text import as_json

_BULLET = "  - "
_COLOURS = {"execute": "green", "assume": "cyan", "ask": "yellow", "refuse": "red", "handoff": "magenta"}


def action_row(verdict: Verdict) -> Row:
    reason = f"  uncertainty {verdict.uncertainty:.2f}" + (", red line" if verdict.red_line else "")
    return "verdict", Text.assemble((verdict.action, f"bold {_COLOURS[verdict.action]}"), (reason, "dim"))


def doubt_rows(verdict: Verdict) -> Iterator[Row]:
    slots = {slot.path: slot for slot in verdict.masked().slots}
    for path in verdict.unresolved:
        yield "blocked", plain(_describe_doubt(slots[path]) if path in slots else path)


def verdict_rows(verdict: Verdict) -> Iterator[Row]:
    yield action_row(verdict)
    yield from doubt_rows(verdict)
    if verdict.judgement:
        yield from decision_rows(verdict.judgement)
    for line in str(verdict.card).split("\n"):
        yield "card", _card_line(line)
    for question in verdict.questions:
        yield "question", plain(question.text, "bold")
    for check in verdict.handoff.checks if verdict.handoff else ():
        yield "handoff", plain(check)
    for warning in verdict.warnings:
        yield "warning", plain(warning, "yellow")


def _card_line(line: str) -> RenderableType:
    if not line.startswith(_BULLET):
        return plain(line)
    item = Table.grid(Column(min_width=len(_BULLET), no_wrap=True), Column(overflow="fold"))
    item.add_row(_BULLET, plain(line.removeprefix(_BULLET)))
    return item


def _describe_doubt(slot: Slot) -> str:
    value = "" if slot.value is None else f" = {as_json(slot.value)}"
    value += f" ({slot.label})" if slot.label else ""
    suggestion = "" if slot.suggested is None else f"; the evidence says {as_json(slot.suggested)}"
    return f"{slot.path}{value} is {slot.doubt or 'unclear'}{suggestion}"
