"""From proposals to facts: the likeliest first, one to a field, and only what code then lets stand."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from askgate.evidence.argument import Argument
from askgate.evidence.filling.candidates import Draft, SpanCandidate
from askgate.evidence.filling.lists import spread
from askgate.evidence.filling.offered import is_about_an_offer
from askgate.evidence.filling.rows import rows_in_call, stretches
from askgate.evidence.filling.values import Values, assemble, holding, is_under
from askgate.evidence.finding import Finding
from askgate.evidence.quotes import verify
from askgate.inputs.fields import Keys
from askgate.inputs.plain import leaves_of
from askgate.modules.extraction import Hunch
from askgate.modules.local.heads import Head
from askgate.modules.local.models import Models
from askgate.modules.local.requests.choices import propose_choices
from askgate.modules.local.requests.confidence import least_confident
from askgate.modules.local.requests.history import prevailing
from askgate.modules.local.requests.reading import SpanExtraction, SpanProposal
from askgate.modules.local.requests.spans import propose_spans
from askgate.modules.open_judgements import lacks_only_support
from askgate.modules.state import CheckState
from askgate.modules.threshold_shift import ThresholdShift
from askgate.signatures import Fact
from askgate.text.doc import Mention

_LIKELY, _FAIRLY_SURE, _SURE = 0.5, 0.6, 0.75
_MOST_FIELDS = 20  # required ones first; the rest are asked for


def extract(state: CheckState, paths: Sequence[str], models: Models, heads: Mapping[str, Head]) -> list[Fact]:
    assert state.tool is not None
    asked = [finding.field for finding in state.findings if finding.field.path in paths]
    whole, *records = open_readings(state, [field.keys for field in asked], models)
    proposals = propose(whole)
    placed = spread(whole.draft, _choose(proposals, heads, state.threshold_shift))
    for reading in records:
        chosen = _choose(propose(reading), heads, state.threshold_shift)
        placed |= {argument.field.keys: pick for argument, pick in chosen.items()}

    def is_vouched(finding: Finding) -> bool:
        pick = placed.get(finding.field.keys)
        return bool(
            pick and lacks_only_support(finding) and verify(state.conversation, finding, pick.value, _quote(pick))
        )

    values = _known(state) | {keys: pick.value for keys, pick in placed.items()}
    held = holding(state.conversation, state.tool, values, is_vouched) if placed else {}
    facts = []
    for field in asked:
        if picks := {keys: pick for keys, pick in placed.items() if keys in held and is_under(keys, field.keys)}:
            value = assemble({("value", *keys[len(field.keys) :]): pick.value for keys, pick in picks.items()})["value"]
            facts.append(Fact(path=field.path, quote=_quote(*picks.values()), value=_as_text(value)))
    chances = {each: heads[each.head].chance(each.features) for each in proposals if each.head in heads}
    return facts + [
        Hunch(
            path=argument.field.path, quote=_quote(offer) if offer else "", value=_as_text(offer.value) if offer else ""
        )
        for argument, offer in least_confident(whole, _known(state) | held, chances)
    ]


def open_readings(state: CheckState, roots: Sequence[Keys], models: Models) -> list[SpanExtraction]:
    """For the open leaves under `roots`: a reading of the conversation, and one of each record that lacks a value."""
    assert state.tool is not None
    draft = Draft.of(state.conversation, state.tool, _known(state))
    arguments = [
        argument
        for argument in draft.arguments
        if argument.raw is None
        and argument.type != "structure"
        and any(is_under(argument.field.keys, root) for root in roots)
        if argument.field.hints.sources is None or "user" in argument.field.hints.sources
    ]
    # A required object whose properties are all optional needs any one of them.
    hollow = [
        each.field.keys for each in state.findings if each.doubt == "missing" and "properties" in each.field.schema
    ]
    needed = {
        argument
        for argument in arguments
        if (argument.field.required and not argument.field.optional_root)
        or any(is_under(argument.field.keys, root) for root in hollow)
    }
    arguments.sort(key=lambda argument: (argument not in needed, not argument.field.required, len(argument.field.keys)))
    general: list[Argument] = []
    by_record: dict[Keys, tuple[Mention, list[Argument]]] = {}
    for argument in arguments[:_MOST_FIELDS]:
        records = stretches(rows_in_call(draft, argument.item[:-1])) if argument.item and not argument.in_list else []
        if not records:
            general.append(argument)
        elif argument in needed and (row := int(argument.item[-1])) < len(records):
            by_record.setdefault(argument.item, (records[row], []))[1].append(argument)
    spoken = [
        Mention(each, 0, len(each.text)) for each in state.conversation.docs if each.role in ("user", "assistant")
    ]
    return [
        SpanExtraction(draft, general, needed, spoken, models),
        *(SpanExtraction(draft, own, needed, [stretch], models) for stretch, own in by_record.values()),
    ]


def propose(reading: SpanExtraction) -> list[SpanProposal]:
    choices = [argument for argument in reading.arguments if argument.type in ("label", "flag")]
    spans = [argument for argument in reading.arguments if argument not in choices]
    proposals = propose_spans(reading, spans) + propose_choices(reading, choices)
    return [each for each in proposals if not is_about_an_offer(reading.draft, each.argument, each.candidate.mention)]


def _choose(
    proposals: list[SpanProposal], heads: Mapping[str, Head], threshold_shift: ThresholdShift
) -> dict[Argument, SpanCandidate]:
    accepted = [
        each for each in proposals if each.head in heads and _is_likely(each, heads[each.head], threshold_shift)
    ]
    picks: dict[Argument, SpanCandidate] = {}
    chances = {each: heads[each.head].chance(each.features) for each in accepted}
    while chances:
        chosen = prevailing(max(chances, key=lambda each: chances[each]), chances)
        argument, pick = chosen.argument, chosen.candidate
        picks[argument] = pick
        chances = {
            each: chance
            for each, chance in chances.items()
            if each.argument is not argument and not _clash(each.argument, each.candidate, argument, pick)
        }
    return picks


def _is_likely(proposal: SpanProposal, head: Head, threshold_shift: ThresholdShift) -> bool:
    """The head's own threshold is for words that a search needs. A wrong value costs more anywhere else."""
    argument = proposal.argument
    floor = _LIKELY if argument.tool.changes_things or argument.is_exact else 0
    is_backed = proposal.features["required"] or proposal.features.get("code_agrees")
    is_users = proposal.candidate.reply is None and argument.type == "name"
    threshold = max(head.threshold, floor if is_backed else _FAIRLY_SURE if is_users else _SURE)
    return threshold_shift.believes(head.chance(proposal.features), threshold)


def _clash(argument: Argument, candidate: SpanCandidate, other: Argument, pick: SpanCandidate) -> bool:
    if {argument.type, other.type} & {"label", "flag"}:
        return False
    quantity = candidate.mention.quantity
    if quantity and quantity.kind == "period" and candidate.value != pick.value:
        return False
    return candidate.mention.overlaps(pick.mention) or (argument.type == "name" and candidate.value == pick.value)


def _known(state: CheckState) -> Values:
    return {keys: value for keys, value in leaves_of(state.arguments).items() if value is not None}


def _quote(*picks: SpanCandidate) -> str:
    """The words around the first pick, up to the last one in the same message."""
    first = picks[0].mention
    if picks[0].reply:
        return picks[0].reply.text
    mentions = [pick.mention for pick in picks if pick.mention.doc is first.doc]
    return Mention(first.doc, min(each.start for each in mentions), max(each.end for each in mentions)).quote


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
