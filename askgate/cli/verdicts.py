"""A verdict, as people and programs read it."""

import json
from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from askgate.cli.terminal import plain
from askgate.gate import Slot, Verdict

Row = tuple[str, RenderableType]

_BULLET = "  - "
_COLOURS = {"execute": "green", "assume": "cyan", "ask": "yellow", "refuse": "red", "handoff": "magenta"}


def verdict_record(task: str | int, verdict: Verdict) -> dict[str, object]:
    return {"task": task, **verdict.model_dump(mode="json")}


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def labelled(rows: Iterable[Row]) -> Table:
    """Rows under a heading, each wrapped beside its label."""
    table = Table.grid(padding=(0, 1))
    table.add_column(style="dim", min_width=11, no_wrap=True)
    table.add_column(overflow="fold")
    previous = None
    for label, text in rows:
        table.add_row(plain(f"  {label}" if label != previous else ""), text)
        previous = label
    return table


def action_row(verdict: Verdict) -> Row:
    reason = f"  uncertainty {verdict.uncertainty:.2f}" + (", red line" if verdict.red_line else "")
    return "verdict", Text.assemble((verdict.action, f"bold {_COLOURS[verdict.action]}"), (reason, "dim"))


def doubt_rows(verdict: Verdict) -> Iterator[Row]:
    slots = {slot.path: slot for slot in verdict.slots}
    for path in verdict.unresolved:
        yield "blocked", plain(_describe_doubt(slots[path]) if path in slots else path)


def verdict_rows(verdict: Verdict) -> Iterator[Row]:
    yield action_row(verdict)
    yield from doubt_rows(verdict)
    for line in str(verdict.card).split("\n"):
        yield "card", _card_line(line)
    for question in verdict.questions:
        yield "question", plain(question.text, "bold")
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
    suggestion = "" if slot.suggested is None else f"; the evidence says {as_json(slot.suggested)}"
    return f"{slot.path}{value} is {slot.doubt or 'unclear'}{suggestion}"
