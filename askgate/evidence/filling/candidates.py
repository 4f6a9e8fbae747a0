"""What in a message could fill an open leaf."""

import re
from dataclasses import dataclass, replace
from datetime import time
from typing import Any, Self

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument, find_candidates
from askgate.evidence.assertion import assertion_of
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.naming import is_lookalike, is_region, joined_names, without_maker
from askgate.evidence.filling.phrases import Origin, Phrase, examples_in, find_phrases, is_label, pattern, trim
from askgate.evidence.filling.values import Values, open_fields
from askgate.evidence.recognizers import read_argument
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.patterns import find_codes, find_whole, stands_whole
from askgate.text.terms import count_words, group, unpack_name

_DAY_AND_TIME = re.compile(r"y{2,4}.{0,12}hh|date.?time|timestamp", re.IGNORECASE)
_DAY = re.compile(r"yyyy.?mm.?dd", re.IGNORECASE)
_TYPED_FORMATS = ("date", "date-time", "time", "duration", "email", "uri")
_MOMENT_LENGTH = len("2027-03-09T08:30:00")
RECENT_MESSAGES = 20
_MOST = 60  # candidates of one sort in one message; the last ones


@dataclass(slots=True, eq=False)
class SpanCandidate:
    mention: Mention
    value: Any  # in the schema's type
    origin: Origin
    label: Span | None = None
    reply: Doc | None = None  # the user's message that took it, where the agent offered it


class Draft(CallAnalysis):
    """A call that is being written. It finds candidates for its open leaves, leaving out what it already uses."""

    @classmethod
    def of(cls, conversation: Conversation, tool: Tool, values: Values) -> Self:
        return cls(conversation, tool, open_fields(tool, values))

    def find(self, argument: Argument, doc: Doc, start: int, end: int) -> list[SpanCandidate]:
        worded = self.worded(argument, doc, find_phrases(doc, start, end)) if takes_words(argument) else []
        typed = self.typed(argument, doc, start, end)
        worded += self._examples(argument, doc, start, end) if takes_words(argument) else []
        found = {(each.mention.start, each.mention.end): each for each in (*worded, *typed)}
        return list(found.values())

    def repeated_pairs(self, stretch: Mention) -> list[Phrase]:
        """Two names joined by a small word that the user and the agent have both said in those very words."""
        doc, conversation = stretch.doc, self.conversation
        others = (conversation.assistant if doc.role == "user" else conversation.user)[-_MOST:]
        pairs = joined_names(doc, find_phrases(doc, stretch.start, stretch.end))
        return [each for each in pairs if any(doc.folded[each.start : each.end] in other.folded for other in others)]

    def typed(self, argument: Argument, doc: Doc, start: int, end: int) -> list[SpanCandidate]:
        """Quantities, options, codes, addresses and places."""
        if argument.type == "name" and not (
            argument.is_address or "place" in argument.spec.sorts or wants_day(argument)
        ):
            return []
        if is_misread(argument):
            return []
        mentions = [each for each in self._free(argument, doc) if start <= each.start < end][-_MOST:]
        mentions = [each for each in mentions if not is_region(each) and not _is_ordinal(argument, each)]
        if argument.type == "code" and "identifier" in argument.spec.sorts:
            spans = {(each.start, each.end) for each in mentions}
            mentions += [each for each in self._plain_codes(doc, start, end) if (each.start, each.end) not in spans]
        return [
            SpanCandidate(mention, value, "typed")
            for mention in sorted(mentions, key=lambda each: each.start)
            if not is_lookalike(argument, mention)
            if assertion_of(argument, mention) != "negated" and (value := self.written(argument, mention)) is not None
        ]

    def worded(self, argument: Argument, doc: Doc, phrases: list[Phrase]) -> list[SpanCandidate]:
        phrases = [without_maker(argument, doc, each) for each in phrases]
        mentions = ((phrase, Mention(doc, phrase.start, _end(argument, doc, phrase))) for phrase in phrases)
        return [
            SpanCandidate(mention, mention.text, phrase.origin, phrase.label)
            for phrase, mention in mentions
            if _could_spell(argument, mention, phrase.origin)
            and not self.is_taken(mention)
            and assertion_of(argument, mention) != "negated"
        ]

    def written(self, argument: Argument, mention: Mention) -> Any:
        """The value in the schema's type, or None where it has none."""
        if wants_moment(argument):
            clock = self._time_beside(argument, mention)
            return None if clock is None else f"{mention.value}T{clock}"
        value = argument.written(mention.value)
        if argument.field.options and value not in argument.field.options:
            return None
        return None if argument.field.type == "integer" and not isinstance(value, int) else value

    def is_taken(self, mention: Mention) -> bool:
        """Whether most of it is another field's value."""
        taken = [self.taken(family, mention.doc) for family in ("number", "date", "time")]
        shared = sum(any(at in each for each in taken) for at in range(mention.start, mention.end))
        return shared * 2 > mention.end - mention.start

    def _free(self, argument: Argument, doc: Doc) -> list[Mention]:
        if wants_moment(argument):  # two moments may share a day
            used = {
                str(other.raw)[:_MOMENT_LENGTH] for other in self.arguments if other.column[:-1] == argument.column[:-1]
            }
            days = find_candidates(_as_day(argument), doc)[-_MOST:]
            return [each for each in days if self.written(argument, each) not in used]
        found = self.rivals(_as_day(argument) if wants_day(argument) else argument, doc)
        # An option that is a time or a date has many spellings.
        for option in argument.field.options[:_MOST] if argument.type == "label" else ():
            if (probe := read_argument(argument.field, argument.tool, option)).type in ("date", "time"):
                said = [replace(each, value=option) for each in probe.recognizer.find(probe, doc)[-_MOST:]]
                found = [each for each in found if not any(map(each.overlaps, said))] + said
        return found

    def _examples(self, argument: Argument, doc: Doc, start: int, end: int) -> list[SpanCandidate]:
        """A description's sample values serve as options, where the user says one."""
        samples = examples_in(fold(argument.field.description)) if is_worded(argument) else []
        spans = (span for each in samples for span in find_whole(doc.folded, each.replace("_", " "))[-_MOST:])
        found = self.worded(argument, doc, [Phrase(*span, "example") for span in spans if start <= span[0] < end])
        for each in found:
            code = fold(each.value).replace(" ", "_")
            each.value = code if "_" in code and code in samples else each.value
        return found

    def _time_beside(self, argument: Argument, day: Mention) -> time | None:
        doc = day.doc
        times = [each for each in doc.quantities_in(*doc.sentence(day.start, day.end)) if each.kind == "time"]
        if not times:
            # A range of days runs from the start of the first to the end of the last.
            whole = argument.spec.role and not argument.tool.changes_things
            return (time(0) if argument.spec.role == "from" else time(23, 59, 59)) if whole else None
        nearest = min(times, key=lambda each: max(each.start - day.end, day.start - each.end + 2))
        clock: time = nearest.values[0]
        return clock

    def _plain_codes(self, doc: Doc, start: int, end: int) -> list[Mention]:
        """An identifier may be a bare number."""
        numbers = (each for each in doc.quantities_in(start, end)[-_MOST:] if each.kind == "number" and not each.unit)
        whole = (each for each in numbers if stands_whole(doc.folded, each.start, each.end, code=True))
        mentions = (Mention(doc, each.start, each.end, doc.text[each.start : each.end]) for each in whole)
        return [each for each in mentions if each.text.isdigit() and not self.is_taken(each)]


