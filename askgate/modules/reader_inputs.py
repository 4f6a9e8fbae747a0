"""What a reader is shown, and which slots it has any say over."""

from typing import Any

from askgate.evidence.conversation import write_now
from askgate.evidence.finding import Candidate, Finding
from askgate.evidence.working import needs_working
from askgate.gate import ACTION_PATH
from askgate.modules.reader import Reader
from askgate.modules.state import CheckState
from askgate.signatures import CandidateBrief, SlotBrief, Turn

_MOST_CANDIDATES = 20


def to_extract(state: CheckState, reader: Reader) -> list[Finding]:
    """The slots for ExtractFacts. Unset optional ones come along, but are no reason to pay for a model call."""
    if not state.filling or _has_only_form_since(state):
        return []
    wanted = [f for f in state.findings if reader.may_settle(f)]
    unset = [f for f in state.findings if f.doubt is None and not f.field.present]
    return wanted + unset if wanted or reader.is_free else []


def signature_inputs(state: CheckState, findings: list[Finding], *, action: bool = False) -> dict[str, Any]:
    """The input fields, which both signatures share."""
    conversation, tool = state.conversation, state.tool
    clock = {"now": write_now(conversation.now)} if conversation.now else {}
    slots = [_brief(finding) for finding in findings]
    if tool and action:
        doubt = state.action.doubt
        slots.append(
            SlotBrief(
                path=ACTION_PATH,
                description="whether the user asked for this action",
                value=tool.name,
                doubt=doubt,
                objection=state.action.quote if doubt else None,
            )
        )
    return {
        # The agent's earlier calls and summaries are no evidence, so the reader is not tempted to quote them.
        "conversation": [
            Turn(role=message.role, text=message.text, tool=message.answers.name if message.answers else None)
            for message in conversation.messages
            if message.text and message.role != "summary"
        ],
        "known": {"today": f"{conversation.today:%A %Y-%m-%d}", **clock, "facts": dict(conversation.facts)},
        "tool": tool and {"name": tool.name, "description": tool.description, "arguments": state.arguments},
        "slots": slots,
    }


def _has_only_form_since(state: CheckState) -> bool:
    """Then the conversation is the one that the reader has read, and the answers are in the call already."""
    return state.recalled.filled is not None and not any(given.answer.question for given in state.recalled.answers)


def _brief(finding: Finding) -> SlotBrief:
    field = finding.field
    schema = {key: value for key, value in field.schema.items() if key not in ("description", "title", "x-askgate")}
    return SlotBrief(
        path=field.path,
        description=field.description or field.name,
        required=field.required,
        value=field.value,
        json_schema=schema or None,
        doubt=finding.doubt,
        objection=finding.objection,
        candidates=_candidates(finding) or None,
        needs_working=needs_working(finding) or None,
    )


def _candidates(finding: Finding) -> list[CandidateBrief]:
    rivals = finding.options or ([] if finding.suggested is None else [finding.suggested])
    return [
        CandidateBrief(value=each.value, label=each.label, record=dict(each.record) if each.record else None)
        for each in (finding.candidates or [Candidate(value) for value in rivals])[:_MOST_CANDIDATES]
    ]
