"""What a reader is shown, and which slots it has any say over."""

from typing import Any

from askgate.evidence.finding import Finding
from askgate.gate import ACTION_PATH
from askgate.modules.case import Case
from askgate.signatures import SlotBrief, Turn


def can_settle(finding: Finding) -> bool:
    """Whether a verified quote may clear this doubt: only where code found nothing, never against what it found.

    Beside a value, a `suggested` one is evidence for something else. Composed text is in doubt for an identifier or
    amount inside it, which no quote about the whole can vouch for.
    """
    if finding.doubt == "unsupported":
        return finding.suggested is None and not finding.composed
    return finding.doubt == "missing"


def to_extract(case: Case) -> list[Finding]:
    """The slots for ExtractFacts. Unset optional ones come along, but are no reason to call a model."""
    if not case.filling:
        return []
    wanted = [f for f in case.findings if can_settle(f)]
    return wanted and wanted + [f for f in case.findings if f.doubt is None and not f.field.present]


def to_annotate(case: Case, review: bool) -> list[Finding]:
    """The slots for AnnotateSlots: the unsupported and the contested, or in a review all that code passed too."""
    return [f for f in case.findings if can_settle(f) or (f.doubt is None and (f.contested or review))]


def signature_inputs(case: Case, findings: list[Finding], *, action: bool = False) -> dict[str, Any]:
    """The input fields, which both signatures share."""
    conversation, tool = case.conversation, case.tool
    slots = [_brief(finding) for finding in findings]
    if tool and action:
        slots.append(SlotBrief(path=ACTION_PATH, description="whether the user asked for this action", value=tool.name))
    return {
        # The agent's earlier calls and summaries are no evidence, so the reader is not tempted to quote them.
        "conversation": [
            Turn(role=message.role, text=message.text, tool=message.answers.name if message.answers else None)
            for message in conversation.messages
            if message.text and message.role != "summary"
        ],
        "known": {"today": f"{conversation.today:%A %Y-%m-%d}", "facts": dict(conversation.facts)},
        "tool": tool and {"name": tool.name, "description": tool.description, "arguments": case.arguments},
        "slots": slots,
    }


def _brief(finding: Finding) -> SlotBrief:
    field = finding.field
    schema = {key: value for key, value in field.schema.items() if key not in ("description", "title", "x-askgate")}
    return SlotBrief(
        path=field.path,
        description=field.description or field.name,
        required=field.required,
        value=field.value,
        json_schema=schema or None,
    )
