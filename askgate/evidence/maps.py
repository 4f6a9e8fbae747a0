"""What the keys of a map say: whom an entry is for, or how a filter compares. And the filter that is empty."""

import re
from collections.abc import Callable
from dataclasses import replace

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.features import Support
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers import read_argument
from askgate.evidence.tracking.requests import current_request
from askgate.text.doc import Mention
from askgate.text.terms import group, terms, unpack_name

_OPERATOR = re.compile(r"^[$_]|^.+__(?=[a-z]+$)")  # "$ne", "_neq", "age__gte"
_COLUMN = re.compile(r"[a-z]+(?:[._]?[A-Za-z]+)*+\d?")
_INVERTING = frozenset(
    {"ne", "neq", "nin", "not", "nor", "notin", "noteq", "notequal", "notequals", "mustnot", "!=", "<>"}
)
_UPPER = frozenset({"lt", "lte", "le", "<", "<="})
_LOWER = frozenset({"gt", "gte", "ge", ">", ">="})
_PARTIAL = frozenset({"regex", "like", "ilike", "contains", "icontains", "startswith", "endswith", "wildcard"})
_OPERATORS = _INVERTING | _UPPER | _LOWER | _PARTIAL | {"or", "and", "in", "eq", "exists"}
_MOST_ENTRIES = 50  # whose order is compared


def weigh_entry(
    analysis: CallAnalysis, argument: Argument, found: Support | Proof, weigh: Callable[[Argument], Support | Proof]
) -> list[Support | Proof]:
    """All that must hold for a value under keys of the agent's choosing. `found` is the value's own evidence."""
    keys = argument.field.free_keys
    operators = [_operator(key) for key in keys]
    if sum(each in _INVERTING for each in operators) % 2:
        found = _inverted(analysis, argument)
    elif isinstance(found, Support) and found.mention and _is_wider(analysis, argument, found.mention, set(operators)):
        found.against("other_slot", 1, None, found.mention.quote)
    lines = [found]
    for key, operator in zip(keys, operators, strict=True) if argument.tool.changes_things else ():
        if not operator and _is_value(argument, key):
            line = weigh(_key_argument(analysis, argument, key))
            if isinstance(line, Support):
                line.rivals = {name: (None, words) for name, (_, words) in line.rivals.items()}
            lines.append(line._replace(suggested=None) if isinstance(line, Proof) else line)
    if len(lines) > 1 and isinstance(found, Support) and _is_out_of_order(analysis, argument):
        found.against("other_slot", 1, None, found.quote)
    return lines


def weigh_empty_filter(analysis: CallAnalysis, argument: Argument) -> Support | Proof | None:
    """It selects everything, which the user must have asked for with no word that narrows it."""
    if not argument.tool.changes_things or argument.spec.name_terms.isdisjoint(group("filters")):
        return None
    others = [each for each in analysis.arguments if each.raw is not None and each.type != "blank"]
    if not argument.field.required and any(each.type == "code" for each in others):
        return None  # an identifier does the selecting
    known = analysis.tool.terms | group("fillers") | group("everything") | group("results")
    known |= {term for each in others for term in (*each.wording, *terms(unpack_name(each.field.name)))}
    for doc in current_request(analysis)[::-1]:
        is_narrowed = doc.terms - known - doc.cue_terms or doc.tags & {"excludes", "keeps", "below", "above"}
        if doc.terms & group("everything") and not is_narrowed:
            return Support({"said": 1}, "user", doc.quote, at=doc.index)
        if doc.act != "agrees":
            break
    return Proof("empty_filter")


def _operator(key: str) -> str | None:
    name = _OPERATOR.sub("", key).replace("_", "").lower()
    return name if name in _OPERATORS or key.startswith("$") else None


def _inverted(analysis: CallAnalysis, argument: Argument) -> Support | Proof:
    """Under "$ne", the value is one that the user has ruled out."""
    heard = analysis.heard(argument) if argument.type not in ("flag", "blank") else []
    if heard:
        last = heard[-1]
        start, _ = last.doc.clause(last.start, last.end)
        if last.assertion == "negated" or last.doc.has_tag("excludes", start, last.start):
            return Support({"said": 1}, "user", last.quote, at=last.doc.index)
    if not heard and not argument.tool.changes_things:
        return Support({"own_work": 1})
    return Proof("inverted", "conflicting", objection=heard[-1].quote if heard else None)


def _is_wider(analysis: CallAnalysis, argument: Argument, mention: Mention, operators: set[str | None]) -> bool:
    doc = mention.doc
    if not argument.tool.changes_things:
        return False
    if "or" in operators and "or" not in doc.tags:
        # "Cancelled and expired orders" are either; two different conditions must both hold.
        return (
            len(
                {
                    each.field.name
                    for each in analysis.arguments
                    if each.field.free_keys[:1] == argument.field.free_keys[:1]
                }
            )
            > 1
        )
    if operators & _PARTIAL:
        return doc.terms.isdisjoint(group("partial"))
    if not operators & (_UPPER | _LOWER):
        return False
    if argument.type != "number":
        near = doc.tags_in(*doc.clause(mention.start, mention.end)) & {"below", "above"}
        return near == ({"above"} if operators & _UPPER else {"below"})
    bound = analysis.surroundings(mention).bound
    if bound is None:
        return doc.tags.isdisjoint(("below", "above", "at_most", "at_least", "from", "or"))
    is_age = not terms(doc.folded[slice(*doc.clause(mention.start, mention.end))]).isdisjoint(group("ages"))
    return not is_age and (bound == "upper") != bool(operators & _UPPER)


def _is_value(argument: Argument, key: str) -> bool:
    """As against the name of a column, a header or a setting, which the agent knows and the user does not."""
    field = argument.field
    declared = (each for each in field.keys[::-1] if isinstance(each, str) and each not in field.free_keys)
    holder = terms(unpack_name(next(declared, str(field.keys[0]))))  # a key may have its map's own name
    if not holder.isdisjoint(group("filters") | group("schemaless")):
        return False
    # {"pens": 2} says what is counted, and {"quantity": 2} only that something is.
    is_counted = field.type in ("number", "integer") and key == field.name and not argument.spec.named
    return is_counted or not _COLUMN.fullmatch(key)


def _key_argument(analysis: CallAnalysis, argument: Argument, key: str) -> Argument:
    found: Argument | None = analysis.memo.get(memo := ("key", argument.field.keys[0], key))
    if found is None:
        field = replace(argument.field, name="", description="", type="string", format=None, options=(), default=None)
        field.required = True
        found = analysis.memo[memo] = read_argument(field, analysis.tool, key)
        found.in_list = True  # the other keys are no rivals
    return found


def _is_out_of_order(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether two entries have each other's values: people give a key and its value together."""
    holder = argument.field.keys[:-1]
    entries = [
        each for each in analysis.arguments[:_MOST_ENTRIES] if each.field.keys[:-1] == holder and each.field.free_keys
    ]
    places = {}
    for each in entries:
        keys = analysis.heard(_key_argument(analysis, each, each.field.name))
        if len(keys) == len(each.said) == 1 and keys[0].doc is each.said[0].doc:
            places[each] = keys[0].position, each.said[0].position
    if argument not in places:
        return False
    key, value = places[argument]
    return any(value != its_value and (key < its_key) != (value < its_value) for its_key, its_value in places.values())
