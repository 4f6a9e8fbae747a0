"""Which sources may give a value, and which values are the agent's to choose."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.text.folding import fold
from askgate.text.terms import group, terms, unpack_name


def is_own_work(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the value is the agent's to choose: a setting, or a read's range or optional filter."""
    spec, field = argument.spec, argument.field
    if spec.head in group("columns") and field.hints.sources is None and argument.text in fold(field.description):
        return True  # which field to set is the agent's reading of the new value, which has its own check
    if (
        field.hints.sources is not None
        or field.hints.severity is not None
        or (argument.family == "text" and argument.is_exact)
    ):
        return False
    if analysis.tool.changes_things and argument.type == "label" and spec.name_terms & group("classifies"):
        return True  # the user tells what happened, and the agent files it under a heading
    entries = group("entries") & analysis.tool.name_terms
    if (
        analysis.tool.creates
        and entries
        and entries <= spec.name_terms
        and terms(unpack_name(field.name)) & group("headings")
    ):
        return True  # as is the type of an event
    if analysis.tool.changes_things:
        return (
            spec.is_setting
            and not field.required
            and argument.type == "number"
            and spec.dimension != "money"
            and not argument.tool.is_known_change
        )
    if argument.type in ("date", "time"):
        return (
            spec.is_window
            or argument.clock is not None
            or (argument.type == "time" and argument.raw != argument.value and len(argument.text) > 10)
        )
    return spec.is_setting or (not field.required and argument.type != "number" and analysis.definition.irreversible)


def may_come_from(argument: Argument, source: str) -> bool:
    allowed = argument.field.hints.sources
    return allowed is None or source in allowed
