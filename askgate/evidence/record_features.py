"""The lines of evidence that rest on a tool's result or on the host."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.features import Support, add_overruling, add_revision
from askgate.evidence.grounding import cells_holding, grounding_cells, in_facts, in_system_prompt
from askgate.evidence.recognizers.moments import moment_in
from askgate.evidence.recognizers.numbers import as_number
from askgate.evidence.records import Cell, cells_of, is_error, terms_of_key
from askgate.evidence.reference import CLEAR, IDENTIFYING, TELLING, members
from askgate.evidence.third_parties import in_prose, is_trusted
from askgate.evidence.tracking.corrections import find_revision
from askgate.evidence.tracking.focus import Siblings, Standing, candidate_of, siblings_of
from askgate.evidence.tracking.requests import asks_for, finished_between
from askgate.inputs.fields import Keys
from askgate.text.cues import tags_of
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import outline
from askgate.text.terms import group, terms, unpack_name

_MOST_PARTNERS = 12  # other arguments that may identify a value's record
_MOST_OPTIONS = 20


def from_host(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    if fact := in_facts(analysis, argument):
        yield add_overruling(analysis, argument, Support({"from_host": 1}, "fact", fact.path))
    if mention := in_system_prompt(analysis, argument):
        yield add_overruling(analysis, argument, Support({"from_host": 1}, "system", mention.quote))


def from_trusted_prose(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    """A figure or an address in composed text may come from any prose, since it is no key value."""
    is_figure = argument.is_claim
    if analysis.conversation.trusted_tools or is_figure or not argument.tool.changes_things:
        mention = in_prose(analysis, argument)
        if mention and (is_figure or is_trusted(analysis, mention.doc) or not argument.tool.changes_things):
            support = Support({"in_record": 1, "only_record": 1}, "tool", mention.text)
            yield add_overruling(analysis, argument, support) if argument.tool.changes_things else support


def from_record(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    cells = grounding_cells(analysis, argument)
    if not cells:
        return
    cell = cells[-1]
    support = Support({"in_record": 1}, "tool", str(cell.value), at=cell.record.doc.index if cell.record.doc else -1)
    support.candidates = (candidate_of(cells_holding(analysis, argument)),) if argument.type == "code" else ()
    if argument.is_claim or not argument.tool.changes_things:
        support.features["own_work"] = 1  # a read may look at any record
        yield support
        return
    siblings = siblings_of(analysis, argument)
    if len(siblings.bits) == 1:
        support.features["only_record"] = 1
    else:
        _weigh_standing(analysis, argument, siblings, support)
    add_staleness(analysis, argument, support)
    shown = cell.record.doc
    if shown and argument.type == "number" and not argument.item:
        offer = find_revision(analysis, argument, Mention(shown, 0, 0))
        if offer and offer.kind == "substituted":
            support.against_mention("substituted", 1, argument, offer.mention)
    if "accepted" not in support.features:
        if _identifies(argument) and (wish := _wish_for_the_future(analysis, cells)):
            support.against("other_record", 1, None, wish.quote)
        if other := _better_cell(analysis, argument, cells):
            support.against("other_field", 1, other.value)
        if not _is_asked_for(analysis, argument, cells):
            support.against("other_field", 1)
        if not (support.mention and argument.type == "code"):
            add_overruling(analysis, argument, support)
        elif named := _named_since(analysis, argument, siblings, support.at):
            support.against_mention("moved_on", 1, argument, named)
    yield support


def _named_since(analysis: CallAnalysis, argument: Argument, siblings: Siblings, since: int) -> Mention | None:
    """An identifier in a later request that no result has, so that the records cannot weigh it."""
    doc = analysis.conversation.user[-1]
    if argument.item or doc.index <= since or "adds" in doc.tags or not asks_for(analysis.tool, doc):
        return None
    stated = (each for each in stated_values(analysis, argument, sure=False) if each.doc is doc)
    return next((each for each in stated if argument.recognizer.key(argument, each.value) not in siblings.bits), None)


def is_judged_by_record(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the agent's showing of the value is read as a showing of its record, beside that record's siblings."""
    if argument.type not in ("code", "name") or not argument.tool.changes_things or argument.is_claim:
        return False
    is_grounded = bool(grounding_cells(analysis, argument))
    return is_grounded and (argument.type == "code" or len(siblings_of(analysis, argument).bits) > 1)


