"""Values that follow from grounded ones by a sum that code can redo."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal, InvalidOperation
from itertools import islice, pairwise, permutations
from typing import NamedTuple

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument, find_candidates
from askgate.evidence.assertion import assertion_of
from askgate.evidence.grounding import cells_holding, facts_of, fits_key
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.moments import moment_in
from askgate.evidence.recognizers.numbers import as_number, readings
from askgate.evidence.records import Cell, Record, cells_of
from askgate.evidence.results import is_echo
from askgate.evidence.third_parties import in_prose
from askgate.text.cues import tags_of
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.quantities import Quantity, convert, dimension, find_quantities
from askgate.text.quantities.units import minor_units
from askgate.text.terms import group, listed, spaced_words

# With more operands, some sum of them would hit almost any value.
_MOST_OPERANDS = 8
_RECENT_MESSAGES = 6
_RECENT_RESULTS = 3
_FACTOR_REACH = 12  # characters
FACTORS = {
    "half": Decimal("0.5"),
    "third": 1 / Decimal(3),
    "quarter": Decimal("0.25"),
    "double": Decimal(2),
    "triple": Decimal(3),
}
_OPERATIONS = frozenset({*FACTORS, "sum", "difference", "product", "division"})
_A_DAY_AWAY = frozenset({"day_after", "day_before"})
_CENT = Decimal("0.01")
_MINUTES_PER_DAY = 24 * 60
_MOST_MINUTES = 5_000_000  # about ten years


class _Operand(NamedTuple):
    amount: Decimal
    column: str = ""  # the key that it has in a tool's result


def derivation(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The user's words that give the value by way of a sum."""
    analysis.budget.spend(20)
    if argument.type in ("date", "time"):
        return _shifted(analysis, argument)
    if argument.type == "number" and "identifier" not in argument.spec.named and argument.value.is_finite():
        return (
            _calculated(analysis, argument) or _span_between(analysis, argument) or _span_on_record(analysis, argument)
        )
    return None


def wanted_instead(analysis: CallAnalysis, argument: Argument, mention: Mention) -> Decimal | None:
    """The result of a sum in which the value is only an operand: "half of the $80", "$30 plus $12"."""
    if argument.type != "number" or not argument.tool.changes_things:
        return None
    is_money = argument.spec.dimension == "money"
    if is_money and (total := _total_with(analysis, argument, mention)):
        return total
    for doc in (mention.doc, *analysis.conversation.replies_to(mention.doc)):
        for factor, start, end in _factors(analysis, doc):
            clause = doc.clause(start, end)
            of_it = doc is mention.doc and 0 <= mention.start - end <= _FACTOR_REACH and mention.end <= clause[1]
            is_alone = doc is not mention.doc and not analysis.peers(argument)
            afterwards = (doc.index, start) > mention.position and (is_money or is_alone)
            is_a_step = doc.tags_in(end, end + _FACTOR_REACH) & {"sum", "difference"}
            shares = _shares(argument, doc, factor, start, end) if is_money else [factor]
            if factor not in shares and (of_it or (afterwards and doc.words_in(end, clause[1]) <= 2)):
                return Decimal(argument.value * shares[0])
            if of_it or (afterwards and doc.words_in(end, clause[1]) <= 2 and not is_a_step):
                try:
                    part: Decimal = (argument.value * factor).quantize(_CENT)
                except InvalidOperation:  # too large to have cents
                    part = argument.value * factor
                return part
    return None


def asks_for_a_step(analysis: CallAnalysis, argument: Argument, mention: Mention | None) -> bool:
    """Whether the user wants a figure changed, as in "2k off" and "double it", so that the value is an operand.

    The value is the stored figure, or else the one at `mention`.
    """
    is_part = not argument.spec.terms.isdisjoint(group("part_of_price"))
    sets_anew = bool(analysis.tool.name_terms & group("sets_anew")) and not is_part
    if mention:
        return _is_step(mention, sets_anew) and not analysis.peers(argument)
    for doc in () if analysis.peers(argument) else analysis.conversation.user[-1:]:
        if any(_is_step(rival, sets_anew) for rival in analysis.affirmed_rivals(argument, doc)):
            return True
        for factor, start, end in _factors(analysis, doc):
            # "Refund half of it", but not "Half of it broke, so refund it".
            lead = doc.folded[doc.clause(start, end)[0] : start]
            if sets_anew or (factor < 1 and _is_share_of(doc, end) and analysis.tool.is_named_in(lead)):
                return True
    return False


