"""The pipeline's last step: a check's state becomes slots, and the gate gives its verdict."""

from dataclasses import replace
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from askgate.gate import Settings, Slot, Usage, Verdict, build_verdict
from askgate.gate.verdict import Judgement
from askgate.inputs.fields import value_at, with_value, without
from askgate.inputs.masking import Secrets
from askgate.modules.decision_input import DecisionInput
from askgate.modules.objection import object_to, with_open_facts
from askgate.modules.rechecks import rechecks_of
from askgate.modules.slots import action_slot, argument_slot, fails_proof, slot_context, unread_request, with_replies
from askgate.modules.state import CheckState
from askgate.modules.typed_secrets import TypedSecrets

if TYPE_CHECKING:
    from askgate.policy import Pack


def conclude(state: CheckState, settings: Settings, pack: "Pack | None", usage: Usage, budget: int) -> Verdict:
    typed = TypedSecrets(state)
    if state.judgement is not None and typed.messages:
        facts = [fact.model_copy(update={"quote": typed.quotable(fact.quote)}) for fact in state.judgement.facts]
        state = replace(state, judgement=state.judgement.model_copy(update={"facts": facts}))
    decision_input, tool = decision_input_of(state, pack, budget), state.tool
    # Words that gave no value are for the agent, which a host with no adapter reaches only through the note.
    last = state.recalled.answers[-1].answer if state.recalled.answers else None
    reply = last.quote if last and last.kind == "reply" else None
    doubted = (replace(each, objection=typed.quotable(each.objection)) for each in state.findings if each.doubt)
    verdict = build_verdict(
        typed.unquoted(decision_input.weighed(settings)),
        id=token_hex(16),
        irreversible=decision_input.irreversible,
        settings=settings,
        language=state.conversation.language,
        arguments=as_it_would_run(state),
        plan=tool.description or tool.name if tool else "",
        refusal=typed.all.mask(state.refusal),
        warnings=(*state.warnings, *_pattern_warnings(state)),
        usage=usage,
        objection=decision_input.objection,
        budget=budget,
        contexts={each.field.path: slot_context(each, reply) for each in doubted},
        secrets=state.secrets,
    )
    if verdict.red_line and not (tool and tool.irreversible):
        verdict = verdict.model_copy(update={"red_line": False})
    if tool and tool.mode:
        verdict = verdict.model_copy(update={"mode": tool.mode})
    if state.judgement is None:
        return verdict
    judgement = masked_judgement(state.judgement, state).model_copy(update={"handoff": verdict.handoff})
    return verdict.model_copy(update={"judgement": judgement})


def masked_judgement(judgement: Judgement, state: CheckState) -> Judgement:
    if not (secrets := state.secrets):
        return judgement
    shown = ("reason", "next_step", "facts", "warnings", "handoff", "customer_text", "clause_texts")
    return judgement.model_copy(update={name: secrets.mask(getattr(judgement, name)) for name in shown})


def decision_input_of(state: CheckState, pack: "Pack | None", budget: int) -> DecisionInput:
    slots, objection, estimated = _slots(state), None, None
    if state.judgement is not None and pack is not None:
        slots = with_open_facts(slots, state.judgement, pack, state.conversation.language)
        objection = object_to(state.judgement, pack, state.conversation.language)
    if secrets := state.conversation.secrets:
        secrets -= Secrets([slot.value for slot in slots if slot.secret])
        slots = [slot.model_copy(update={"secret": True}) if _holds_secret(slot, secrets) else slot for slot in slots]
    if state.estimates:
        estimated = with_replies([slot.model_copy(update=state.estimates.get(slot.path)) for slot in slots], state)
    # A failed proof is ruled on as at the red line, which no setting and no spent budget relaxes.
    irreversible = state.tool is not None and (state.tool.irreversible or _has_failed_proof(state))
    is_refused = state.refusal is not None
    return DecisionInput(
        with_replies(slots, state), irreversible, estimated, is_refused, objection, budget, rechecks_of(state)
    )


def _holds_secret(slot: Slot, secrets: Secrets) -> bool:
    """Whether its value is a secret by where it came from, as from a `SecretStr`, though its schema does not say so."""
    return isinstance(slot.value, str) and slot.value in secrets.values


def _pattern_warnings(state: CheckState) -> list[str]:
    unread = {pattern: each.field.path for each in state.findings for pattern in each.field.unread_patterns}
    return [
        f"The schema's pattern {pattern!r:.100} cannot be compiled, so {path!r:.100} was not checked against it."
        for pattern, path in unread.items()
    ]


def _has_failed_proof(state: CheckState) -> bool:
    """The user may lift one with "up to you", though not what `sources` rules out."""
    failed = [each.field for each in state.findings if fails_proof(each)]
    delegated = state.recalled.latest("delegated") if failed else {}
    return any(field.path not in delegated or field.hints.sources is not None for field in failed)


def _slots(state: CheckState) -> list[Slot]:
    if state.tool is None:
        return [unread_request(state.conversation.language)] if state.details is None else state.details
    findings = state.findings
    if state.filling:
        from askgate.evidence.filling.offered import past_questions  # late: most checks come with a call

        findings = past_questions(state.conversation, state.tool, findings)
    tool, language = state.tool, state.conversation.language
    return [*[argument_slot(finding, tool, language) for finding in findings], action_slot(state, tool)]


def as_it_would_run(state: CheckState) -> dict[str, Any]:
    """Without stray nulls, and with the defaults of required arguments: a tool applies only its optional ones."""
    arguments = state.arguments
    for finding in state.findings:
        field = finding.field
        if field.required and not field.present and field.default is not None and finding.suggested is None:
            arguments = with_value(arguments, field.keys, field.default)
        elif field.is_stray_null and value_at(arguments, field.keys) is None:
            arguments = without(arguments, field.keys)
    return arguments
