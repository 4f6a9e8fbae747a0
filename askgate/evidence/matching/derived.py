"""Values that follow from supported ones by a sum that code can redo."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.durations import shifted, span_between
from askgate.evidence.matching.sums import calculated
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.patterns import find_whole


def derivation(call: Call, target: Target) -> Mention | None:
    """The user's words that give the value by way of a sum."""
    if target.shape in ("date", "time"):
        return shifted(call, target)
    if target.shape == "number" and "identifier" not in target.topic.named:
        return calculated(call, target) or span_between(call, target)
    if target.shape == "code" and "/" in target.text.strip("/"):
        return _joined_path(call, target)
    return None


def _joined_path(call: Call, target: Target) -> Mention | None:
    """A path from its parts, as in "notes.txt in /srv/docs"."""
    folder, _, name = target.text.rpartition("/")
    said = [doc for doc in call.conversation.user if call.effort.search(doc.text)]
    if not any(find_whole(each.folded, folder + slash, code=True) for each in said for slash in ("", "/")):
        return None
    for doc in reversed(said):
        for start, end in find_whole(doc.folded, name, code=True)[-1:]:
            mention = Mention(doc, start, end, target.raw)
            if call.is_firm(target, mention):
                return mention
    return None