def _is_step(mention: Mention, sets_anew: bool) -> bool:
    """A sum that is "$5 off" or "$5 more" may itself be what is paid, but it is not the new price."""
    doc = mention.doc
    for cue in doc.cues_in(max(0, mention.start - _FACTOR_REACH), mention.end + 2):
        leads = cue.end < mention.start and not doc.words_in(cue.end, mention.start)
        if leads and doc.folded[cue.start : cue.end] in listed("subtracts"):
            return True
        trails = "difference" in cue.tags and cue.start == mention.end + 1
        if sets_anew and "steps" in cue.tags and (trails or cue.end + 1 == mention.start):
            return True
    return False


def _total_with(analysis: CallAnalysis, argument: Argument, mention: Mention) -> Decimal | None:
    doc = mention.doc
    sentence = doc.sentence(mention.start, mention.end)
    tags = doc.tags_in(*sentence) & {"plus", "each", "division"}
    if not tags or argument.item or "product" in tags_of(fold(argument.field.description)):
        return None
    used = analysis.taken("number", doc)
    spare = [each for each in doc.quantities_in(*sentence) if each.kind == "number" and each.start not in used]
    unit = mention.quantity.unit if mention.quantity else None
    amounts = [value for each in spare if each.unit == unit for value in readings(argument, doc, each)[:1]]
    counts: list[Decimal] = [each.values[0] for each in spare if not each.unit and each.values[0] > 1]
    whole: Decimal = argument.value
    if "plus" in tags and amounts:
        return whole + sum(amounts)
    pays_several = any(other.in_list and other.raw is not None for other in analysis.arguments)
    does_the_split = "division" in tags_of(" ".join(argument.tool.terms)) or "total" in argument.spec.sorts
    if "division" in tags and len(counts) == 1 and "each" not in tags and not (does_the_split or amounts):
        return Decimal(f"{whole / counts[0]:.2f}")
    return whole * counts[0] if "each" in tags and len(counts) == 1 and not pays_several else None


