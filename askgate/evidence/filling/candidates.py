"""What in a message could fill an open leaf."""

import re
from dataclasses import dataclass, replace
from datetime import time
from typing import Any

from askgate.evidence.filling.draft import names_in
from askgate.evidence.filling.lookalikes import is_lookalike, is_region
from askgate.evidence.filling.naming import joined_names, without_maker
from askgate.evidence.filling.phrases import Origin, Phrase, examples_in, find_phrases, is_label, names_a_sort, trim
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.mentions import find_mentions
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.patterns import find_codes, find_whole
from askgate.text.terms import count_words, group

_DAY_AND_TIME = re.compile(r"y{2,4}.{0,12}hh|date.?time|timestamp", re.IGNORECASE)
_DAY = re.compile(r"yyyy.?mm.?dd", re.IGNORECASE)
_TYPED_FORMATS = ("date", "date-time", "time", "duration", "email", "uri")
_MOMENT_LENGTH = len("2027-03-09T08:30:00")
_MOST = 60  # candidates of one sort in one message; the last ones


@dataclass(slots=True, eq=False)
class Candidate:
    mention: Mention
    value: Any  # in the schema's type
    origin: Origin
    label: Span | None = None
    reply: Doc | None = None  # the user's message that took it, where the agent offered it


class Candidates:
    """Finds them for the leaves of one call, leaving out what the call already uses."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self._phrases: dict[tuple[int, int, int], list[Phrase]] = {}

    def find(self, target: Target, doc: Doc, start: int, end: int) -> list[Candidate]:
        worded = self.worded(target, doc, self.phrases(doc, start, end)) if takes_words(target) else []
        typed = self.typed(target, doc, start, end)
        worded += self._examples(target, doc, start, end) if takes_words(target) else []
        found = {(each.mention.start, each.mention.end): each for each in (*worded, *typed)}
        return list(found.values())

    def phrases(self, doc: Doc, start: int, end: int) -> list[Phrase]:
        key = (doc.index, max(0, start), min(end, len(doc.text)))
        if key not in self._phrases:
            self._phrases[key] = find_phrases(doc, *key[1:])
        return self._phrases[key]

    def repeated_pairs(self, stretch: Mention) -> list[Phrase]:
        """Two names joined by a small word that the user and the agent have both said in those very words."""
        doc, conversation = stretch.doc, self.call.conversation
        others = (conversation.assistant if doc.role == "user" else conversation.user)[-_MOST:]
        pairs = joined_names(doc, self.phrases(doc, stretch.start, stretch.end))
        return [each for each in pairs if any(doc.folded[each.start : each.end] in other.folded for other in others)]

    def typed(self, target: Target, doc: Doc, start: int, end: int) -> list[Candidate]:
        """Quantities, options, codes, addresses and places."""
        if target.shape == "name" and not (target.is_address or "place" in target.topic.sorts or wants_day(target)):
            return []
        if is_misread(target):
            return []
        mentions = [each for each in self._free(target, doc) if start <= each.start < end][-_MOST:]
        mentions = [each for each in mentions if not is_region(each) and not _is_ordinal(target, each)]
        if target.shape == "code" and "identifier" in target.topic.sorts:
            spans = {(each.start, each.end) for each in mentions}
            mentions += [each for each in self._plain_codes(doc, start, end) if (each.start, each.end) not in spans]
        return [
            Candidate(mention, value, "typed")
            for mention in sorted(mentions, key=lambda each: each.start)
            if not is_lookalike(target, mention)
            if stance(target, mention) != "negated" and (value := self.written(target, mention)) is not None
        ]

    def worded(self, target: Target, doc: Doc, phrases: list[Phrase]) -> list[Candidate]:
        phrases = [without_maker(target, doc, each) for each in phrases]
        mentions = ((phrase, Mention(doc, phrase.start, _end(target, doc, phrase))) for phrase in phrases)
        return [
            Candidate(mention, mention.text, phrase.origin, phrase.label)
            for phrase, mention in mentions
            if _could_spell(target, mention, phrase.origin)
            and not self.is_taken(mention)
            and stance(target, mention) != "negated"
        ]

    def written(self, target: Target, mention: Mention) -> Any:
        """The value in the schema's type, or None where it has none."""
        if wants_moment(target):
            clock = self._time_beside(target, mention)
            return None if clock is None else f"{mention.value}T{clock}"
        value = target.written(mention.value)
        if target.field.options and value not in target.field.options:
            return None
        return None if target.field.type == "integer" and not isinstance(value, int) else value

    def is_taken(self, mention: Mention) -> bool:
        """Whether most of it is another field's value."""
        shared = sum(
            max(0, min(said.end, mention.end) - max(said.start, mention.start))
            for other in self.call.heard
            for said in self.call.mentions(other, mention.doc)[-5:]
            if not said.loose
        )
        return shared * 2 > mention.end - mention.start

    def _free(self, target: Target, doc: Doc) -> list[Mention]:
        if wants_moment(target):  # two moments may share a day
            used = {
                str(other.raw)[:_MOMENT_LENGTH]
                for other in self.call.targets
                if names_in(other.field.keys)[:-1] == names_in(target.field.keys)[:-1]
            }
            days = find_candidates(as_day(target), doc)[-_MOST:]
            return [each for each in days if self.written(target, each) not in used]
        found = self.call.rivals(as_day(target) if wants_day(target) else target, doc)
        # An option that is a time or a date has many spellings.
        for option in target.field.options[:_MOST] if target.shape == "label" else ():
            if (probe := Target(target.field, target.act, option)).shape in ("date", "time"):
                said = find_mentions(probe, doc, self.call.conversation.dated)
                found += [replace(each, value=option) for each in said if not any(map(each.overlaps, found[-_MOST:]))]
        return found

    def _examples(self, target: Target, doc: Doc, start: int, end: int) -> list[Candidate]:
        """A description's sample values serve as options, where the user says one."""
        samples = examples_in(fold(target.field.description)) if is_worded(target) else []
        spans = (span for each in samples for span in find_whole(doc.folded, each.replace("_", " "))[-_MOST:])
        found = self.worded(target, doc, [Phrase(*span, "example") for span in spans if start <= span[0] < end])
        for each in found:
            code = fold(each.value).replace(" ", "_")
            each.value = code if "_" in code and code in samples else each.value
        return found

    def _time_beside(self, target: Target, day: Mention) -> time | None:
        doc = day.doc
        times = [each for each in doc.quantities_in(*doc.sentence(day.start, day.end)) if each.kind == "time"]
        if not times:
            # A range of days runs from the start of the first to the end of the last.
            whole = target.topic.role and not target.act.changes_things
            return (time(0) if target.topic.role == "from" else time(23, 59, 59)) if whole else None
        nearest = min(times, key=lambda each: max(each.start - day.end, day.start - each.end + 2))
        clock: time = nearest.values[0]
        return clock

    def _plain_codes(self, doc: Doc, start: int, end: int) -> list[Mention]:
        """An identifier may be a bare number."""
        numbers = (each for each in doc.quantities_in(start, end)[-_MOST:] if each.kind == "number" and not each.unit)
        mentions = (Mention(doc, each.start, each.end, doc.text[each.start : each.end]) for each in numbers)
        return [each for each in mentions if each.text.isdigit() and _stands_whole(each) and not self.is_taken(each)]


