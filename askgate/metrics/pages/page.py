"""Fills the page's template."""

from collections import Counter
from collections.abc import Mapping, Sequence

from askgate.metrics.curves import Point
from askgate.metrics.pages.chart import draw, points_table
from askgate.metrics.pages.mistakes import by_gravity, label_lines, outcome_lines, reasons
from askgate.metrics.pages.tables import Table, percent
from askgate.metrics.report import Failure, metric_title
from askgate.metrics.tasks import BadTask
from askgate.metrics.text import shortened


def render(
    title: str,
    conclusion: Sequence[str],
    tables: Sequence[Table],
    *,
    scope: str,
    curve: Sequence[Point],
    marked: Mapping[str, Point],
    failures: Sequence[Failure],
    errors: Sequence[BadTask],
    warnings: Mapping[str, int],
) -> str:
    """The whole page, at a bounded size. Every string is shown as text, never as markup.

    `conclusion` is plain sentences, the first of which is the headline. `scope` names the tasks behind the curve and
    the failures, such as "the 120 held-out tasks". `marked` names the points to mark, the chosen one last, such as
    {"before": ..., "after": ...}. An empty `curve` means that the tasks lack one of caught and passed.
    `failures` come in any order, and the worst are shown: give each its `verdict`, and `excerpt=excerpt_of(task)`.
    `warnings` says how many tasks got each.
    """
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("askgate.metrics.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: shortened(str(value)),  # so that no value can escape the bound, or pass as markup
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=percent, metric_title=metric_title)
    templates.globals.update(label_lines=label_lines, outcome_lines=outcome_lines, reasons=reasons)
    return templates.get_template("page.html").render(
        title=title,
        conclusion=conclusion,
        tables=tables,
        scope=scope,
        chart=draw(curve, marked) if curve else None,
        points=points_table(curve, marked),
        groups=by_gravity(failures),
        errors=errors,
        warnings=Counter(warnings).most_common(),
    )
