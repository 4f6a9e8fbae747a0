"""What is particular to amounts: minor units, the currency, and a figure of the user's against a record's."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.derivation import asks_for_a_step, identified_records, in_unit_of
from askgate.evidence.features import Support
from askgate.evidence.grounding import grounding_cells
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.numbers import as_number
from askgate.evidence.tracking.requests import current_request
from askgate.text.doc import Mention
from askgate.text.quantities.separators import ONE_GROUP
from askgate.text.quantities.units import is_currency, may_mean, minor_units
from askgate.text.terms import group, terms


def weigh_amount(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof | None:
    if argument.spec.dimension != "money" or not argument.tool.changes_things or not argument.value.is_finite():
        return None
    rest = _less_a_part(analysis, argument) if not argument.said else None
    if rest and rest.value == argument.value:
        return Support({"derived": 1}, "user", rest.quote, rest, rest.doc.index)
    found = weigh(argument)
    if isinstance(found, Proof) or not found.features:
        found = _from_major_units(analysis, argument, weigh) or found
    if isinstance(found, Proof):
        return found
    if rest and found.source == "tool" and "accepted" not in found.features:
        found.against_mention("operand", 1, argument, rest)
    elif found.source == "tool" and "accepted" not in found.features and (figure := _own_figure(analysis, argument)):
        found.against_mention("overruled", 1, argument, figure)
    elif _is_operand(analysis, argument, found):
        found.against("operand", 1, None, analysis.conversation.user[-1].quote)
    elif "said" in found.features and found.mention and (readings := _both_readings(argument, found.mention)):
        found.against("one_of_several", 1, None, found.mention.quote)
        found.options = tuple(map(argument.written, readings))
    return found


def add_other_currencies(analysis: CallAnalysis, supports: Mapping[Argument, Support]) -> None:
    """An amount that the user gave in one currency does not support a call in another."""
    named = analysis.currency
    if named is None or named.said or not analysis.tool.changes_things:
        return
    is_open = named in supports and named.field.hints.sources is None
    for amount, support in supports.items():
        mention = support.mention if support.source == "user" and amount.currency else None
        unit = mention.quantity.unit if mention and mention.quantity else None
        if mention and unit == amount.currency and is_open and not supports[named].features:
            supports[named].features["said"] = 1
            supports[named].source, supports[named].quote = "user", mention.quote
        elif mention and unit and is_currency(unit) and not may_mean(unit, amount.currency or ""):
            supports.get(named, support).against("overruled", 1, unit if named in supports else None, mention.quote)


def _less_a_part(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The record's total less the parts that the user leaves out, as in "except for the shipping"."""
    request = current_request(analysis)[-1:] if argument.field.hints.sources is None else []
    cues = [(doc, cue) for doc in request for cue in doc.cues if cue.tags & {"excludes", "difference", "keeps"}]
    for record in identified_records(analysis)[-1:] if cues else ():
        numbers = ((cell, as_number(cell.value)) for cell in record.all_cells())
        amounts = {cell: in_unit_of(argument, cell, each) for cell, each in numbers if each is not None}
        totals = [cell for cell in amounts if cell.record is record and cell.key_terms & group("wholes")]
        total = max(totals, key=amounts.__getitem__, default=None)
        for doc, cue in cues if total else ():
            end = doc.sentence(cue.start, cue.end)[1]
            named = terms(doc.folded[cue.end : end]) - group("wholes") - argument.tool.terms
            parts = [each for cell, each in amounts.items() if cell is not total and cell.key_terms & named]
            if total and parts and not doc.quantities_in(cue.end, end):
                return Mention(doc, cue.start, end, amounts[total] - sum(parts))
    return None


def _is_operand(analysis: CallAnalysis, argument: Argument, found: Support) -> bool:
    if "said" in found.features:
        return found.mention is not None and asks_for_a_step(analysis, argument, found.mention)
    return found.source == "tool" and "accepted" not in found.features and asks_for_a_step(analysis, argument, None)


def _from_major_units(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | None:
    """8999 cents from a record's 89.99. A whole number there may be in cents already, so it gives nothing."""
    if argument.spec.unit != "cent" or not analysis.conversation.results:
        return None
    major = read_argument(argument.field, argument.tool, float(argument.value / minor_units(argument.currency)))
    major.spec = replace(argument.spec, unit=None)
    if major.type != "number" or not any("." in str(cell.value) for cell in grounding_cells(analysis, major)):
        return None
    found = weigh(major)
    if isinstance(found, Proof):
        return None
    found.rivals = {name: (None, words) for name, (_, words) in found.rivals.items()}  # they are in the other unit
    return found


def _own_figure(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """An amount in the user's last words that the call has no place for, where it copies a record's instead."""
    if argument.item or argument.in_list or any(peer.raw is None for peer in analysis.peers(argument)):
        return None
    for doc in current_request(analysis)[-1:]:
        for rival in analysis.affirmed_rivals(argument, doc):
            around = analysis.surroundings(rival)
            is_sum = rival.quantity and (rival.quantity.unit or not rival.text[-1].isdigit()) and rival.value >= 100
            if is_sum and not (around.noun or around.bound) and analysis.fit(argument, rival) >= 0:
                return rival
    return None


def _both_readings(argument: Argument, mention: Mention) -> tuple[Decimal, ...]:
    """Money has no third decimal, so a bare 1.250 may as well be 1250."""
    match, quantity = ONE_GROUP.fullmatch(mention.text), mention.quantity
    if not (match and quantity and match[1] == "." and mention.doc.role == "user"):
        return ()
    is_fraction = quantity.values[0] < 1000 and minor_units(argument.currency) < 1000
    return (argument.value, argument.value * 1000) if is_fraction else ()