def takes_words(target: Target) -> bool:
    field = target.field
    return (
        field.type in ("string", None)
        and not field.options
        and field.format not in _TYPED_FORMATS
        and not wants_day(target)
    )


def is_worded(target: Target) -> bool:
    """Whether the value is plain words, and no code or quantity."""
    return target.shape in ("name", "prose") or is_misread(target)


def is_misread(target: Target) -> bool:
    """`fee_type` and `file_format` only mention an amount and a path."""
    is_typed = target.shape in ("number", "date", "time") or (
        target.shape == "code" and not target.topic.named & {"identifier"}
    )
    return is_typed and takes_words(target) and names_a_sort(target.field.name)


def wants_moment(target: Target) -> bool:
    """Whether the field holds a day and a time together."""
    field = target.field
    if field.format or field.options or field.type != "string":
        return field.format == "date-time"
    return _DAY_AND_TIME.search(f"{field.name} {field.description}") is not None


def wants_day(target: Target) -> bool:
    is_text = target.field.type == "string" and not target.field.options
    return wants_moment(target) or (is_text and _DAY.search(target.field.description) is not None)


def as_day(target: Target) -> Target:
    probe = Target(target.field, target.act, None)
    probe.shape = probe.family = "date"
    return probe


def _stands_whole(mention: Mention) -> bool:
    start, end = max(0, mention.start - 2), mention.end + 2
    around = find_whole(mention.doc.folded[start:end], fold(mention.text), code=True)
    return (mention.start - start, mention.end - start) in around


def _is_ordinal(target: Target, mention: Mention) -> bool:
    """ "The second" counts the items of a list, and is no value in one."""
    return mention.quantity is not None and mention.quantity.kind == "ordinal" and bool(target.item)


def _end(target: Target, doc: Doc, phrase: Phrase) -> int:
    """Dictated text runs to the end of its sentence."""
    is_text = target.shape == "prose" or not target.topic.name_terms.isdisjoint(group("composed"))
    if (
        not is_text
        or phrase.origin != "labelled"
        or not doc.folded[phrase.start - 2 : phrase.start].strip().endswith(":")
    ):
        return phrase.end
    return trim(doc, *doc.sentence(phrase.start, phrase.end))[1]


def _could_spell(target: Target, mention: Mention, origin: Origin) -> bool:
    """A field for a code or a quantity takes other words only where they are plainly meant as one."""
    doc = mention.doc
    folded = doc.folded[mention.start : mention.end]
    if doc.folded.startswith('":', mention.end) or is_label(doc, mention.end):
        return False  # a key in pasted data, or its like
    if is_worded(target):
        return count_words(folded) > 0 or origin in ("quoted", "labelled")
    if target.shape == "code":
        is_quoted = doc.folded[mention.end : mention.end + 1] in tuple("\"'`")
        is_token = is_quoted or (folded.isascii() and " " not in folded and any(map(str.isdigit, folded)))
        return find_codes(folded) == [(0, len(folded))] or is_token
    # "Last year" or "six months", for a field whose name says only "time" or "length".
    spans = [each for each in doc.quantities_in(mention.start, mention.end) if each.kind == "period" or each.unit]
    is_span = sum(each.end - each.start for each in spans) * 2 > len(folded)
    return is_span and target.shape != "number" and target.topic.head not in group("date") | group("time")