def takes_words(argument: Argument) -> bool:
    field = argument.field
    return (
        field.type in ("string", None)
        and not field.options
        and field.format not in _TYPED_FORMATS
        and not wants_day(argument)
    )


def is_worded(argument: Argument) -> bool:
    """Whether the value is plain words, and no code or quantity."""
    return argument.type in ("name", "prose") or is_misread(argument)


def is_misread(argument: Argument) -> bool:
    """`fee_type` and `file_format` only mention an amount and a path."""
    is_typed = argument.type in ("number", "date", "time") or (
        argument.type == "code" and not argument.spec.named & {"identifier"}
    )
    return is_typed and takes_words(argument) and bool(pattern("sort_word").search(unpack_name(argument.field.name)))


def wants_moment(argument: Argument) -> bool:
    """Whether the field holds a day and a time together."""
    field = argument.field
    if field.format or field.options or field.type != "string":
        return field.format == "date-time"
    return _DAY_AND_TIME.search(f"{field.name} {field.description}") is not None


def wants_day(argument: Argument) -> bool:
    is_text = argument.field.type == "string" and not argument.field.options
    return wants_moment(argument) or (is_text and _DAY.search(argument.field.description) is not None)


def _as_day(argument: Argument) -> Argument:
    return read_argument(replace(argument.field, format="date", options=()), argument.tool, None)


def _is_ordinal(argument: Argument, mention: Mention) -> bool:
    """ "The second" counts the items of a list, and is no value in one."""
    return mention.quantity is not None and mention.quantity.kind == "ordinal" and bool(argument.item)


def _end(argument: Argument, doc: Doc, phrase: Phrase) -> int:
    """Dictated text runs to the end of its sentence."""
    is_text = argument.type == "prose" or not argument.spec.name_terms.isdisjoint(group("composed"))
    if (
        not is_text
        or phrase.origin != "labelled"
        or not doc.folded[phrase.start - 2 : phrase.start].strip().endswith(":")
    ):
        return phrase.end
    return trim(doc, *doc.sentence(phrase.start, phrase.end))[1]


def _could_spell(argument: Argument, mention: Mention, origin: Origin) -> bool:
    """A field for a code or a quantity takes other words only where they are plainly meant as one."""
    doc = mention.doc
    folded = doc.folded[mention.start : mention.end]
    if doc.folded.startswith('":', mention.end) or is_label(doc, mention.end):
        return False  # a key in pasted data, or its like
    if is_worded(argument):
        return count_words(folded) > 0 or origin in ("quoted", "labelled")
    if argument.type == "code":
        is_quoted = doc.folded[mention.end : mention.end + 1] in tuple("\"'`")
        is_token = is_quoted or (folded.isascii() and " " not in folded and any(map(str.isdigit, folded)))
        return find_codes(folded) == [(0, len(folded))] or is_token
    # "Last year" or "six months", for a field whose name says only "time" or "length".
    spans = [each for each in doc.quantities_in(mention.start, mention.end) if each.kind == "period" or each.unit]
    is_span = sum(each.end - each.start for each in spans) * 2 > len(folded)
    return is_span and argument.type != "number" and argument.spec.head not in group("date") | group("time")
