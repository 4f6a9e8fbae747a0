"""Values that the conversation gives so plainly that code alone is sure of them."""

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.support import examine
from askgate.inputs.tools import Tool


def plainly_given(conversation: Conversation, tool: Tool) -> dict[str, Finding]:
    """The settled findings for the tool's top-level fields, by name."""
    from askgate.evidence.filling import fill  # late: only lookups need it

    findings = examine(conversation, tool, fill(conversation, tool), for_reader=True)
    return {
        finding.field.path: finding
        for finding in findings
        if finding.value is not None and finding.doubt is None and not finding.contested
        if finding.source not in (None, "default")
    }
