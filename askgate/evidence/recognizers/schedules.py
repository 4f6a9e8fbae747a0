"""Cron lines and RRULEs."""

from askgate.caching import sized_cache
from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.firing import is_schedule
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.recurrence import matches
from askgate.text.terms import unpack_name


class Schedules(Recognizer):
    type = "schedule"

    def read(self, argument: Argument) -> str | None:
        text = argument.text
        if not (text[0] in "0123456789*@" or "freq=" in text) or not is_schedule(text):
            return None
        # Five plain numbers may be anything.
        is_plain = not any(mark in text for mark in "*@=?")
        return None if is_plain and not takes_schedule(argument.field.name, argument.field.description) else text

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        written = argument.text.removeprefix("rrule:")
        return [Mention(doc, *span, argument.raw) for span in find_whole(doc.folded, written)]


@sized_cache
def takes_schedule(name: str, description: str) -> bool:
    return any(matches("field", unpack_name(name))) or any(matches("notation", fold(description)))
