"""Where a value stands outside the talk: in the tools' results, the host's facts and the system prompt."""

from collections import defaultdict
from collections.abc import Hashable

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.records import Cell, cells_of, is_data, read_cells
from askgate.evidence.results import is_echo, results_that_may_hold
from askgate.evidence.third_parties import is_third_partys
from askgate.text.doc import Doc, Mention
from askgate.text.terms import group, terms

_BOUNDS = frozenset({"limit", "below", "above", "at_most", "at_least"})
_BOUND_REACH = 20  # characters
_LARGEST_COMMON_NUMBER = 99
_SMALL_COUNT = 9


def cells_holding(analysis: CallAnalysis, argument: Argument) -> list[Cell]:
    """The whole fields of results that are the value, echoes and all, oldest first."""
    found: list[Cell] | None = analysis.memo.get(key := ("cells", argument))
    if found is None:
        found = analysis.memo[key] = [
            cell
            for doc in results_that_may_hold(analysis, argument)
            for cell in _by_value(analysis, argument, doc).get(argument.value, ())
            if fits_key(argument, cell) and is_data(cell) and argument.recognizer.is_written_as(argument, cell.value)
        ]
    return found


def grounding_cells(analysis: CallAnalysis, argument: Argument) -> list[Cell]:
    """Those of `cells_holding` that the agent did not put there itself."""
    cells = cells_holding(analysis, argument)
    echoing = {doc for doc in {cell.record.doc for cell in cells} if doc and is_echo(analysis, argument, doc)}
    return [cell for cell in cells if cell.record.doc not in echoing and not is_third_partys(analysis, argument, cell)]


def fits_key(argument: Argument, cell: Cell) -> bool:
    """Whether the key allows that this is the slot's value. Small numbers and flags turn up everywhere."""
    if not cell.key or argument.is_claim or argument.type not in ("number", "flag"):
        return True
    key, spec = cell.key_terms, argument.spec
    if key & group("bounds") and not spec.is_limit:
        return False
    if key & spec.terms or cell.key == argument.field.name:
        return True
    if argument.type == "flag":
        return False
    if "money" in spec.sorts:
        return bool(key & group("money")) or key.isdisjoint(group("identifier") | group("count") | group("numbered"))
    if "identifier" in spec.sorts or (spec.head in group("numbered") and key & group("identifier")):
        return bool(key & (group("identifier") | group("numbered")))
    is_small = abs(argument.value) <= _SMALL_COUNT and argument.tool.changes_things and "count" in spec.sorts
    return (
        key.isdisjoint(group("money") | group("identifier")) and not (is_small and not key & group("count"))
    ) or abs(argument.value) > _LARGEST_COMMON_NUMBER


def facts_of(analysis: CallAnalysis) -> list[Cell]:
    if "facts" not in analysis.memo:
        analysis.memo["facts"] = read_cells(analysis.conversation.facts) if analysis.conversation.facts else []
    facts: list[Cell] = analysis.memo["facts"]
    analysis.budget.spend(len(facts) // 4)
    return facts


def fact_for(analysis: CallAnalysis, argument: Argument) -> Cell | None:
    """The fact that has the slot's own name."""
    return next((cell for cell in facts_of(analysis) if cell.path == argument.field.name and cell.keys), None)


def in_facts(analysis: CallAnalysis, argument: Argument) -> Cell | None:
    facts = facts_of(analysis)
    found = [c for c in facts if argument.recognizer.key(argument, c.value) == argument.value and fits_key(argument, c)]
    found = [cell for cell in found if argument.recognizer.is_written_as(argument, cell.value)]
    if found and not argument.in_list and (named := fact_for(analysis, argument)) and named not in found:
        # Another fact may stand in for the one that bears the slot's name only if the user pointed to it.
        found = [cell for cell in found if (cell.key_terms - named.key_terms) & analysis.conversation.user_terms]
    return found[0] if found else None


def in_system_prompt(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    for doc in reversed(analysis.conversation.system):
        if argument.family == "number" and not argument.is_claim and argument.spec.terms.isdisjoint(doc.terms):
            continue
        for mention in reversed(analysis.mentions(argument, doc)):
            if is_given_by_system(analysis, argument, mention):
                return mention
    return None


def is_given_by_system(analysis: CallAnalysis, argument: Argument, mention: Mention) -> bool:
    """Whether the prompt gives this as the value, and not as a limit, an example, a ban or one of the choices."""
    doc, spec = mention.doc, argument.spec
    analysis.budget.spend(10)
    start, end = doc.sentence(mention.start, mention.end)
    before = doc.tags_in(start, mention.start)
    if "example" in before or assertion_of(argument, mention) == "negated":
        return False
    if argument.is_claim or (mention.loose and argument.type != "name"):
        return argument.is_claim
    near = before | doc.tags_in(mention.end, min(end, mention.end + _BOUND_REACH))
    if argument.family != "text" and not spec.is_limit and not _BOUNDS.isdisjoint(near):
        return False
    about = terms(doc.folded[start:end]) & (spec.terms | spec.name_terms)
    if argument.type in ("date", "time") and "current" not in spec.sorts and argument.tool.changes_things:
        is_today = mention.value == analysis.conversation.today and doc.dated
        if is_today or about <= group("moments"):
            return False
    if not about and (argument.type == "number" or (argument.type == "label" and not spec.sorts)):
        return False
    fit = analysis.fit(argument, mention)
    if argument.type != "name" and not argument.in_list:
        others = [rival for rival in analysis.rivals(argument, doc) if start <= rival.start < end]
        if others and all(analysis.fit(argument, rival) >= fit for rival in others):
            return False
    alike = (peer for peer in analysis.peers(argument) if peer.takes_same_sort(argument) and peer.type != "name")
    return fit >= 0 and (fit > 0 or all(analysis.fit(peer, mention) <= 1 for peer in alike))


def _by_value(analysis: CallAnalysis, argument: Argument, result: Doc) -> dict[Hashable, list[Cell]]:
    index: dict[Hashable, list[Cell]] | None = result.memo.get(key := ("by value", argument.recognizer, argument.zone))
    if index is None:
        index = result.memo[key] = defaultdict(list)
        analysis.budget.spend(len(cells_of(result)) // 4)
        for cell in cells_of(result):
            index[argument.recognizer.key(argument, cell.value)].append(cell)
    return index
