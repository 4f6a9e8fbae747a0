"""`askgate eval`: metrics on labelled tasks, beside the baselines."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from askgate.api import Gate
from askgate.cli.failures import failure_rows
from askgate.cli.hints import watched
from askgate.cli.options import HintsOption, JsonOption, PolicyOption, ProgramOption, ReaderOption, SettingsOption
from askgate.cli.rows import labelled
from askgate.cli.score_tables import score_tables
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.metrics import Evaluation, evaluate
from askgate.metrics.pages import check_report_path, write_report
from askgate.metrics.trials import SET_UPS

_WARNINGS_SHOWN = 5


@errors_as_messages()
def run(
    context: typer.Context,
    files: Annotated[
        list[str], typer.Argument(metavar="TASKS...", help="Labelled tasks or runs; - is standard input.")
    ],
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
    repeats: Annotated[int, typer.Option(metavar="N", min=1, help="Run each task N times; score the agreement.")] = 1,
    retrieved_only: Annotated[
        bool, typer.Option("--retrieved-only", help="Skip the set-ups with all prose clauses and with none.")
    ] = False,
    failures: Annotated[bool, typer.Option("--failures", help="List the tasks that askgate got wrong.")] = False,
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE.html", help="Also write a report for a browser.")
    ] = None,
) -> None:
    """Score askgate on labelled tasks or recorded runs, beside the baselines.

    The exit status is 0 whatever the scores are, and 2 if any task was bad.
    """
    if report:
        check_report_path(report)
    gate = Gate(reader, settings=settings, program=program, policy=policy, hints=watched(context, hints))
    evaluation = evaluate(gate, files, repeats=repeats, retrieved_only=retrieved_only, progress=with_progress)
    try:
        if json:
            show_json(evaluation.model_dump(mode="json", exclude=None if failures else {"failures"}))
        else:
            _show_evaluation(evaluation, failures)
        _show_problems(evaluation)
    finally:  # a closed pipe must not cost the report, nor a full disk the scores
        if report:
            write_report(report, evaluation.html())
    raise typer.Exit(BAD_INPUT if evaluation.errors else 0)


def _show_evaluation(evaluation: Evaluation, failures: bool) -> None:
    for failure in evaluation.failures if failures else ():
        show(Text.assemble(plain(failure.task, "bold"), "  ", plain(failure.place, "dim")))
        show(labelled(failure_rows(failure)), "")
    for name, breakdown in evaluation.files.items():
        show(plain(name, "bold"), *score_tables(breakdown))
    if len(evaluation.files) > 1:
        show(plain("All files", "bold"), *score_tables(evaluation))
    milliseconds = 1000 * evaluation.seconds / evaluation.tasks
    show(
        plain("In percent, with 95% confidence intervals. Indented rows are kinds of case.", "dim"),
        plain("A dash means that the metric does not apply.", "dim"),
        plain(f"Time per check: {milliseconds:.1f} ms. Model calls: {evaluation.model_calls}.", "dim"),
    )
    if evaluation.baselines.keys() & SET_UPS.keys():
        show(plain("askgate's own row is the set-up with the retrieved prose clauses.", "dim"))
    if evaluation.failures and not failures:
        show(plain(f"Tasks with a miss: {len(evaluation.failures)}. List them with --failures.", "dim"))


def _show_problems(evaluation: Evaluation) -> None:
    commonest = sorted(evaluation.warnings.items(), key=lambda warning: -warning[1])
    for warning, count in commonest[:_WARNINGS_SHOWN]:
        show_problem(f"on {count} of {evaluation.tasks} tasks: {warning}", "warning")
    if len(commonest) > _WARNINGS_SHOWN:
        show_problem(f"and {len(commonest) - _WARNINGS_SHOWN} more, which --json lists.", "warning")
    for bad in evaluation.errors:
        show_problem(bad.error)
    if evaluation.errors:
        show_problem(f"bad tasks left out of the scores: {len(evaluation.errors)}.")
