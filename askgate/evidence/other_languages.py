"""What is left of code's findings where the user writes in a language that it cannot read."""

from collections.abc import Sequence

from askgate.evidence.argument import Argument
from askgate.evidence.consent import agreed_to
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import ActionFinding, Finding
from askgate.evidence.specs import spec_of
from askgate.inputs.tools import Tool

OTHER_LANGUAGE = "other_language"


def may_be_in_words(argument: Argument) -> bool:
    """A number, date or time may be written out, as "sesenta" is. An identifier is the same in any language."""
    return argument.type in ("number", "date", "time") and "identifier" not in argument.spec.named


def unread_action(
    conversation: Conversation, tool: Tool, findings: Sequence[Finding], found: ActionFinding
) -> ActionFinding:
    """The words may hold a "don't" or a correction that code missed, so only a yes to the whole call settles it."""
    spec = spec_of(tool)
    if not spec.changes_things or spec.hands_over:
        return found
    if consent := agreed_to(conversation, tool, findings):
        return ActionFinding(rule="accepted", quote=consent)
    if found.doubt and found.rule != "unrequested":
        return found
    return ActionFinding("unsupported", 0.0, OTHER_LANGUAGE)
