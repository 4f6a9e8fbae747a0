"""The present moment of a conversation, and the zone in which each of its times of day is meant."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import UTC, datetime, time, tzinfo
from itertools import islice
from typing import Literal
from zoneinfo import ZoneInfo

from askgate.evidence.conversation import Conversation
from askgate.evidence.records import read_cells
from askgate.text.clocks import clocks_in
from askgate.text.doc import Doc
from askgate.text.lazy import lazy
from askgate.text.quantities import Quantity
from askgate.text.quantities.grammar import shared_pattern
from askgate.text.terms import group
from askgate.text.zones import NamedZone, named_zones, read_zone, words, zone_at, zones_like

_BESIDE = 3  # characters, as are the next two
_INTRO_REACH = 12
_NOW_REACH = 50
_MOST_INTROS = 20
_MESSAGES_NEARBY = 3


class Zoning:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    @lazy
    def home(self) -> tzinfo | None:
        """The user's zone: the one that they state, else the host's facts', the system prompt's or `now`'s."""
        conversation = self._conversation
        facts = (cell for cell in read_cells(conversation.facts) if cell.key_terms & group("timezone"))
        return (
            next(filter(None, (_introduced(doc, only_own=True) for doc in reversed(conversation.user))), None)
            or next(filter(None, (read_zone(str(cell.value)) for cell in facts)), None)
            or next(filter(None, map(_of_prompt, reversed(conversation.system))), None)
            or (self._given_now.tzinfo if self._given_now else None)
        )

    @lazy
    def now(self) -> datetime | None:
        """None where only the day is known. It has no zone where nothing tells one."""
        now = self._given_now or (None if self._conversation.dated else datetime.now(UTC))
        return now.replace(tzinfo=self.home) if now and not now.tzinfo else now

    def homes(self, written: datetime) -> tuple[tzinfo, ...]:
        """The home zone. Where only its present offset is known, also the value's, if clocks change to that."""
        home, now = self.home, self._given_now
        if home is None or isinstance(home, ZoneInfo) or now is None or home is not now.tzinfo:
            return (home,) if home else ()
        is_changed = written.utcoffset() != now.utcoffset() and any(
            zone.utcoffset(written.replace(tzinfo=None)) == written.utcoffset() for zone in zones_like(now)
        )
        return (home, written.tzinfo) if is_changed and written.tzinfo and now.utcoffset() else (home,)

    def zones_of(self, doc: Doc, clock: Quantity, written: datetime) -> tuple[tzinfo, ...]:
        """The zones in which a time of day may be meant. Where nothing tells, it is that of the call's value."""
        homes = self.homes(written) or (written.tzinfo or UTC,)
        named = self._corrected(doc, clock) or _zone_for(doc, clock)
        if named is None and doc.role in ("user", "assistant"):
            # "Berlin time", sent afterwards, settles it. After "4pm Berlin time", "make it 5" may go either way.
            later = (each for each in self._conversation.replies_to(doc, _MESSAGES_NEARBY) if not clocks_in(each))
            named = next((zones[-1] for each in later if len(zones := named_zones(each)) == 1), None)
            if named is None:
                return (*homes, *self._carried_over(doc), *_of_place(doc, clock))
        if named is None or named.zone == "own":
            return homes
        return self._theirs or homes if named.zone == "theirs" else (named.zone,)

    def _corrected(self, doc: Doc, clock: Quantity) -> NamedZone | None:
        """The zone that the user last put in place of the time's own: "3pm ET, sorry, PT"."""
        if doc.role not in ("user", "assistant"):
            return None
        places = [(doc, clock.end)] if doc.role == "user" else []
        places += [(each, 0) for each in self._conversation.replies_to(doc, _MESSAGES_NEARBY)]
        for said, start in reversed(places):
            zones = [each for each in named_zones(said) if said.corrects(start, each.start) or not start]
            if zones and said.corrects(start) and all(each.start < start for each in clocks_in(said)):
                wanted = (each for each in zones if not any(s.category == "negated" for s in said.scopes(*each[:2])))
                if zone := next(wanted, None):
                    return zone
        return None

    def _carried_over(self, doc: Doc) -> tuple[tzinfo, ...]:
        earlier = doc.previous
        for _ in range(_MESSAGES_NEARBY):
            if earlier is None or earlier.role not in ("user", "assistant"):
                break
            if earlier.role == "user" and (zones := named_zones(earlier)) and isinstance(zones[-1].zone, tzinfo):
                return (zones[-1].zone,)
            earlier = earlier.previous
        return ()

    @lazy
    def _theirs(self) -> tuple[tzinfo, ...]:
        """The other party's zone: the last one that came up and is not the user's."""
        for doc in reversed(self._conversation.docs):
            zones = (each.zone for each in reversed(named_zones(doc)) if isinstance(each.zone, ZoneInfo))
            if zone := next((each for each in zones if each is not self.home), None):
                return (zone,)
        return ()

    @lazy
    def _given_now(self) -> datetime | None:
        conversation = self._conversation
        if conversation.now:
            return conversation.now
        for doc in reversed(conversation.system):
            for cue in shared_pattern("today_cue").finditer(doc.folded):
                end = min(cue.end() + _NOW_REACH, doc.sentence(cue.start(), cue.end())[1])
                if clock := next((each for each in doc.quantities_in(cue.end(), end) if each.kind == "time"), None):
                    named = _zone_for(doc, clock)
                    zone = named.zone if named and isinstance(named.zone, tzinfo) else None
                    return datetime.combine(conversation.today, min(clock.values, key=lambda at: at.hour or 24), zone)
        return None


