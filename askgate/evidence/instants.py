"""Puts a call's timestamps into the zone in which they were spoken of, where they compare as dates and times."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, tzinfo

from askgate.evidence.argument import Argument
from askgate.evidence.conversation import Conversation
from askgate.evidence.recognizers.codes import CODE_SORTS
from askgate.evidence.recognizers.moments import DATES, WHOLE_DAY, YEARS
from askgate.evidence.zoning import Instant, Zoning
from askgate.text.clocks import clocks_in
from askgate.text.folding import fold
from askgate.text.terms import unpack_name
from askgate.text.zones import read_zone, words

_EPOCH = re.compile(r"([1-3]\d{9})(?:(?P<milliseconds>\d{3})|\.\d+)?", re.ASCII)
_OWN_ZONE = re.compile(r"(?:\d|[ap]m\b) ?(z|[+-]\d\d(?::?\d\d)?|(?![ap]m\b)[a-z]{2,4}(?:[+-][\d:]+)?)(?:\[.+\])?\Z")
_RECENT_MESSAGES = 12


def place_instants(conversation: Conversation, arguments: Sequence[Argument], zoning: Zoning) -> None:
    """Sets `instant` and `zone` where a value's zone can be told, and moves `value` and `clock` into that zone."""
    timed = [each for each in arguments if each.raw is not None and (clock_of(each) or _is_epoch(conversation, each))]
    if not timed:
        return
    zones = [each for each in arguments if is_zone(each) and each.raw is not None]
    days = [each for each in arguments if each.type == "date" and each.raw is not None and each.clock is None]
    for argument in timed:
        day = closest(argument, days) if argument.type == "time" else None
        instant = _read(argument, zoning, closest(argument, zones), day.value if day else conversation.today)
        if instant is None:
            continue
        argument.instant, argument.zone = instant, _spoken_zone(conversation, argument, instant)
        local = instant.written.astimezone(argument.zone)
        if argument.type == "time":
            argument.value = local.time()
            if day and day.value == instant.written.date():
                day.also = (local.date(),)
        else:
            argument.typed(DATES, local.date()).clock = local.time()


def clock_of(argument: Argument) -> time | None:
    clock: time | None = argument.value if argument.type == "time" else argument.clock
    return clock


def is_zone(argument: Argument) -> bool:
    return "timezone" in argument.spec.named and argument.family == "text"


def closest(argument: Argument, others: Sequence[Argument]) -> Argument | None:
    """The one that goes with the argument: in its own object, else in one above, and for the same end of a range."""
    keys = argument.field.keys
    above = (each for each in others if each.field.keys[:-1] == keys[: len(each.field.keys) - 1])
    return max(above, key=lambda each: (len(each.field.keys), each.spec.role == argument.spec.role), default=None)


def implied_zone(argument: Argument, zoning: Zoning, sibling: Argument | None) -> tzinfo | None:
    """The zone of a value that has none of its own."""
    if sibling:
        return read_zone(str(sibling.raw))
    described = fold(f"{unpack_name(argument.field.name)} {argument.field.description}")
    if words("in_local_time").search(described):
        return None
    return UTC if words("in_utc").search(described) else zoning.home


def _is_epoch(conversation: Conversation, argument: Argument) -> bool:
    """A number that stands in the evidence as it is remains a number."""
    if not _EPOCH.fullmatch(argument.text) or argument.spec.named & {*CODE_SORTS, "money", "count"}:
        return False
    field, digits = argument.field, argument.text[:10]
    if not (words("epoch").search(unpack_name(field.name)) or words("epoch_described").search(fold(field.description))):
        return False
    return digits not in str(conversation.facts) and not any(digits in doc.text for doc in conversation.docs)


def _read(argument: Argument, zoning: Zoning, sibling: Argument | None, day: date) -> Instant | None:
    clock = clock_of(argument)
    if clock is None:
        epoch = _EPOCH.fullmatch(argument.text)
        assert epoch
        moment = datetime.fromtimestamp(int(epoch[1]), zoning.home or UTC)
        return Instant(moment, "milliseconds" if epoch["milliseconds"] else "seconds", zoning)
    day = argument.value if argument.type == "date" else day
    suffix = _OWN_ZONE.search(argument.text)
    own = read_zone(suffix[1]) if suffix else None
    zone = own or implied_zone(argument, zoning, sibling)
    if zone is None or day.year not in YEARS:
        return None
    return Instant(datetime.combine(day, clock, zone), "offset" if own else "naive", zoning)


def _spoken_zone(conversation: Conversation, argument: Argument, instant: Instant) -> tzinfo | None:
    talk = [doc for doc in conversation.docs if doc.role in ("user", "assistant")][-_RECENT_MESSAGES:]
    for doc in sorted(talk, key=lambda doc: (doc.role != "user", -doc.index)):
        if zone := next(filter(None, (instant.zone_matching(doc, each) for each in clocks_in(doc))), None):
            return zone
    written = instant.written
    # Midnight in any zone may stand for a whole day, and a record's time may be copied as it is.
    if written.time() in WHOLE_DAY or any(argument.text in doc.folded for doc in conversation.results):
        return written.tzinfo
    return (instant.zoning.homes(written) or (written.tzinfo,))[-1]