def add_staleness(analysis: CallAnalysis, argument: Argument, support: Support) -> None:
    cells = grounding_cells(analysis, argument) if argument.tool.changes_things else []
    if cells and (newer := _newer_value(analysis, argument, cells[-1])) is not None:
        is_chosen_since = support.source == "user" and support.mention and support.mention.doc.index > newer[0]
        if not is_chosen_since:
            support.against("stale_record", 1, newer[1])


def add_later_focus(analysis: CallAnalysis, argument: Argument, support: Support) -> None:
    """An identifier that was spelled out still yields to what has been said of its record, and its siblings, since."""
    is_latest = support.at >= analysis.conversation.user[-1].index and not argument.in_list
    if argument.type == "code" and argument.tool.changes_things and not is_latest and cells_holding(analysis, argument):
        siblings = siblings_of(analysis, argument)
        if len(siblings.bits) > 1:
            _add_objections(
                analysis, argument, siblings, _standing(analysis, argument, siblings, support), support, support.at
            )


def fits_a_sibling_better(analysis: CallAnalysis, argument: Argument, support: Support) -> bool:
    """The "Grand" of "the Grand Central" is no word for the Grand Plaza, where a result lists both."""
    if argument.type != "name" or support.mention is None or not cells_holding(analysis, argument):
        return False
    siblings, doc = siblings_of(analysis, argument), support.mention.doc
    own, said = siblings.bits[argument.value], terms(doc.folded[support.mention.start : support.mention.end])
    others = (
        terms(fold(str(siblings.value(bit)))) for bit in islice(siblings.bits.values(), _MOST_OPTIONS) if bit != own
    )
    return any(said <= other and len(other & doc.terms) > len(argument.wording & doc.terms) for other in others)


def add_strayed_lists(analysis: CallAnalysis, supports: dict[Argument, Support]) -> None:
    """Where all of a list belongs to another record, the identifier of its owner is as likely to be the mistake."""
    owners: dict[Keys, set[Keys | None]] = {}
    for argument in (each for each in supports if each.item):
        owners.setdefault(argument.column, set()).add(analysis.memo.get(("strayed from", argument)))
    suspects = {column for found in owners.values() if len(found) == 1 for column in found}
    for argument, support in supports.items():
        if argument.column in suspects and not argument.item and not argument.said:
            support.against("other_parent", 1)


def _standing(analysis: CallAnalysis, argument: Argument, siblings: Siblings, support: Support) -> Standing:
    """Within the record that the call's other identifiers point to, if they do."""
    own = siblings.bits[argument.value]
    ties = _ties(analysis, argument, siblings)
    related = next((mask for mask in ties.related if mask & own), 0)
    for column, mask in () if related else ties.binding.items():
        if own & siblings.cousins(mask):
            analysis.memo["strayed from", argument] = column
            support.against("other_parent", 1, siblings.value(mask) if mask.bit_count() == 1 else None)
            break
    standing = siblings.standing(own, (siblings.cousins(related) if related else 0) | (siblings.outdated & ~own))
    standing.fitting &= ~siblings.outdated | own
    for mask in ties.related:
        standing.fitting &= mask if mask & own else -1
    standing.is_tied = bool(related) and ties.is_vouched and (related == own or _is_carried_over(analysis, argument))
    return standing


def _is_carried_over(analysis: CallAnalysis, argument: Argument) -> bool:
    """An update passes on the rows that it does not change."""
    return bool(argument.item) and not argument.in_list and not analysis.tool.name_terms.isdisjoint(group("exchanges"))


