"""An argument that the call leaves out or leaves empty."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.features import Support
from askgate.evidence.proofs import Proof, is_findable
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.codes import CODE_SORTS
from askgate.evidence.records import cells_of


def weigh_absence(analysis: CallAnalysis, argument: Argument) -> Support | Proof:
    field = argument.field
    probe = argument if argument.raw is None else read_argument(field, analysis.tool, None)
    takes_words = field.hints.sources is None or "user" in field.hints.sources
    stated = stated_values(analysis, probe, sure=True) if takes_words else []
    support = Support({"left_out": 1})
    if stated and not _is_default(argument, value := probe.written(stated[0].value)):
        support.against("omitted", 1, [value] if field.type == "array" else value, stated[0].quote)
        return support
    if not field.required or field.default is not None:
        return support
    if argument.type == "blank" and (blank := _asked_blank(analysis, argument)):
        return blank
    stated = stated_values(analysis, probe, sure=False)
    suggested = probe.written(stated[0].value) if stated else None
    return Proof("missing", "missing", suggested, findable=is_findable(analysis, probe))


def _asked_blank(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """A required text may be empty where the user wants it so, or where it only goes on from another that is there."""
    if argument.spec.named & CODE_SORTS:
        return None
    for doc in reversed(analysis.conversation.user[-3:]):
        if "blank" in doc.tags:
            return Support({"said": 1}, "user", doc.quote)
    name = argument.field.name
    if not isinstance(argument.raw, str):
        return None
    first = name[:-1] + "1"
    is_continuation = name[-1:] in "23" and any(each.field.name == first and each.text for each in analysis.arguments)
    results = (doc for doc in analysis.conversation.results if name in doc.text)
    if is_continuation or any(cell.key == name and cell.value == "" for doc in results for cell in cells_of(doc)):
        return Support({"own_work": 1}, quote='""')
    return None


def _is_default(argument: Argument, value: object) -> bool:
    default = argument.field.default
    defaults = default if isinstance(default, list) else [default]
    return default is not None and str(value).lower() in (str(each).lower() for each in defaults)
