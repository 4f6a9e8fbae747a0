"""What the evidence says about each field of a call."""

from datetime import time
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.composed import claims_in
from askgate.evidence.matching.flags import read_flag
from askgate.evidence.matching.host import in_facts
from askgate.evidence.matching.judging import Outcome, judge
from askgate.evidence.matching.placement import crossed_items
from askgate.evidence.matching.results import whole_fields
from askgate.evidence.matching.retractions import ignored_correction
from askgate.evidence.matching.rivals import is_contested
from askgate.evidence.matching.stated import stated_values
from askgate.evidence.matching.target import TRUTH, Target
from askgate.inputs.constraints import same
from askgate.inputs.fields import list_fields
from askgate.inputs.tools import Tool
from askgate.text.patterns import find_whole
from askgate.text.terms import terms

_WHOLE_DAY = (time(0, 0), time(23, 59), time(23, 59, 59))
_RECENT_MESSAGES = 3


def examine(
    conversation: Conversation, tool: Tool, arguments: dict[str, Any], *, for_reader: bool = False
) -> list[Finding]:
    """One finding for each field that the call has or could have. Only `for_reader` are any marked contested."""
    call = Call(conversation, tool, list_fields(tool, arguments))
    crossed = crossed_items(call) if call.anchors else set()
    outcomes = {
        target: Outcome(doubt="conflicting") if target in crossed else _weigh(call, target) for target in call.targets
    }
    if call.effort.is_spent:
        outcomes = {target: _unweighed(target) for target in call.targets}
    if call.act.changes_things and not any(outcome.doubt for outcome in outcomes.values()):
        supported = [target for target, outcome in outcomes.items() if outcome.source == "user"]
        since = max((outcome.at for outcome in outcomes.values()), default=-1)
        outcomes |= dict.fromkeys(ignored_correction(call, supported, since), Outcome(doubt="superseded"))
    return [
        Finding(
            target.field,
            value=None if target.shape == "blank" and outcome.source is None else target.raw,
            source=outcome.source,
            quote=outcome.quote,
            doubt=outcome.doubt,
            suggested=outcome.suggested,
            options=outcome.options,
            composed=target.shape == "prose",
            exact=target.is_exact,
            failed_proof=(proof := _failed_proof(call, target, outcome)) is not None,
            rule=proof,
            contested=for_reader
            and outcome.mention is not None
            and (is_contested(call, target, outcome.mention) or call.effort.is_spent),
        )
        for target, outcome in outcomes.items()
    ]


def _failed_proof(call: Call, target: Target, outcome: Outcome) -> str | None:
    if outcome.doubt in ("invalid", "unverified"):
        return "schema" if outcome.doubt == "invalid" else "third_party"
    if outcome.doubt != "unsupported" or target.shape == "flag":
        return None
    if target.shape == "prose":
        return "ungrounded"
    is_grounded = not target.is_exact or target.said or next(whole_fields(call, target), None) or in_facts(call, target)
    return None if is_grounded else "ungrounded"


def _unweighed(target: Target) -> Outcome:
    """The search was cut short, and what it did not reach might speak against any value."""
    if target.field.problem:
        return Outcome(doubt="invalid")
    return Outcome(doubt="missing" if target.raw is None else "unsupported")


def _weigh(call: Call, target: Target) -> Outcome:
    field = target.field
    if field.problem or call.effort.is_spent:
        return _unweighed(target)
    if target.shape == "flag":
        return _weigh_flag(call, target)
    if target.raw is None or target.shape == "blank":
        return _weigh_absence(call, target)
    is_default = field.default is not None and same(target.raw, field.default)
    if target.shape == "prose":
        return Outcome("default") if is_default else _weigh_composed(call, target)
    outcome = judge(call, target)
    if outcome.doubt is None and target in call.clocks:
        outcome = _with_time_of_day(call, call.clocks[target], outcome)
    if outcome.doubt not in ("unsupported", "unverified", "ambiguous"):
        return outcome
    stated = stated_values(call, target, sure=is_default) if outcome.doubt == "unsupported" or is_default else []
    if stated and not target.in_list:
        return Outcome(doubt="conflicting" if is_default else "unsupported", suggested=target.written(stated[0].value))
    return Outcome("default") if is_default and _counts(target, "default") else outcome


