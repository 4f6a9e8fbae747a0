"""`askgate simulate`: whole conversations with a simulated user, beside three other ways of asking."""

from collections.abc import Iterator
from typing import Annotated

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from askgate.api import Gate
from askgate.cli.hints import watched
from askgate.cli.options import (
    HintsOption,
    JsonOption,
    PolicyOption,
    ProgramOption,
    ReaderOption,
    SettingsOption,
    TasksArgument,
)
from askgate.cli.rows import Row, labelled
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.metrics.rates import Rate
from askgate.metrics.simulation import Simulation, simulate
from askgate.metrics.simulation.report import Estimate, FailedConversation
from askgate.metrics.simulation.running import DEFAULT_COSTS
from askgate.metrics.text import as_json

_WARNINGS_SHOWN = 5
_TABLES = (("success", "wrong_actions", "cost_per_success"), ("questions", "rounds", "corrections"))


@errors_as_messages()
def run(
    context: typer.Context,
    files: TasksArgument,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
    user: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A language model that plays the user, in place of the script.")
    ] = None,
    reads_card: Annotated[
        bool, typer.Option("--reads-card", help="A user who is being asked also corrects wrong values on the card.")
    ] = False,
    round_cost: Annotated[float, typer.Option(metavar="N", help="A round's cost, in questions.")] = DEFAULT_COSTS.round,
    held_cost: Annotated[float, typer.Option(metavar="N", help="The cost when nothing runs.")] = DEFAULT_COSTS.held,
    wrong_cost: Annotated[float, typer.Option(metavar="N", help="The cost of a wrong call.")] = DEFAULT_COSTS.wrong,
    failures: Annotated[bool, typer.Option("--failures", help="Show the conversations that askgate failed.")] = False,
) -> None:
    """Play whole conversations with a user who answers from the labels. No tool is run.

    The exit status is 0 whatever the scores are, and 2 if any task was bad.
    """
    simulation = simulate(
        Gate(reader, settings=settings, program=program, policy=policy, hints=watched(context, hints)),
        files,
        user=user,
        reads_card=reads_card,
        round_cost=round_cost,
        held_cost=held_cost,
        wrong_cost=wrong_cost,
        progress=with_progress,
    )
    if json:
        show_json(simulation.model_dump(mode="json", exclude=None if failures else {"failures"}))
    else:
        _show_simulation(simulation, failures)
    for warning, count in sorted(simulation.warnings.items(), key=lambda each: -each[1])[:_WARNINGS_SHOWN]:
        show_problem(f"on {count} of {simulation.tasks} tasks: {warning}", "warning")
    for bad in simulation.errors:
        show_problem(bad.error)
    raise typer.Exit(BAD_INPUT if simulation.errors else 0)


def _show_simulation(simulation: Simulation, failures: bool) -> None:
    for failure in simulation.failures if failures else ():
        show(Text.assemble(plain(failure.task, "bold"), "  ", plain(failure.place, "dim")))
        show(labelled(_transcript(failure)), "")
    for columns in _TABLES:
        show(_table(simulation, [name for name in columns if name != "corrections" or simulation.reads_card]), "")
    costs, own = simulation.costs, simulation.strategies["askgate"]
    notes = [
        f"Conversations: {simulation.tasks}. Percentages and means, with 95% confidence intervals.",
        f"A question costs 1, a round {costs.round:g}, a held call {costs.held:g} and a wrong one {costs.wrong:g}.",
        f"askgate's model calls: {_calls(own.model_calls, own.dollars)}.",
    ]
    if simulation.user_model_calls:
        notes.append(f"The user's model calls: {_calls(simulation.user_model_calls, simulation.user_dollars)}.")
    if simulation.failures and not failures:
        notes.append(f"Conversations that askgate failed: {len(simulation.failures)}. Show them with --failures.")
    show(*(plain(note, "dim") for note in notes))


def _table(simulation: Simulation, columns: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    for title in ("", *columns):
        table.add_column(title.replace("_", " "), min_width=14)
    for name, scores in simulation.strategies.items():
        cells = (_cell(getattr(scores, column)) for column in columns)
        table.add_row(name, *cells, style="bold" if name == "askgate" else "")
    return table


def _cell(score: Rate | Estimate | None) -> Text:
    if score is None:
        return Text("    -")
    if isinstance(score, Rate):
        return Text.assemble(f"{100 * score.value:5.1f}", (f" ({100 * score.low:.0f}-{100 * score.high:.0f})", "dim"))
    return Text.assemble(f"{score.value:5.2f}", (f" ({score.low:.1f}-{score.high:.1f})", "dim"))


def _calls(count: int, dollars: float | None) -> str:
    return f"{count}, for ${dollars:.4f}" if dollars else str(count)


def _transcript(failure: FailedConversation) -> Iterator[Row]:
    yield "goal", plain(as_json(failure.goal))
    for each in failure.rounds:
        yield from (("askgate", plain(question)) for question in each.questions.values())
        yield "user", plain(each.reply if isinstance(each.reply, str) else as_json(each.reply))
    yield "ran" if failure.result == "wrong" else "held", plain(as_json(failure.arguments))
    if failure.mistakes:
        yield "mistakes", plain(", ".join(failure.mistakes))