def _weigh_standing(analysis: CallAnalysis, argument: Argument, siblings: Siblings, support: Support) -> None:
    own = siblings.bits[argument.value]
    standing = _standing(analysis, argument, siblings, support)
    choice, features, fitting = standing.choice, support.features, standing.fitting
    is_firm = choice is not None and choice.manner != "listed"
    for leaving in (siblings.acted_on, siblings.used & ~own if is_firm or not argument.item else 0, siblings.ended):
        fitting &= ~leaving if not leaving & own else -1
    if argument.type == "name" and is_firm:
        fitting &= ~siblings.wordier(own, fitting)
    if choice and standing.selection:
        support.mention, support.at = choice.mention, standing.selection.reply.index
        if choice.manner == "named" and not argument.item:
            analysis.memo["described", argument] = choice.mention
        if argument.type != "code" and not standing.is_tied:
            doc = choice.mention.doc
            add_revision(analysis, argument, support, Mention(doc, len(doc.text), len(doc.text)))
    if choice and is_firm and fitting == own and choice.strength >= CLEAR:
        name = "described" if choice.manner == "named" else choice.manner
        features[name] = 0.5 + min(choice.strength, TELLING) / 2 if name == "described" else 0.8
    elif standing.is_tied:
        features["same_record"] = 1
    elif fitting == own and (choice or not (standing.later or siblings.is_passed_over(own))):
        features["only_record"] = 0.8
    elif argument.item and choice and not is_firm and not standing.fitting & ~siblings.used:
        features["went_ahead"] = 0.8  # the call has just what was listed
    elif (choice and is_firm and choice.takes_all) or (not standing.later and siblings.wants_several(own, choice)):
        features["among_requested"] = 1
    elif _is_under_discussion(analysis, siblings, own) and not standing.later:
        features["went_ahead"] = 0.8
    else:
        support.against("one_of_several", 0.2)
        support.options = tuple(siblings.value(1 << number) for number in islice(members(fitting), _MOST_OPTIONS))
    if not standing.is_tied or (argument.type == "code" and not _is_carried_over(analysis, argument)):
        _add_objections(analysis, argument, siblings, standing, support, support.at if is_firm else -1)
    if len(features) > 2 or "one_of_several" in features or analysis.for_reader:
        later = standing.later.mask if standing.later else 0
        support.candidates = siblings.candidates(own, later, fitting, siblings.beside(own))


def _is_under_discussion(analysis: CallAnalysis, siblings: Siblings, own: int) -> bool:
    """The agent has looked into this record alone and reported on it, and the user carries on."""
    looked_up, at = siblings.last_looked_up
    later = [doc for doc in analysis.conversation.user if doc.index > at]
    return looked_up == own and not own & siblings.acted_on and bool(later) and later[0].act not in ("rejects", "stops")


def _add_objections(
    analysis: CallAnalysis, argument: Argument, siblings: Siblings, standing: Standing, support: Support, since: int
) -> None:
    own, choice = siblings.bits[argument.value], standing.choice
    if standing.ruled_out and standing.ruled_out.reply.index >= since:
        support.against("ruled_out", 1, None, standing.ruled_out.reply.quote)
    later, selection = standing.later, standing.later_selection
    if later and selection and selection.reply.index > since:
        reply, strength = selection.reply, later.weight
        if since < 0:
            name = "other_record"
        elif finished_between(analysis, since, reply.index):
            name = "finished_request"
        elif later.manner == "named" and (reply.corrects() or ("only" in reply.tags and argument.in_list)):
            name = "corrected"
        else:
            is_addition = "adds" in reply.tags or (argument.in_list and later.manner == "named")
            name, strength = "moved_on", strength * (0.3 if is_addition else 1)
        support.against(
            name, strength, siblings.value(later.mask) if later.mask.bit_count() == 1 else None, later.mention.quote
        )
    if choice is None or standing.selection is None or choice.manner == "listed":
        return
    others = [each for each in siblings.outstanding(standing.selection) if each.mask & ~standing.irrelevant]
    if others and choice.strength < min(IDENTIFYING, others[0].strength):
        # A passing word, in a message that describes another record more clearly.
        margin = 1 - choice.strength / min(IDENTIFYING, others[0].strength)
        support.against("other_record", margin, None, others[0].mention.quote)
    if argument.in_list and _is_last_item(analysis, argument):
        beside = siblings.beside(own)
        left = [
            each
            for each in others
            if each.mask & beside and each.strength >= max(CLEAR, min(choice.strength, IDENTIFYING) / 2)
        ]
        rest = choice.mask & beside & ~siblings.used & ~siblings.acted_on & ~siblings.ended
        if left or (choice.takes_all and rest):
            support.against("dropped_item", 1, None, (left[0] if left else choice).mention.quote)


