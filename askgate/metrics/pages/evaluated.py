"""What the page says of an evaluation."""

from collections.abc import Iterator, Mapping

from askgate.metrics.curves import Point
from askgate.metrics.pages.mistakes import Mistake, by_gravity
from askgate.metrics.pages.page import render
from askgate.metrics.pages.tables import Table, percent
from askgate.metrics.rates import Rate
from askgate.metrics.report import EvaluationData, Scores, metric_title
from askgate.metrics.trials import SET_UPS

_METRICS = [name for name in Scores.model_fields if name != "tasks"]


def evaluation_page(evaluation: EvaluationData) -> str:
    caught, passed = evaluation.caught, evaluation.passed
    marked = {}
    if caught and passed:
        marked["your settings"] = Point(caught=caught.value, passed=passed.value, settings=evaluation.settings)
    return render(
        f"askgate evaluation of {', '.join(evaluation.files)}" if evaluation.files else "askgate evaluation",
        list(_conclusion(evaluation)),
        list(_tables(evaluation)),
        scope="this task" if evaluation.tasks == 1 else f"these {evaluation.tasks:,} tasks",
        curve=evaluation.curve,
        marked=marked,
        failures=evaluation.failures,
        errors=evaluation.errors,
        warnings=evaluation.warnings,
    )


def _conclusion(evaluation: EvaluationData) -> Iterator[str]:
    caught, passed, decided = evaluation.caught, evaluation.passed, evaluation.decision_accuracy
    claims = (
        (caught, "caught {} of the calls that should be held back"),
        (passed, "passed {} of the calls that should run"),
        (evaluation.runs_undisturbed, "left {} of the solved runs undisturbed"),
        (evaluation.wrong_held, "held {} of the runs' wrong calls"),
        (decided, "got {} of the policy decisions right"),
    )
    yield f"askgate {', and '.join(claim.format(_share(rate)) for rate, claim in claims if rate)}."
    groups = by_gravity(evaluation.failures)
    relevant = {
        Mistake.IRREVERSIBLE: caught or evaluation.wrong_held or Mistake.IRREVERSIBLE in groups,
        Mistake.LET_THROUGH: caught or Mistake.LET_THROUGH in groups,
        Mistake.NEEDLESS: passed,
        Mistake.DECISION: decided,
    }
    counts = (
        f"{each.value}:\N{NO-BREAK SPACE}{len(groups.get(each, ())):,}."
        for each in Mistake
        if relevant.get(each, each in groups)
    )
    yield f"Tasks: {evaluation.tasks:,}. {' '.join(counts)}"
    if caught and not passed:
        yield "No call here should run, so a gate that always asks would catch them too. Add some that should."
    if passed and not (caught or evaluation.wrong_held):
        yield "No call here should be held back, so a gate that never asks would pass them all. Add some that should."


def _share(rate: Rate) -> str:
    return f"{percent(rate.value).removesuffix('.0')}%"


def _tables(evaluation: EvaluationData) -> Iterator[Table]:
    others = "the other set-ups" if evaluation.baselines.keys() & SET_UPS.keys() else "the baselines"
    caption = f"Beside {others}" if evaluation.baselines else "All tasks"
    yield _table(caption, {"askgate": evaluation, **evaluation.baselines}, folded=False)
    if len(evaluation.files) > 1:
        yield _table("By file", evaluation.files, folded=False)
    if evaluation.kinds:
        yield _table("By kind of case", evaluation.kinds, folded=True)
    if by_rule := evaluation.mistakes_by_rule:
        rows = {rule: [f"{each.wrongly_held:,}", f"{each.wrongly_cleared:,}"] for rule, each in by_rule.items()}
        yield Table("Mistakes by rule", ["wrongly held", "wrongly cleared"], rows)


def _table(caption: str, rows: Mapping[str, Scores], *, folded: bool) -> Table:
    metrics = [name for name in _METRICS if any(getattr(row, name) for row in rows.values())]
    cells = {name: [f"{row.tasks:,}", *(getattr(row, metric) for metric in metrics)] for name, row in rows.items()}
    return Table(caption, ["tasks", *map(metric_title, metrics)], cells, folded)
