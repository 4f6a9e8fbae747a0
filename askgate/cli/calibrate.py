"""`askgate calibrate`: weights and thresholds, tuned on your own tasks."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from askgate.api import Gate
from askgate.cli.hints import watched
from askgate.cli.options import HintsOption, JsonOption, PolicyOption, ProgramOption, ReaderOption, SettingsOption
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.errors import InputError
from askgate.metrics.pages import check_report_path, write_report
from askgate.metrics.pages.tables import Cell, percent
from askgate.metrics.rates import Rate
from askgate.optimize.calibration import Calibration, calibrate
from askgate.optimize.calibration.options import COST_RATIO, HOLDOUT, TRIALS
from askgate.optimize.calibration.page import curve_table, scores_table, settings_table

_WARNINGS_SHOWN = 5


@errors_as_messages()
def run(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="TASKS...", help="Labelled task files; - is standard input.")],
    out: Annotated[Path, typer.Option("--out", metavar="SETTINGS.json", help="Where to write the settings.")],
    cost_ratio: Annotated[
        float, typer.Option(metavar="N", help="How many needless questions one wrong action costs.")
    ] = COST_RATIO,
    min_caught: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Instead, ask least while catching this share, such as 0.95.")
    ] = None,
    max_wrong: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Instead, ask least while missing at most this share of wrong calls, with 95% confidence.",
        ),
    ] = None,
    holdout: Annotated[float, typer.Option(metavar="SHARE", help="The share of tasks kept from the search.")] = HOLDOUT,
    trials: Annotated[int, typer.Option(metavar="N", help="The study's total, over all runs that share it.")] = TRIALS,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same file.")] = 0,
    storage: Annotated[
        str | None, typer.Option(metavar="URL", help="A database in which to share and resume the study.")
    ] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="The study's name in the storage.")] = None,
    workers: Annotated[int, typer.Option(metavar="N", help="How many trials this process runs at once.")] = 1,
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE.html", help="Also write a report for a browser.")
    ] = None,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
) -> None:
    """Tune the weights, thresholds and scorer on labelled tasks.

    The file holds the starting settings unless they were beaten on held-out tasks. The exit status is 0 either way,
    and 2 if any task was bad.
    """
    _check_out(out, [*files, *filter(None, (report, program, policy))])
    if report:
        check_report_path(report)
    calibration = calibrate(
        Gate(reader, settings=settings, program=program, policy=policy, hints=watched(context, hints)),
        files,
        cost_ratio=cost_ratio,
        min_caught=min_caught,
        max_wrong=max_wrong,
        holdout=holdout,
        trials=trials,
        seed=seed,
        storage=storage,
        study=study,
        workers=workers,
        progress=with_progress,
    )
    calibration.save(out)
    if report:
        write_report(report, calibration.html())
    if json:
        show_json(calibration.model_dump(mode="json", exclude={"failures"}))
    else:
        _show_calibration(calibration, out)
    _show_problems(calibration)
    raise typer.Exit(BAD_INPUT if calibration.errors else 0)


def _check_out(out: Path, others: list[str | Path]) -> None:
    """Before the tasks are read, which may take long and cost money."""
    if any(out.resolve() == Path(other).resolve() for other in others):
        raise InputError(f"{out}: the settings would overwrite this file. Give --out another name.")
    if out.is_dir() or not out.parent.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
        raise InputError(f"{out}: cannot write the settings file. Give --out a file in a folder that you may write.")


def _show_calibration(calibration: Calibration, out: Path) -> None:
    headline, *rest = calibration.conclusion
    show(plain(headline, "bold"), *map(plain, rest), "")
    curve = [curve_table(calibration)] if len(calibration.curve) > 1 else []
    for content in scores_table(calibration), settings_table(calibration), *curve:
        table = Table("", *content.columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="")
        for name, cells in content.rows.items():
            table.add_row(name, *map(_cell, cells))
        show(plain(content.caption, "bold"), table, "")
    ratio = f"{calibration.cost_ratio:g}"
    outcome = f"Use the result with --settings {out}." if calibration.beaten else f"{out} holds the starting settings."
    show(
        plain(f"Rates in percent, with 95% intervals. A needless question costs 1, a wrong action {ratio}.", "dim"),
        plain(f"Tuned on {calibration.train_tasks:,} other tasks. {outcome}", "dim"),
    )


def _cell(cell: Cell) -> str:
    if isinstance(cell, Rate):
        return f"{percent(cell.value)} ({100 * cell.low:.0f}-{100 * cell.high:.0f})"
    return cell or "-"


def _show_problems(calibration: Calibration) -> None:
    tasks = calibration.train_tasks + calibration.held_out_tasks
    for warning, count in sorted(calibration.warnings.items(), key=lambda each: -each[1])[:_WARNINGS_SHOWN]:
        show_problem(f"on {count} of {tasks} tasks: {warning}", "warning")
    for bad in calibration.errors:
        show_problem(bad.error)
    if calibration.errors:
        show_problem(f"bad tasks left out of the calibration: {len(calibration.errors)}.")
