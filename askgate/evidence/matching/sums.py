"""Numbers that follow from supported ones by arithmetic that the user asked for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import islice, permutations

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.data import as_number
from askgate.evidence.matching.keys import fits_key
from askgate.evidence.matching.numbers import readings
from askgate.evidence.matching.results import is_echo
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.text.cues import tags_of
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.quantities import dimension
from askgate.text.terms import count_words

_MOST_QUANTITIES = 20  # in one message
_RECENT_MESSAGES = 6  # that may give an operand
_CALCULATING_MESSAGES = 4
_SCALING_MESSAGES = 3
_RECENT_RESULTS = 2
_FACTOR_REACH = 12  # characters
# With more operands, some sum of them would hit almost any number.
_MOST_OPERANDS = 8
_FACTORS = {
    "half": Decimal("0.5"),
    "third": 1 / Decimal(3),
    "quarter": Decimal("0.25"),
    "double": Decimal(2),
    "triple": Decimal(3),
}
_OPERATIONS = frozenset({*_FACTORS, "sum", "difference", "product", "division"})
_CENT = Decimal("0.01")


@dataclass(slots=True)
class _Operand:
    amount: Decimal
    column: str = ""  # the key that it has in a tool's result


def scaled(call: Call, target: Target, mention: Mention) -> Decimal | None:
    """What the user wants where the call takes the whole: "half of the $80", "add 2 more"."""
    if target.shape != "number" or not target.act.changes_things:
        return None
    if target.topic.dimension == "money" and (total := _total_with(call, target, mention)):
        return total
    for doc in call.conversation.user[-_SCALING_MESSAGES:]:
        if doc.index < mention.doc.index:
            continue
        for factor, start, end in _factors(call, doc):
            of_it = (
                doc is mention.doc
                and 0 <= mention.start - end <= _FACTOR_REACH
                and doc.clause(start, end) == doc.clause(mention.start, mention.end)
            )
            afterwards = (doc.index, start) > mention.position and (
                target.topic.dimension == "money" or (doc is not mention.doc and not call.peers(target))
            )
            bare = count_words(doc.folded[end : doc.clause(start, end)[1]]) <= 2
            is_a_step = doc.tags_in(end, end + _FACTOR_REACH) & {"sum", "difference"}
            if of_it or (afterwards and bare and not is_a_step):
                return _in_cents(target.value * factor)
    return None


def _in_cents(amount: Decimal) -> Decimal:
    try:
        return amount.quantize(_CENT)
    except InvalidOperation:  # too large to have cents
        return amount


def _total_with(call: Call, target: Target, mention: Mention) -> Decimal | None:
    """The sum that the amount is only a part of: "$30 plus $12", "3 tickets at $20 each"."""
    doc = mention.doc
    tags = doc.tags_in(*doc.sentence(mention.start, mention.end)) & {"plus", "each"}
    if not tags or target.item or "product" in tags_of(fold(target.field.description)):
        return None
    start, end = doc.sentence(mention.start, mention.end)
    used = _used_starts(call, doc)
    spare = [q for q in doc.quantities_in(start, end) if q.kind == "number" and q.start not in used]
    unit = mention.quantity.unit if mention.quantity else None
    amounts: list[Decimal] = [readings(target, doc, q)[0] for q in spare if q.unit == unit and readings(target, doc, q)]
    counts: list[Decimal] = [q.values[0] for q in spare if not q.unit and q.values[0] > 1]
    whole: Decimal = target.value
    if "plus" in tags and amounts:
        return whole + sum(amounts)
    pays_several = any(other.in_list and other.raw is not None for other in call.targets)
    return whole * counts[0] if "each" in tags and len(counts) == 1 and not pays_several else None


def _factors(call: Call, doc: Doc) -> Iterator[tuple[Decimal, int, int]]:
    if not call.effort.read(doc):
        return
    for cue in doc.cues if not doc.tags.isdisjoint(_FACTORS) else ():
        for tag in _FACTORS.keys() & cue.tags:
            inside = doc.quantities_in(cue.start, cue.end)
            if not inside or (inside[0].kind == "number" and inside[0].values[0] < 4 and not inside[0].unit):
                yield _FACTORS[tag], cue.start, cue.end
    percentages = [quantity for quantity in doc.quantities if quantity.unit == "percent"]
    used = _used_starts(call, doc) if percentages else set()
    for quantity in percentages:
        if quantity.start not in used:
            yield quantity.values[0] / 100, quantity.start, quantity.end


def _used_starts(call: Call, doc: Doc) -> set[int]:
    return {said.start for other in call.targets for said in other.said if said.doc is doc}


def calculated(call: Call, target: Target) -> Mention | None:
    """The user's words for a sum whose result is the value."""
    is_rounded = target.value != target.value.to_integral_value()
    for doc in reversed(call.conversation.user[-_CALCULATING_MESSAGES:]):
        factors = list(islice(_factors(call, doc), _MOST_OPERANDS))
        is_total = "total" in target.topic.sorts and len(doc.quantities) > 1
        if not factors and not is_total and doc.tags.isdisjoint(_OPERATIONS):
            continue
        operands, counts = _operands(call, target, doc)
        operations = doc.tags | {"product"} if is_total else doc.tags
        for result in _results(operations, operands, counts, [factor for factor, _, _ in factors]):
            if result == target.value or (is_rounded and abs(result - target.value) <= _CENT / 2):
                cue = next((cue for cue in doc.cues if cue.tags & _OPERATIONS), None)
                start, end = factors[0][1:] if factors else (cue.start, cue.end) if cue else (0, 0)
                return Mention(doc, start, end, target.value)
    return None