def _is_last_item(analysis: CallAnalysis, argument: Argument) -> bool:
    if "last items" not in analysis.memo:
        analysis.memo["last items"] = {each.field.keys[:-1]: each for each in analysis.arguments if each.in_list}
    return analysis.memo["last items"].get(argument.field.keys[:-1]) is argument


class _Ties(NamedTuple):
    related: list[int]  # for each other identifier of the call, the values that it points to; narrowest first
    binding: dict[Keys, int]  # by column, those that the value cannot well differ from
    is_vouched: bool  # whether one of those identifiers answers for the value


def _ties(analysis: CallAnalysis, argument: Argument, siblings: Siblings) -> _Ties:
    ties: _Ties | None = analysis.memo.get(key := ("ties", id(siblings), () if argument.in_list else argument.item))
    if ties is None:
        related: dict[Keys, int] = {}
        binding, is_vouched = set(), False
        partners = (
            each
            for each in analysis.arguments
            if each.raw is not None and each.column != argument.column
            if _identifies(each) or (each.item == argument.item != () and each.type == "name" and not each.in_list)
            if each.value not in siblings.bits
            if argument.in_list or each.in_list or not (each.item and argument.item) or each.item == argument.item
        )
        for partner in islice(partners, _MOST_PARTNERS):
            mask = siblings.related_to([cell.record for cell in cells_holding(analysis, partner)])
            if 0 < mask < siblings.everything:
                related[partner.column] = related.get(partner.column, 0) | mask
                is_vouched = is_vouched or not _identifies(argument) or _is_chosen(analysis, partner)
                # A figure is its record's, and items are their owner's. Two plain identifiers may be independent.
                is_binding = _identifies(partner) and (not _identifies(argument) or partner.item or argument.item)
                binding |= {partner.column} if is_binding else set()
        masks = sorted(related.values(), key=int.bit_count)
        ties = analysis.memo[key] = _Ties(
            masks, {column: mask for column, mask in related.items() if column in binding}, is_vouched
        )
    return ties


def _identifies(argument: Argument) -> bool:
    if "identifier" in argument.spec.named:
        return argument.family in ("text", "number")
    return argument.type == "code" and argument.has_digits


