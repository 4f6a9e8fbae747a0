"""What in a message could fill an open leaf."""

import re
from dataclasses import dataclass, replace
from datetime import time
from typing import Any

from askgate.evidence.filling.draft import names_in
from askgate.evidence.filling.lookalikes import is_lookalike, is_region
from askgate.evidence.filling.naming import joined_names, without_maker
from askgate.evidence.filling.phrases import Origin, Phrase, examples_in, find_phrases, is_label, names_a_sort, trim
from askgate.evidence.folding import fold
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.mentions import find_mentions
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.evidence.reading.passage import Mention, Passage, Span
from askgate.evidence.reading.patterns import find_codes, find_whole
from askgate.evidence.reading.terms import count_words, group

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
    reply: Passage | None = None  # the user's message that took it, where the agent offered it


class Candidates:
    """Finds them for the leaves of one call, leaving out what the call already uses."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self._phrases: dict[tuple[int, int, int], list[Phrase]] = {}

    def find(self, target: Target, passage: Passage, start: int, end: int) -> list[Candidate]:
        worded = self.worded(target, passage, self.phrases(passage, start, end)) if takes_words(target) else []
        typed = self.typed(target, passage, start, end)
        worded += self._examples(target, passage, start, end) if takes_words(target) else []
        found = {(each.mention.start, each.mention.end): each for each in (*worded, *typed)}
        return list(found.values())

    def phrases(self, passage: Passage, start: int, end: int) -> list[Phrase]:
        key = (passage.index, max(0, start), min(end, len(passage.text)))
        if key not in self._phrases:
            self._phrases[key] = find_phrases(passage, *key[1:])
        return self._phrases[key]

    def repeated_pairs(self, stretch: Mention) -> list[Phrase]:
        """Two names joined by a small word that the user and the agent have both said in those very words."""
        passage, conversation = stretch.passage, self.call.conversation
        others = (conversation.assistant if passage.role == "user" else conversation.user)[-_MOST:]
        pairs = joined_names(passage, self.phrases(passage, stretch.start, stretch.end))
        return [
            each for each in pairs if any(passage.folded[each.start : each.end] in other.folded for other in others)
        ]

    def typed(self, target: Target, passage: Passage, start: int, end: int) -> list[Candidate]:
        """Quantities, options, codes, addresses and places."""
        if target.shape == "name" and not (target.is_address or "place" in target.topic.sorts or wants_day(target)):
            return []
        if is_misread(target):
            return []
        mentions = [each for each in self._free(target, passage) if start <= each.start < end][-_MOST:]
        mentions = [each for each in mentions if not is_region(each) and not _is_ordinal(target, each)]
        if target.shape == "code" and "identifier" in target.topic.sorts:
            spans = {(each.start, each.end) for each in mentions}
            mentions += [each for each in self._plain_codes(passage, start, end) if (each.start, each.end) not in spans]
        return [
            Candidate(mention, value, "typed")
            for mention in sorted(mentions, key=lambda each: each.start)
            if not is_lookalike(target, mention)
            if stance(target, mention) != "negated" and (value := self.written(target, mention)) is not None
        ]

    def worded(self, target: Target, passage: Passage, phrases: list[Phrase]) -> list[Candidate]:
        phrases = [without_maker(target, passage, each) for each in phrases]
        mentions = ((phrase, Mention(passage, phrase.start, _end(target, passage, phrase))) for phrase in phrases)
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
            for said in self.call.mentions(other, mention.passage)[-5:]
            if not said.loose
        )
        return shared * 2 > mention.end - mention.start

    def _free(self, target: Target, passage: Passage) -> list[Mention]:
        if wants_moment(target):  # two moments may share a day
            used = {
                str(other.raw)[:_MOMENT_LENGTH]
                for other in self.call.targets
                if names_in(other.field.keys)[:-1] == names_in(target.field.keys)[:-1]
            }
            days = find_candidates(as_day(target), passage)[-_MOST:]
            return [each for each in days if self.written(target, each) not in used]
        found = self.call.rivals(as_day(target) if wants_day(target) else target, passage)
        # An option that is a time or a date has many spellings.
        for option in target.field.options[:_MOST] if target.shape == "label" else ():
            if (probe := Target(target.field, target.act, option)).shape in ("date", "time"):
                said = find_mentions(probe, passage, self.call.conversation.dated)
                found += [replace(each, value=option) for each in said if not any(map(each.overlaps, found[-_MOST:]))]
        return found

    def _examples(self, target: Target, passage: Passage, start: int, end: int) -> list[Candidate]:
        """A description's sample values serve as options, where the user says one."""
        samples = examples_in(fold(target.field.description)) if is_worded(target) else []
        spans = (span for each in samples for span in find_whole(passage.folded, each.replace("_", " "))[-_MOST:])
        found = self.worded(target, passage, [Phrase(*span, "example") for span in spans if start <= span[0] < end])
        for each in found:
            code = fold(each.value).replace(" ", "_")
            each.value = code if "_" in code and code in samples else each.value
        return found

    def _time_beside(self, target: Target, day: Mention) -> time | None:
        passage = day.passage
        times = [each for each in passage.quantities_in(*passage.sentence(day.start, day.end)) if each.kind == "time"]
        if not times:
            # A range of days runs from the start of the first to the end of the last.
            whole = target.topic.role and not target.act.changes_things
            return (time(0) if target.topic.role == "from" else time(23, 59, 59)) if whole else None
        nearest = min(times, key=lambda each: max(each.start - day.end, day.start - each.end + 2))
        clock: time = nearest.values[0]
        return clock

    def _plain_codes(self, passage: Passage, start: int, end: int) -> list[Mention]:
        """An identifier may be a bare number."""
        numbers = (
            each for each in passage.quantities_in(start, end)[-_MOST:] if each.kind == "number" and not each.unit
        )
        mentions = (Mention(passage, each.start, each.end, passage.text[each.start : each.end]) for each in numbers)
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
    around = find_whole(mention.passage.folded[start:end], fold(mention.text), code=True)
    return (mention.start - start, mention.end - start) in around