def _results(
    tags: frozenset[str], operands: list[_Operand], counts: list[Decimal], factors: list[Decimal]
) -> Iterator[Decimal]:
    amounts = [operand.amount for operand in operands]
    bases = list(amounts)
    if "product" in tags:
        bases += [amount * count for amount in amounts for count in counts if count != 1]
        if len(counts) == len(amounts) > 1 and counts != amounts:
            bases.append(sum((a * n for a, n in zip(amounts, counts, strict=True)), Decimal(0)))
        if "sum" in tags:
            bases += [base + amount for base in bases[len(amounts) :] for amount in amounts]
    if "sum" in tags and len(amounts) > 1:
        columns = [column for column, size in Counter(operand.column for operand in operands).items() if size > 1]
        bases += [sum((each.amount for each in operands if each.column == column), Decimal(0)) for column in columns]
        bases += [first + second for first, second in permutations(amounts, 2)]
    if "difference" in tags:
        bases += [first - second for first, second in permutations(amounts, 2)]
        bases += [max(amounts) * 2 - sum(amounts)] if len(amounts) > 2 else []
    if "division" in tags:
        bases += [amount / count for amount in amounts for count in counts if count > 1]
    yield from bases[len(amounts) :]
    for base in bases:
        for factor in factors:
            yield base * factor
            if "sum" in tags:
                yield base * (1 + factor)
            if "difference" in tags:
                yield base * (1 - factor)


def _operands(call: Call, target: Target, until: Doc) -> tuple[list[_Operand], list[Decimal]]:
    """The numbers of the field's sort that count as evidence, and the plain counts."""
    operands: list[_Operand] = []
    counts: list[Decimal] = []
    for doc in call.conversation.user[-_RECENT_MESSAGES:]:
        for quantity in doc.quantities[-_MOST_QUANTITIES:]:
            mention = Mention(doc, quantity.start, quantity.end, quantity=quantity)
            if quantity.kind != "number" or quantity.unit == "percent" or stance(target, mention) == "negated":
                continue
            is_money = quantity.unit and dimension(quantity.unit) == "money"
            counts += [] if is_money else [quantity.values[0]]
            operands += [_Operand(value) for value in readings(target, doc, quantity)[:1]]
    results = (
        result for result in call.conversation.results[-_RECENT_RESULTS:] if not isinstance(call.data(result), str)
    )
    for result, found in ((None, call.facts), *((result, call.leaves(result)) for result in results)):
        for leaf in found:
            if (amount := as_number(leaf.value)) is not None and call.effort.take(1):
                probe = Target(target.field, target.act, float(amount))
                if fits_key(probe, leaf) and not (result and is_echo(call, probe, result)):
                    operands.append(_Operand(amount, leaf.key))
    if target.topic.dimension == "money":
        priced = [operand for operand in operands if operand.column or operand.amount not in counts]
        operands = priced or operands
    return operands[-_MOST_OPERANDS:], counts[-_MOST_OPERANDS:]