def _is_chosen(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the talk singles out this value's record by itself, so that two guesses cannot vouch for each other."""
    siblings = siblings_of(analysis, argument)
    own = siblings.bits[argument.value]
    standing = siblings.standing(own, 0) if len(siblings.bits) > 1 else None
    if argument.said or standing is None:
        return True
    return standing.fitting & ~siblings.wordier(own, standing.fitting) == own and standing.later is None


def _newer_value(analysis: CallAnalysis, argument: Argument, cell: Cell) -> tuple[int, object] | None:
    """Where its lookup was repeated or its record fetched or changed since: that result's index, and its value."""
    doc = cell.record.doc
    asked = doc.message.answers if doc else None
    names = {each.value for each in cell.record.cells if isinstance(each.value, str)}
    for later in reversed(analysis.conversation.results):
        analysis.budget.spend()
        again = later.message.answers
        if later is doc or asked is None:
            break
        if again is None or is_error(later):
            continue
        is_repeated = (again.name, again.arguments) == (asked.name, asked.arguments)
        if is_repeated:
            values = [each.value for each in cells_of(later) if each.path == cell.path]
        elif cell.keys and isinstance(again.arguments, dict) and names.intersection(map(str, again.arguments.values())):
            own = (each for each in cells_of(later) if not each.record.path)
            values = [each.value for each in own if each.key_terms - group("to") == cell.key_terms]
        else:
            continue
        if any(argument.recognizer.key(argument, each) == argument.value for each in values):
            return None
        if is_repeated or len(values) == 1:
            return later.index, values[0] if len(values) == 1 else None
    return None


def _wish_for_the_future(analysis: CallAnalysis, cells: list[Cell]) -> Doc | None:
    """The request for "all future meetings" or "my next one", if all of this record's dates have passed."""
    conversation = analysis.conversation
    doc = conversation.user[-1] if conversation.user and conversation.dated else None
    if doc is None or not any("next" in cue.tags and not doc.quantities_in(*cue[:2]) for cue in doc.cues):
        return None
    dated = (each for cell in cells for each in cell.record.all_cells() if each.key_terms.isdisjoint(group("bygone")))
    days = [day for each in dated if (day := moment_in(each.value)[0])]
    return doc if days and max(days) < conversation.today and analysis.tool.name_terms & group("entries") else None


def _is_asked_for(analysis: CallAnalysis, argument: Argument, cells: list[Cell]) -> bool:
    """A balance is an amount to pay only where the user wants all of it paid."""
    is_holding = all(cell.key_terms & group("holdings") - argument.spec.terms for cell in cells)
    return not is_holding or any("entire" in doc.tags for doc in analysis.conversation.user)


def _better_cell(analysis: CallAnalysis, argument: Argument, cells: list[Cell]) -> Cell | None:
    """Another field of the record that was asked for, or is named for this slot: the deposit, not the rent."""
    said, best = analysis.conversation.user_terms, None
    in_use = {each.value for each in analysis.families[argument.family]} if not argument.in_list else set()
    for cell in cells[-4:] if not argument.in_list else ():
        own = _claim(argument, cell, said)
        analysis.budget.spend(len(cell.record.cells) + len(in_use) // 8)
        others = (each for each in cell.record.cells if _is_alike(argument, cell, each))
        unused = (each for each in others if argument.recognizer.key(argument, each.value) not in in_use)
        if (best := next((each for each in unused if _claim(argument, each, said) > own), None)) is None:
            break
    return best


def _is_alike(argument: Argument, cell: Cell, other: Cell) -> bool:
    if argument.type == "number":
        is_identifier = bool(other.key_terms & group("identifier"))
        return as_number(other.value) is not None and is_identifier == ("identifier" in argument.spec.sorts)
    if not isinstance(other.value, str) or outline(argument.text) != (shape := outline(fold(other.value))):
        return False
    is_namesake = other.key == cell.key or cell.key_terms & other.key_terms & argument.spec.name_terms
    return bool(is_namesake) or (argument.type == "code" and shape in ("email", "url"))


def _claim(argument: Argument, cell: Cell, said: set[str]) -> tuple[int, ...]:
    """How strongly the keys down to a cell speak for it, weightiest reason first."""
    keys, spec = " ".join(cell.keys), argument.spec
    words, named = terms_of_key(keys) - group("generic"), spec.name_terms
    priced = argument.type == "number" and "money" in spec.sorts
    repeats_the_name = len(words) > 1 and words <= named
    counts = (priced or words & named or argument.type != "number") and not repeats_the_name
    asked_for = (words & said) - group("money") - {spec.head} if counts else ()
    is_current = priced and tags_of(unpack_name(keys)).isdisjoint(("former", "past", "last", "limit"))
    return len(asked_for), bool(words & (group("money") if priced else named)), is_current, words == named
