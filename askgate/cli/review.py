"""`askgate review`: a local page for labelling recorded calls."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from askgate.api import Gate
from askgate.cli.hints import WatchedHints
from askgate.cli.options import HintsOption, PolicyOption, ProgramOption, ReaderOption, SettingsOption, ToolsOption
from askgate.cli.replay import noting_tools
from askgate.cli.terminal import errors_as_messages, plain, show, show_problem, with_progress
from askgate.errors import InputError
from askgate.inputs.host_hints import read_host_hints
from askgate.metrics.tasks import BadTask

_PROBLEMS_SHOWN = 10


@errors_as_messages()
def run(
    sources: Annotated[list[str], typer.Argument(metavar="LOG...", help="Logs, spans or a shadow store.")],
    out: Annotated[Path, typer.Option("--out", metavar="LABELS.jsonl", help="The task file to start or add to.")],
    random_share: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of runs drawn at random, and kept from tuning.")
    ] = 0.2,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same sample and order.")] = 0,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, show_default=False, help="By default, a free one.")
    ] = 0,
    tools: ToolsOption = None,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    hints: HintsOption = None,
) -> None:
    """Label recorded calls on a local page.

    Each label is saved at once, as a task for eval, calibrate and compile. Stop with Ctrl+C, and run the same command
    to go on.
    """
    from askgate.rollout.review.candidates import gather
    from askgate.rollout.review.label_file import LabelFile
    from askgate.rollout.review.labelling import Review
    from askgate.rollout.review.ordering import check_share, in_order
    from askgate.rollout.review.server import ReviewServer
    from askgate.rollout.sources import read_calls, read_tool_file

    check_share(random_share)
    if any(out.resolve() == Path(source).resolve() for source in sources):
        raise InputError(f"{out}: the labels would overwrite this log. Give --out another name.")
    labels = LabelFile(out)
    hinted = WatchedHints(read_host_hints(hints).tools)
    logged = noting_tools(read_calls(sources, read_tool_file(tools) if tools else None), hinted)
    with closing(Gate(reader, settings=settings, program=program, policy=policy, hints=hinted)) as gate:
        calls, left_out = gather(logged, gate, with_progress)
    hinted.warn()
    _show_left_out(left_out)
    if not calls:
        raise InputError("There is no call to label. Give a log or a shadow store in which the agent calls a tool.")
    review = Review(in_order(calls, gate.settings, random_share, seed, labels.drawn()), labels)
    with ReviewServer(review, port) as server, suppress(KeyboardInterrupt):
        show(plain(review.progress()), plain("Open this address, and stop with Ctrl+C:"))
        typer.echo(server.url)  # on one line, however narrow the terminal
        server.serve_forever()
    show(plain(review.progress()))


def _show_left_out(left_out: Sequence[BadTask]) -> None:
    distinct = {getattr(bad, "tool", bad.error): bad for bad in left_out}  # a tool without a schema is named once
    for bad in list(distinct.values())[:_PROBLEMS_SHOWN]:
        show_problem(bad.error, "warning")
    if left_out:
        show_problem(f"lines and calls left out of the review: {len(left_out):,}.", "warning")
