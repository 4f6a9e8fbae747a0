"""A file's new content, against what the agent has read of the old."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.records import is_error
from askgate.evidence.tracking.requests import current_request
from askgate.text.terms import group

_FEWEST_LINES = 3


def lost_line(analysis: CallAnalysis, argument: Argument) -> str | None:
    """A line that the call would lose, where it writes a fragment over a file that was only to be changed."""
    paths = {each.raw for each in analysis.families["text"] if "path" in each.spec.named and not each.item}
    if argument.item or not paths or argument.spec.name_terms.isdisjoint(group("material")):
        return None
    wishes = current_request(analysis)
    if analysis.tool.name_terms.isdisjoint(group("overwrites")) or any(
        doc.terms & (group("overwrites") | group("discards")) or doc.tags & {"blank", "only"} for doc in wishes
    ):
        return None
    for result in reversed(analysis.conversation.results):
        asked = result.message.answers
        sent = list(asked.arguments.values()) if asked and isinstance(asked.arguments, dict) else []
        if len(sent) == 1 and isinstance(sent[0], str) and sent[0] in paths and not is_error(result):
            old, new = _lines(result.text), _lines(argument.raw)
            lost = [line for line in old if line not in new]
            return lost[0] if len(old) >= _FEWEST_LINES and 2 * len(new) <= len(lost) else None
    return None


def _lines(text: str) -> dict[str, None]:
    return dict.fromkeys(filter(None, map(str.strip, text.splitlines())))
