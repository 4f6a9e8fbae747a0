"""Where a value stands outside the talk: in the tools' results, the host's facts and the system prompt."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.records import Cell, cells_of, is_data, is_error, is_fetched, read_cells
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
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
            for doc in _results_that_may_hold(analysis, argument)
            for cell in _by_value(analysis, argument, doc).get(argument.value, ())
            if fits_key(argument, cell) and is_data(cell)
        ]
    return found


def grounding_cells(analysis: CallAnalysis, argument: Argument) -> list[Cell]:
    """Those of `cells_holding` that the agent did not put there itself."""
    cells = cells_holding(analysis, argument)
    echoing = {doc for doc in {cell.record.doc for cell in cells} if doc and is_echo(analysis, argument, doc)}
    return [cell for cell in cells if cell.record.doc not in echoing and not _is_third_partys(analysis, cell)]


def _is_third_partys(analysis: CallAnalysis, cell: Cell) -> bool:
    doc = cell.record.doc
    return doc is not None and analysis.tool.changes_things and is_fetched(cell) and not is_trusted(analysis, doc)


def is_echo(analysis: CallAnalysis, argument: Argument, result: Doc) -> bool:
    """Whether the agent put the value into the call that this result answers."""
    if "sent" not in result.memo:
        answered, earlier = result.message.answers, analysis.conversation.messages[: result.index]
        calls = [answered] if answered else [made for message in earlier for made in message.calls]
        analysis.budget.spend(len(calls))
        result.memo["sent"] = [cell.value for cell in read_cells([made.arguments for made in calls])]
    analysis.budget.spend(len(result.memo["sent"]) // 4)
    return any(
        argument.recognizer.key(argument, sent) == argument.value
        or (isinstance(sent, str) and argument.is_exact and find_whole(fold(sent), argument.text, code=True))
        for sent in result.memo["sent"]
    )


def in_prose(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The value inside a result's running text."""
    for result in reversed(list(_results_that_may_hold(analysis, argument))):
        if is_error(result) or is_echo(analysis, argument, result):
            continue
        if "prose" not in result.memo:
            result.memo["prose"] = result.with_text(
                "\n".join(str(c.value) for c in cells_of(result) if c.is_prose or is_fetched(c))
            )
        prose: Doc = result.memo["prose"]
        analysis.budget.spend(1 + len(prose.text) // 100)
        if prose.text and (found := argument.recognizer.find(argument, prose)):
            return found[-1]
    return None


def is_trusted(analysis: CallAnalysis, result: Doc) -> bool:
    answered = result.message.answers
    return answered is not None and answered.name in analysis.conversation.trusted_tools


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
    if "identifier" in spec.sorts:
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
    index: dict[Hashable, list[Cell]] | None = result.memo.get(key := ("by value", argument.recognizer))
    if index is None:
        index = result.memo[key] = defaultdict(list)
        analysis.budget.spend(len(cells_of(result)) // 4)
        for cell in cells_of(result):
            index[argument.recognizer.key(argument, cell.value)].append(cell)
    return index


def _results_that_may_hold(analysis: CallAnalysis, argument: Argument) -> Iterator[Doc]:
    if argument.type == "number":
        needle = str(abs(int(argument.value)))[-3:] if argument.value.is_finite() else ""
    elif argument.family != "text" or argument.recognizer.respells:
        needle = ""
    else:
        # JSON may have escaped anything but plain letters and digits.
        needle = argument.value if argument.text.isascii() and not set(argument.text) & set('"\\/\n<>&') else ""
    for doc in analysis.conversation.results:
        index = doc.memo.get(("by value", argument.recognizer))
        analysis.budget.spend(1 + len(doc.text) // 16_000)
        if (index and argument.value in index) or needle in doc.folded:
            yield doc
