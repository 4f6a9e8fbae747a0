"""`askgate replay`: what the gate would have done to recorded conversations."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askgate.api import Gate
from askgate.cli.hints import WatchedHints, watched
from askgate.cli.options import HintsOption, PolicyOption, ProgramOption, ReaderOption, SettingsOption, ToolsOption
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, json_line, show, show_json, show_problem, with_count
from askgate.errors import InputError
from askgate.inputs.host_hints import HostHints
from askgate.inputs.tools import read_tool
from askgate.metrics.tasks import BadTask

if TYPE_CHECKING:
    from askgate.rollout.calls import LoggedCall


@errors_as_messages()
def run(
    context: typer.Context,
    sources: Annotated[
        list[str], typer.Argument(metavar="LOG...", help="Logs, spans or a shadow store; - reads standard input.")
    ],
    tools: ToolsOption = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Also save the verdicts, as --json prints them.")
    ] = None,
    against: Annotated[
        str | None, typer.Option("--against", metavar="FILE", help="Saved verdicts of the same log, to compare with.")
    ] = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1, max=61, help="How many processes check calls.")] = 1,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    hints: HintsOption = None,
    json: Annotated[bool, typer.Option("--json", help="Print each call's verdict, in place of the report.")] = False,
) -> None:
    """Check every call in recorded conversations, and report on each tool. No tool is run.

    The exit status is 0 whatever the verdicts are, and 2 if any line or call had to be skipped.
    """
    from askgate.cli.replay_report import comparison_parts, summary_parts
    from askgate.rollout.comparison import Comparison
    from askgate.rollout.replay import replay
    from askgate.rollout.sources import read_calls, read_tool_file
    from askgate.rollout.summary import Summary

    hinted = watched(context, hints)
    make_gate = partial(Gate, reader, settings=settings, program=program, policy=policy, hints=HostHints(hinted.tools))
    summary, comparison, skipped = Summary(), None if against is None else Comparison(against), Counter[str | None]()
    calls = noting_tools(read_calls(sources, read_tool_file(tools) if tools else None), hinted)
    with _saving(out, [*sources, tools, settings, program, policy, hints]) as save:
        for result in with_count(replay(make_gate, calls, workers), "calls", is_hidden=json and sys.stdout.isatty()):
            if isinstance(result, BadTask):
                _report_skipped(result, skipped)
                continue
            summary.add(result)
            before = comparison.add(result) if comparison else None
            record = result.as_record() if json or out else {}
            save(record)
            if json:
                show_json(record | ({"before": before and asdict(before)} if comparison else {}))
        if not summary.total.calls:
            raise InputError('No call could be checked. Give runs such as {"messages": [...], "tools": [...]}.')
    if not json:
        show(*(comparison_parts(comparison, summary) if comparison else summary_parts(summary)))
    if skipped:
        undefined = ", ".join(f"{count:,} of {name}" for name, count in skipped.most_common() if name)
        show_problem(
            f"lines and calls skipped: {skipped.total():,}" + (f" ({undefined})." if undefined else "."), "warning"
        )
        raise typer.Exit(BAD_INPUT)


def noting_tools(calls: Iterable["LoggedCall | BadTask"], hints: WatchedHints) -> Iterator["LoggedCall | BadTask"]:
    """Tells the hints of each tool, and leaves out the calls that have no schema and are to be skipped anyway."""
    from askgate.rollout.calls import UndefinedCall

    for call in calls:
        if isinstance(call, UndefinedCall):
            hints.seen.setdefault(call.tool, None)
            if hints.mode(call.tool) == "skip":
                continue
        elif not isinstance(call, BadTask):
            tools = {**call.offered, call.tool: call.task.inputs["tool"]}
            hints.seen.update({name: read_tool(each) for name, each in tools.items() if not hints.seen.get(name)})
        yield call


def _report_skipped(bad: BadTask, skipped: Counter[str | None]) -> None:
    """A tool that has no schema is named once, however often it is called."""
    tool = getattr(bad, "tool", None)
    skipped[tool] += 1
    if tool is None or skipped[tool] == 1:
        show_problem(bad.error)


@contextmanager
def _saving(out: Path | None, inputs: list[str | Path | None]) -> Iterator[Callable[[object], object]]:
    """Writes beside `out`, which is replaced only once the replay is whole."""
    if out is None:
        yield lambda record: None
        return
    if out.is_dir() or any(out.resolve() == Path(each).resolve() for each in inputs if each):
        raise InputError(f"{out} is a folder, or a file that this command reads. Give --out another name.")
    unfinished = out.with_name(f"{out.name}.part")
    try:
        file = unfinished.open("wb")
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}. Give --out a file that you may write.") from None
    try:
        with file:
            yield lambda record: file.write(json_line(record) + b"\n")
        unfinished.replace(out)
    finally:
        unfinished.unlink(missing_ok=True)
