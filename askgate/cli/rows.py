"""Labelled rows, the shape of all readable output."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.table import Table

from askgate.cli.terminal import plain

Row = tuple[str, RenderableType]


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