@dataclass(slots=True, frozen=True)
class Instant:
    """A value that is one moment anywhere on earth."""

    written: datetime  # in the zone that the call gives it
    notation: Literal["offset", "naive", "seconds", "milliseconds"]
    zoning: Zoning

    def zone_matching(self, doc: Doc, clock: Quantity) -> tzinfo | None:
        """The zone in which the time of day in the message is this instant."""
        zones = self.zoning.zones_of(doc, clock, self.written)
        return next((zone for zone in zones if self.clock_in(zone) in clock.values), None)

    def clock_in(self, zone: tzinfo) -> time:
        return self.written.astimezone(zone).time()

    def write(self, moment: datetime) -> str | int:
        """Another moment in this one's notation."""
        if self.notation in ("seconds", "milliseconds"):
            return int(moment.timestamp()) * (1 if self.notation == "seconds" else 1000)
        moment = moment.astimezone(self.written.tzinfo)
        return (moment.replace(tzinfo=None) if self.notation == "naive" else moment).isoformat()


def _zone_for(doc: Doc, clock: Quantity) -> NamedZone | None:
    """The zone beside the time, else the nearest in its sentence, else the message's only one."""
    zones = named_zones(doc)
    if not zones:
        return None
    start, end = doc.sentence(clock.start, clock.end)
    place = bisect_right(zones, clock.start, key=lambda each: each.end)
    after = zones[place] if place < len(zones) and zones[place].start < end else None
    before = zones[place - 1] if place and start <= zones[place - 1].start else None
    if before and not doc.folded[before.start].isascii():
        return before  # Chinese names the zone first
    if after and after.start - clock.end <= _BESIDE:
        return after
    is_sole = len(zones) == len(clocks_in(doc)) == 1 and doc.role == "user"
    nearest = after or before or (zones[0] if is_sole else None)
    # A timestamp's offset is its own.
    return None if nearest and doc.folded[nearest.start] in "z+-" else nearest


def _of_place(doc: Doc, clock: Quantity) -> tuple[tzinfo, ...]:
    """ "3pm in Tokyo" may give the zone, or only the place."""
    link = words("in_place").match(doc.folded, clock.end)
    return (zone,) if link and (zone := zone_at(doc, link.end())) else ()


def _introduced(doc: Doc, *, only_own: bool = False) -> tzinfo | None:
    """The zone after "time zone is" and the like. The user's outranks a server's or a colleague's."""
    other = None
    for intro in islice(words("zone_intro").finditer(doc.folded), _MOST_INTROS):
        named = (each.zone for each in named_zones(doc) if 0 <= each.start - intro.end() <= _INTRO_REACH)
        zone = next((each for each in named if isinstance(each, tzinfo)), None) or zone_at(doc, intro.end())
        if zone and words("of_the_user").search(doc.folded, max(0, intro.start() - _INTRO_REACH), intro.end()):
            return zone
        other = other or zone
    return None if only_own else other


def _of_prompt(doc: Doc) -> tzinfo | None:
    if zone := _introduced(doc):
        return zone
    zones = {each.zone for each in named_zones(doc) if isinstance(each.zone, ZoneInfo)}
    return zones.pop() if len(zones) == 1 else None
