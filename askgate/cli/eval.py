"""`askgate eval`: metrics on labelled tasks, beside the baselines."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from askgate.api import Gate
from askgate.cli.options import JsonOption, ReaderOption, SettingsOption
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.cli.verdicts import Row, action_row, as_json, doubt_rows, labelled
from askgate.metrics import Evaluation, evaluate
from askgate.metrics.labels import ESSENTIAL
from askgate.metrics.rates import Rate
from askgate.metrics.report import Breakdown, Failure, Scores

# Three metrics with their intervals fill 80 columns.
_MAIN_METRICS = ("caught", "passed", "precision")
_OTHER_METRICS = (("exact_action", "stated_values"), ("balanced_accuracy", "details_covered"))
_WARNINGS_SHOWN = 5


@errors_as_messages()
def run(
    files: Annotated[list[str], typer.Argument(metavar="TASKS...", help="Labelled task files; - is standard input.")],
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    json: JsonOption = False,
    failures: Annotated[bool, typer.Option("--failures", help="List the tasks that askgate got wrong.")] = False,
) -> None:
    """Score askgate on labelled tasks, beside three baselines.

    The exit status is 0 whatever the scores are, and 2 if any task was bad.
    """
    evaluation = evaluate(Gate(reader, settings=settings), files, progress=with_progress)
    if json:
        show_json(evaluation.model_dump(mode="json", exclude=None if failures else {"failures"}))
    else:
        _show_evaluation(evaluation, failures)
    _show_problems(evaluation)
    raise typer.Exit(BAD_INPUT if evaluation.errors else 0)


def _show_evaluation(evaluation: Evaluation, failures: bool) -> None:
    for failure in evaluation.failures if failures else ():
        show(Text.assemble(plain(failure.task, "bold"), "  ", plain(failure.place, "dim")))
        show(labelled(_failure_rows(failure)), "")
    for name, breakdown in evaluation.files.items():
        show(plain(name, "bold"), *_tables(breakdown))
    if len(evaluation.files) > 1:
        show(plain("All files", "bold"), *_tables(evaluation))
    milliseconds = 1000 * evaluation.seconds / evaluation.tasks
    show(
        plain("In percent, with 95% confidence intervals. Indented rows are kinds of case.", "dim"),
        plain(f"Time per check: {milliseconds:.1f} ms. Model calls: {evaluation.model_calls}.", "dim"),
    )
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


def _tables(breakdown: Breakdown) -> Iterator[Table | str]:
    rows: list[tuple[str, Scores, str]] = [("askgate", breakdown, "bold")]
    rows += [(f"  {kind}", scores, "") for kind, scores in breakdown.kinds.items()]
    rows += [(name, scores, "") for name, scores in breakdown.baselines.items()]
    yield from (_table(_MAIN_METRICS, rows), "")
    for group in _OTHER_METRICS:
        if others := [name for name in group if getattr(breakdown, name)]:
            yield from (_table(others, rows), "")


def _table(metrics: Sequence[str], rows: list[tuple[str, Scores, str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    table.add_column(min_width=14, overflow="fold")
    table.add_column("tasks", justify="right", no_wrap=True)
    for name in metrics:
        table.add_column(name.replace("_", " "), min_width=14, no_wrap=True)
    for name, scores, style in rows:
        if any(rates := [getattr(scores, metric) for metric in metrics]):
            table.add_row(plain(name), str(scores.tasks), *map(_cell, rates), style=style)
    return table


def _cell(rate: Rate | None) -> Text:
    if rate is None:
        return Text("    -")
    return Text.assemble(f"{100 * rate.value:5.1f}", (f" ({100 * rate.low:.0f}-{100 * rate.high:.0f})", "dim"))


def _failure_rows(failure: Failure) -> Iterator[Row]:
    label = failure.label
    wanted = label.action or ("hold back" if label.must_hold else "pass")
    yield "missed", plain(", ".join(failure.missed).replace("_", " "))
    yield "label", plain(f"{wanted}, for {', '.join(label.unstated)}" if label.unstated else wanted)
    if "stated_values" in failure.missed:
        yield "label", plain(as_json(label.values))
    if "details_covered" in failure.missed:
        wanted_details = [detail.description for detail in label.details or () if detail.importance == ESSENTIAL]
        yield "label", plain("; ".join(wanted_details))
    if failure.verdict.arguments:
        yield "arguments", plain(as_json(failure.verdict.arguments))
    yield action_row(failure.verdict)
    yield from doubt_rows(failure.verdict)