def _factors(analysis: CallAnalysis, doc: Doc) -> Iterator[tuple[Decimal, int, int]]:
    analysis.budget.spend(1 + len(doc.quantities) // 8)
    for cue in doc.cues if not doc.tags.isdisjoint(FACTORS) else ():
        for tag in FACTORS.keys() & cue.tags:
            inside = doc.quantities_in(cue.start, cue.end)
            if not inside or (inside[0].kind == "number" and inside[0].values[0] < 4 and not inside[0].unit):
                yield FACTORS[tag], cue.start, cue.end
    for quantity in doc.quantities:
        if quantity.unit == "percent" and quantity.start not in analysis.taken("number", doc):
            yield quantity.values[0] / 100, quantity.start, quantity.end


def _calculated(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    is_rounded = argument.value != argument.value.to_integral_value()
    for doc in reversed(analysis.conversation.user[-_RECENT_MESSAGES:]):
        factors = list(islice(_factors(analysis, doc), _MOST_OPERANDS))
        is_total = "total" in argument.spec.sorts and len(doc.quantities) > 1
        if not factors and not is_total and doc.tags.isdisjoint(_OPERATIONS):
            continue
        operands, counts = _operands(analysis, argument)
        operations = doc.tags | {"product"} if is_total else doc.tags
        shares = [share for factor, start, end in factors for share in _shares(argument, doc, factor, start, end)]
        for result in _results(operations, operands, counts, shares):
            if result == argument.value or (is_rounded and abs(result - argument.value) <= _CENT / 2):
                cue = next((cue for cue in doc.cues if cue.tags & _OPERATIONS), None)
                start, end = factors[0][1:] if factors else (cue.start, cue.end) if cue else (0, 0)
                return Mention(doc, start, end, argument.value)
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
        yield from (base * factor for factor in factors)


def _shares(argument: Argument, doc: Doc, factor: Decimal, start: int, end: int) -> list[Decimal]:
    """What a figure is multiplied by. "10% off" leaves 0.9 of it, unless the slot or tool is for the part itself."""
    clause = doc.clause(start, end)
    near, words = doc.tags_in(*clause), set(spaced_words(doc.folded[slice(*clause)]))
    rises = "sum" in near or not words.isdisjoint(listed("rises"))
    falls = "difference" in near or not words.isdisjoint(listed("falls"))
    is_for_the_part = not group("part_of_price").isdisjoint(argument.spec.terms | argument.tool.terms)
    if factor >= 1 or is_for_the_part or rises == falls or _is_share_of(doc, end):
        steps = [1 + factor] * (rises or "sum" in doc.tags) + [1 - factor] * (falls or "difference" in doc.tags)
        return [factor, *steps]
    if falls:
        return [1 - factor]
    is_on_top = "plus" in doc.tags_in(clause[0], start) or argument.tool.name_terms & group("sets_anew")
    return [1 + factor] if is_on_top else [factor, 1 + factor]


def _is_share_of(doc: Doc, end: int) -> bool:
    return doc.folded[end : end + _FACTOR_REACH].lstrip().partition(" ")[0] in listed("share_of")


def _said(analysis: CallAnalysis, argument: Argument) -> Iterator[Mention]:
    """The user's recent quantities that they did not rule out, oldest first."""
    for doc in analysis.conversation.user[-_RECENT_MESSAGES:]:
        for quantity in doc.quantities[-3 * _MOST_OPERANDS :]:
            mention = Mention(doc, quantity.start, quantity.end, quantity=quantity)
            if assertion_of(argument, mention) != "negated":
                yield mention


def identified_records(analysis: CallAnalysis, *, exact: bool = False) -> list[Record]:
    """The records that hold the call's codes and names, oldest first. `exact` takes only its identifiers."""
    given = (each for each in analysis.arguments[:_MOST_OPERANDS] if each.raw is not None)
    keys = (each for each in given if ("identifier" in each.spec.named if exact else each.type in ("code", "name")))
    return list(dict.fromkeys(cell.record for each in keys for cell in cells_holding(analysis, each)))


def _cells(analysis: CallAnalysis, argument: Argument) -> list[Cell]:
    """Those of the records that the call identifies, else those of the latest results."""
    records = identified_records(analysis)
    cells = [cell for record in records for cell in record.all_cells() if len(record.cells) > 1]
    cells = cells or [cell for doc in analysis.conversation.results[-_RECENT_RESULTS:] for cell in cells_of(doc)]
    analysis.budget.spend(len(cells))
    return cells


def _operands(analysis: CallAnalysis, argument: Argument) -> tuple[list[_Operand], list[Decimal]]:
    """The numbers of the slot's sort that count as evidence, and the plain counts."""
    operands: list[_Operand] = []
    counts: list[Decimal] = []
    for cell in (*facts_of(analysis), *_cells(analysis, argument)[-200:]):
        if (amount := as_number(cell.value)) is not None and cell.keys:
            probe, result = read_argument(argument.field, argument.tool, float(amount)), cell.record.doc
            is_a_price = argument.spec.dimension == "money" and bool(cell.key_terms & group("money"))
            if (is_a_price or fits_key(probe, cell)) and not (result and is_echo(analysis, probe, result)):
                operands.append(_Operand(in_unit_of(argument, cell, amount), cell.key))
    operands = operands or [_Operand(amount, "shown") for amount in _shown(analysis, argument)]
    for mention in _said(analysis, argument):
        if (quantity := mention.quantity) and quantity.kind == "number" and quantity.unit != "percent":
            counts += [] if quantity.unit and dimension(quantity.unit) == "money" else [quantity.values[0]]
            operands += map(_Operand, readings(argument, mention.doc, quantity)[:1])
    if argument.spec.dimension == "money":
        said = [each for each in operands if not each.column]
        priced = [each for each in said if each.amount not in counts] or said
        operands = [each for each in operands if each.column] + priced
    return operands[-_MOST_OPERANDS:], counts[-_MOST_OPERANDS:]


def in_unit_of(argument: Argument, cell: Cell, amount: Decimal) -> Decimal:
    """A record's amount with a decimal point is in whole units, though the field may take cents."""
    return (
        amount * minor_units(argument.currency) if argument.spec.unit == "cent" and "." in str(cell.value) else amount
    )


def _shown(analysis: CallAnalysis, argument: Argument) -> list[Decimal]:
    """The one figure of the agent's that the user's "it" can point to, unless it came from a result's running text."""
    conversation = analysis.conversation
    prompt = conversation.prompt_for(conversation.user[-1])
    figures = {each.value for each in find_candidates(argument, prompt)} if prompt else set()
    if len(figures) != 1 or in_prose(analysis, read_argument(argument.field, argument.tool, float(*figures))):
        return []
    return list(figures)


def _shifted(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The span by which the value lies from a date or time that was given."""
    said = list(_said(analysis, argument))
    spans = [(length, each) for each in reversed(said) if (length := _length(argument, each.quantity))][:_MOST_OPERANDS]
    for doc in analysis.conversation.user[-_RECENT_MESSAGES:] if argument.type == "date" else ():
        days = (
            (timedelta(days=1 if "day_after" in cue.tags else -1), cue) for cue in doc.cues if cue.tags & _A_DAY_AWAY
        )
        spans += [(step, Mention(doc, cue.start, cue.end)) for step, cue in days]
    if not spans:
        return None
    starts = [
        value
        for each in said
        if each.quantity and each.quantity.kind == argument.type
        for value in each.quantity.values
    ]
    moments = (moment_in(cell.value, argument.zone)[argument.type == "time"] for cell in _anchors(analysis, argument))
    starts += islice((each for each in moments if each is not None), 2 * _MOST_OPERANDS)
    starts += [peer.value for peer in analysis.peers(argument) if peer.raw is not None and peer.spec.role == "from"]
    for length, mention in spans:
        tags = mention.doc.tags_in(*mention.doc.clause(mention.start, mention.end))
        moves = not tags.isdisjoint(("shift", "below", "above", "at_most", "at_least", *_A_DAY_AWAY))
        steps = [length if tags.isdisjoint(("earliest", "below", "at_most", "backwards")) else -length]
        if not moves and mention.quantity and mention.quantity.unit in ("day", "week"):
            steps.append(length - timedelta(days=1))  # "three days from Monday" may count Monday
        bases = starts or ([analysis.conversation.today] if argument.type == "date" and not moves else [])
        is_an_end = moves or argument.spec.role == "to"
        if is_an_end and any(_add(start, step) == argument.value for start in bases for step in steps if step):
            return mention
    return None


def _anchors(analysis: CallAnalysis, argument: Argument) -> list[Cell]:
    """The cells that a span may count from. "Before my flight" is before it leaves, and not before it lands."""
    cells, doc = _cells(analysis, argument), analysis.conversation.user[-1]
    counts_back = any(word in listed("ahead_of") for word in spaced_words(doc.folded)) and not doc.terms & group("to")
    has_a_start = counts_back and any(cell.key_terms & group("from") for cell in cells)
    return [cell for cell in cells if not (has_a_start and cell.key_terms & group("to"))]


def _length(argument: Argument, quantity: Quantity | None) -> timedelta | None:
    is_measure = quantity and quantity.kind == "number" and quantity.unit
    minutes = convert(quantity.values[0], quantity.unit or "", "minute") if quantity and is_measure else None
    if minutes is None or not 0 < minutes < _MOST_MINUTES or (minutes >= _MINUTES_PER_DAY) != (argument.type == "date"):
        return None
    return timedelta(minutes=float(minutes))


def _add(start: date | time, step: timedelta) -> date | time | None:
    try:
        return start + step if isinstance(start, date) else (datetime.combine(date(2000, 1, 2), start) + step).time()
    except OverflowError:
        return None


def _span_between(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The nights between two dates, or the minutes between two times."""
    unit = argument.spec.unit
    for first, second in pairwise(_said(analysis, argument)) if unit and dimension(unit) == "duration" else ():
        assert unit and first.quantity and second.quantity
        kind, start, end = first.quantity.kind, first.quantity.values[0], second.quantity.values[0]
        if first.doc is second.doc and kind == second.quantity.kind and kind in ("date", "time"):
            if kind == "date":
                minutes = (end - start).days * _MINUTES_PER_DAY
            else:
                minutes = ((end.hour - start.hour) * 60 + end.minute - start.minute) % _MINUTES_PER_DAY
            if minutes and convert(Decimal(minutes), "minute", unit) == argument.value:
                return Mention(first.doc, first.start, second.end, argument.value)
    return None


def _span_on_record(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """In composed text, the time between two moments of one record."""
    user = analysis.conversation.user
    worded = find_quantities(argument.field.description, analysis.conversation.today) if argument.is_claim else []
    unit = worded[0].unit if worded else None
    if not (unit and dimension(unit) == "duration" and user):
        return None
    read = ((cell.record, *moment_in(cell.value, UTC)) for cell in _cells(analysis, argument))
    moments = [(record, datetime.combine(day, clock or time())) for record, day, clock in read if day]
    for (record, start), (other, end) in permutations(moments[:_MOST_OPERANDS], 2):
        minutes = Decimal((end - start) // timedelta(minutes=1))
        if record is other and minutes > 0 and convert(minutes, "minute", unit) == argument.value:
            return Mention(user[-1], 0, 0, argument.value)
    return None
