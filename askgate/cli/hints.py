"""`--hints`: a file of hints, and a warning at the command's end for each name in it that matched nothing."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import typer

from askgate.cli.terminal import show_problem
from askgate.inputs.host_hints import HostHints, read_host_hints
from askgate.inputs.tools import Tool


@dataclass(frozen=True, slots=True)
class WatchedHints(HostHints):
    """Notes each tool that it is applied to."""

    seen: dict[str, Tool | None] = field(default_factory=dict)

    def applied(self, tool: Tool) -> Tool:
        self.seen[tool.name] = tool
        return HostHints.applied(self, tool)

    def warn(self) -> None:
        for warning in self.unmatched(self.seen) if self.seen else ():
            show_problem(warning, "warning")

    def __deepcopy__(self, memo: object) -> Self:
        return self  # optimisers copy the pipeline


def watched(context: typer.Context, path: Path | None) -> WatchedHints:
    hints = WatchedHints(read_host_hints(path).tools)
    context.call_on_close(hints.warn)
    return hints