def _is_ordinal(target: Target, mention: Mention) -> bool:
    """ "The second" counts the items of a list, and is no value in one."""
    return mention.quantity is not None and mention.quantity.kind == "ordinal" and bool(target.item)


def _end(target: Target, passage: Passage, phrase: Phrase) -> int:
    """Dictated text runs to the end of its sentence."""
    is_text = target.shape == "prose" or not target.topic.name_terms.isdisjoint(group("composed"))
    if (
        not is_text
        or phrase.origin != "labelled"
        or not passage.folded[phrase.start - 2 : phrase.start].strip().endswith(":")
    ):
        return phrase.end
    return trim(passage, *passage.sentence(phrase.start, phrase.end))[1]


def _could_spell(target: Target, mention: Mention, origin: Origin) -> bool:
    """A field for a code or a quantity takes other words only where they are plainly meant as one."""
    passage = mention.passage
    folded = passage.folded[mention.start : mention.end]
    if passage.folded.startswith('":', mention.end) or is_label(passage, mention.end):
        return False  # a key in pasted data, or its like
    if is_worded(target):
        return count_words(folded) > 0 or origin in ("quoted", "labelled")
    if target.shape == "code":
        is_quoted = passage.folded[mention.end : mention.end + 1] in tuple("\"'`")
        is_token = is_quoted or (folded.isascii() and " " not in folded and any(map(str.isdigit, folded)))
        return find_codes(folded) == [(0, len(folded))] or is_token
    # "Last year" or "six months", for a field whose name says only "time" or "length".
    spans = [each for each in passage.quantities_in(mention.start, mention.end) if each.kind == "period" or each.unit]
    is_span = sum(each.end - each.start for each in spans) * 2 > len(folded)
    return is_span and target.shape != "number" and target.topic.head not in group("date") | group("time")