def _with_time_of_day(call: Call, clock: Target, day: Outcome) -> Outcome:
    outcome = judge(call, clock)
    if outcome.doubt == "unsupported" and clock.value in _WHOLE_DAY and not stated_values(call, clock, sure=False):
        return day
    return day if outcome.doubt is None else Outcome(doubt=outcome.doubt)


def _weigh_absence(call: Call, target: Target) -> Outcome:
    field = target.field
    if target.shape == "blank" and field.required:
        asked_for = (
            cue for doc in call.conversation.user[-_RECENT_MESSAGES:] for cue in doc.cues if "blank" in cue.tags
        )
        if next(asked_for, None) and not target.topic.named & {"identifier", "email", "path", "phone"}:
            doc = next(doc for doc in reversed(call.conversation.user) if "blank" in doc.tags)
            return Outcome("user", doc.quote)
    probe = target if target.raw is None else Target(field, call.act, None)
    stated = stated_values(call, probe, sure=True) if _counts(target, "user") else []
    value = probe.written(stated[0].value) if stated else None
    if value is not None and not _is_default(target, value):
        return Outcome(doubt="conflicting", suggested=[value] if field.type == "array" else value)
    if field.required and field.default is None:
        stated = stated_values(call, probe, sure=False)
        return Outcome(doubt="missing", suggested=probe.written(stated[0].value) if stated else None)
    return Outcome()


def _weigh_flag(call: Call, target: Target) -> Outcome:
    field = target.field
    default = TRUTH.get(str(field.default).lower())
    said = read_flag(call, target) if _counts(target, "user") else None
    if said and said.value == target.value:
        return Outcome("user", said.quote, at=said.doc.index)
    # Left out and without a default, a switch is off.
    runs_as = target.value if target.raw is not None else bool(default)
    is_agents_choice = target.raw is not None and target.value != bool(default)
    left_to_chance = target.raw is None and default is None and call.act.changes_things
    if said and (said.value != runs_as or left_to_chance) and (is_agents_choice or not said.loose):
        return Outcome(doubt="conflicting", suggested=target.written(said.value))
    if target.raw is None:
        return Outcome(doubt="missing" if field.required and default is None else None)
    if _counts(target, "fact") and (fact := in_facts(call, target)):
        return Outcome("fact", fact.path)
    if _counts(target, "tool") and (hit := next(whole_fields(call, target), None)):
        return Outcome("tool", hit.leaf.key)
    if target.value is default and _counts(target, "default"):
        return Outcome("default")
    return Outcome(doubt="unsupported" if is_agents_choice or field.required else None)


def _weigh_composed(call: Call, target: Target) -> Outcome:
    for doc in call.conversation.user[-1:] if _counts(target, "user") else ():
        if (spans := find_whole(doc.folded, target.text)) and "corrects" not in doc.tags:
            return Outcome("user", doc.text[slice(*spans[-1])], at=doc.index)
    for claim in claims_in(call, target):
        if doubt := judge(call, claim).doubt:
            return Outcome(doubt=doubt if doubt != "ambiguous" else "unsupported")
    # The text reflects the last message that it shares words with.
    wording = terms(target.text) if len(call.conversation.user) > 1 else set()
    echoed = (doc.index for doc in reversed(call.conversation.user[-_RECENT_MESSAGES:]) if wording & doc.terms)
    return Outcome(at=next(echoed, -1) if wording else -1)


def _is_default(target: Target, value: Any) -> bool:
    default = target.field.default
    return default is not None and str(value).lower() in map(
        str.lower, map(str, default if isinstance(default, list) else [default])
    )


def _counts(target: Target, source: str) -> bool:
    allowed = target.field.hints.sources
    return allowed is None or source in allowed
