"""Whether a schedule fires when the user said, and whether the call leaves one out."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.derivation import identified_records
from askgate.evidence.features import Support
from askgate.evidence.firing import WEEKDAYS, Firing, days_of, read_firing
from askgate.evidence.instants import closest, implied_zone, is_zone
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.moments import YEARS
from askgate.evidence.recognizers.schedules import takes_schedule
from askgate.evidence.tracking.requests import current_request
from askgate.text.doc import Doc, Mention
from askgate.text.quantities import Quantity
from askgate.text.recurrence import Recurrence, is_a_name, read_recurrence, recurrences_in

_DAY, _HOUR = 86_400, 3600
_PER_YEAR = {"day": 365, "week": 52, "month": 12, "year": 1}
_SAMPLE_YEARS = 700 / 365
_RECENT_MESSAGES = 6
_STEPS_PER_RULE = 300


def weigh_schedule(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof | None:
    sources = argument.field.hints.sources
    if sources is not None and "user" not in sources:
        return None
    analysis.budget.spend(_STEPS_PER_RULE)
    start = _start(analysis)
    firing = read_firing(argument.text, start.value if start else None)
    wanted = _wanted(analysis, argument)
    if argument.said and not any(each.doc.index > argument.said[-1].doc.index for each in wanted):
        return None
    if firing is None or not wanted:
        return None
    for each in wanted:
        quote = each.doc.text[slice(*each.doc.clause(*each.cue or each.span))].strip()
        if _Comparison(analysis, argument, firing, each, start).holds():
            return Support({"derived": 1}, "user", quote, at=each.doc.index)
    if not (wanted[-1].cue or identified_records(analysis)):
        return None
    support = Support({})
    support.against("overruled", 1, None, quote)
    return support


def omitted_schedule(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """The user wants it repeated, and nothing in the call says so."""
    field = argument.field
    if field.required or not analysis.tool.changes_things or not takes_schedule(field.name, field.description):
        return None
    given = [each for each in analysis.arguments if each.raw is not None and each.type != "blank"]
    if any(each.type == "schedule" or takes_schedule(str(each.column[0]), "") for each in given if each.column):
        return None
    for each in _wanted(analysis, argument):
        doc, cue = each.doc, each.cue
        # "Weekly" may be part of a title, which the call then has.
        if (
            cue
            and not is_a_name(doc, cue[0])
            and not any(_is_titled(other, doc.folded[slice(*cue)]) for other in given)
        ):
            support = Support({"left_out": 1})
            support.against("omitted", 1, None, Mention(doc, *cue).quote)
            return support
    return None


def _is_titled(argument: Argument, cue: str) -> bool:
    return cue in argument.text and (bool(argument.said) or argument.type == "label") and " " not in cue


def first_firing(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """A series starts on the first day on which it is due, from today or from the start that was given."""
    schedule = next((each for each in analysis.families["text"] if each.type == "schedule"), None)
    if argument.spec.role == "to" and argument.clock is None:
        return None
    for each in _wanted(analysis, schedule) if schedule else ():
        first = each.start or each.doc.today
        is_open = each.start or not analysis.affirmed_rivals(argument, each.doc) or each.weekdays
        if not is_open or each.unit not in ("day", "week", "month") or first.year not in YEARS:
            continue
        ahead = (first + timedelta(days=days) for days in range(62))
        due = [day for day in ahead if _is_due(each, day)]
        if argument.value in due[: 1 + (not each.start and due[:1] == [first])]:
            return Support({"derived": 1}, "user", each.doc.quote, at=each.doc.index)
    return None


def _is_due(wanted: Recurrence, day: date) -> bool:
    is_last = (day + timedelta(days=7 if wanted.ranks else 1)).month != day.month
    places = {(day.day + 6) // 7 if wanted.ranks else day.day, -is_last}
    by_month = wanted.ranks or wanted.month_days
    return day.weekday() in _weekdays(wanted) and not (by_month and by_month.isdisjoint(places))


def _weekdays(wanted: Recurrence) -> frozenset[int]:
    return (wanted.weekdays or frozenset(range(7))) - wanted.excepted


def _start(analysis: CallAnalysis) -> Argument | None:
    days = (each for each in analysis.families["date"] if each.raw is not None and each.spec.role != "to")
    return next((each for each in days if each.value.year in YEARS), None)


def _wanted(analysis: CallAnalysis, argument: Argument) -> list[Recurrence]:
    """What the request asks for, with later changes worked in. An offer of the agent's counts after a yes."""
    wanted: list[Recurrence] = []
    for doc in current_request(analysis)[-_RECENT_MESSAGES:]:
        analysis.budget.spend(10, doc.text)
        prompt = analysis.conversation.prompt_for(doc)
        if prompt and doc.act == "agrees" and len(offers := recurrences_in(prompt)) == 1:
            wanted = [_amended(wanted[-1], offers[0]) if wanted else offers[0]]
        stated = [each for each in recurrences_in(doc) if each.cue]
        kept = [each for each in stated if assertion_of(argument, Mention(doc, *each.cue or each.span)) != "negated"]
        if stated and not kept:
            wanted = []
        elif len(kept) > 1 and not doc.corrects(kept[0].span[1] - 1):
            wanted = kept
        else:
            is_change = doc.corrects() or "change" in doc.tags or "shift" in doc.tags or not wanted
            for change in kept or [read_recurrence(doc, 0, len(doc.folded))]:
                if wanted:
                    wanted = [_amended(wanted[-1], change, overrides=is_change or bool(kept) or prompt is not None)]
                elif change.cue or change.clocks or change.weekdays:
                    wanted = [change]
    return wanted


def _amended(earlier: Recurrence, later: Recurrence, *, overrides: bool = True) -> Recurrence:
    names = ("weekdays", "excepted", "ranks", "month_days", "months", "clocks", "hours", "count", "until", "days_long")
    changes = {name: getattr(later, name) for name in (*names, "start") if getattr(later, name)}
    if not overrides:
        changes = {name: value for name, value in changes.items() if not getattr(earlier, name)}
    if later.unit and later.unit != earlier.unit:
        return replace(later, clocks=later.clocks or earlier.clocks)
    if later.unit:
        changes |= {"interval": later.interval, "doc": later.doc, "span": later.span, "cue": later.cue}
    return replace(earlier, **changes)


class _Comparison:
    """One schedule against one recurrence. What the user left unsaid stays as it is in the record being changed."""

    def __init__(
        self, analysis: CallAnalysis, argument: Argument, firing: Firing, wanted: Recurrence, start: Argument | None
    ) -> None:
        self.analysis, self.argument, self.firing, self.wanted, self.start = analysis, argument, firing, wanted, start
        cells = (cell for record in identified_records(analysis) for cell in record.all_cells())
        self.before = next(filter(None, (read_firing(cell.value) for cell in cells if type(cell.value) is str)), None)

    def holds(self) -> bool:
        if self.wanted.unit == "second":
            return self._has_days(0) and self._has_steps() and self._has_end()
        return any(map(self._has_days, self._day_shifts())) and self._has_end()

    def _has_days(self, shift: int) -> bool:
        firing, wanted, before = self.firing, self.wanted, self.before
        if wanted.unit is None and before and not (wanted.weekdays or wanted.month_days):
            return (firing.days, firing.interval) == (before.days, before.interval)
        if wanted.unit is None and not (before or self.argument.field.required):
            return False  # "on Friday" recurs only for a tool that can do nothing else
        unit = wanted.unit or ("month" if wanted.ranks or wanted.month_days else "week" if wanted.weekdays else "day")
        unit, interval = ("day", 1) if unit == "second" else (unit, wanted.interval)
        skips = 1 if firing.unit == "second" else firing.interval
        if skips != interval or (interval > 1 and firing.unit != unit):
            return (unit, interval, firing.unit, skips) in (("day", 7, "week", 1), ("day", 14, "week", 2))
        if unit != "day" and not (wanted.weekdays or wanted.month_days):  # any one day of the period will do
            if firing.days is None:
                return firing.unit == unit
            return abs(len(firing.days) - _PER_YEAR[unit] * _SAMPLE_YEARS) <= (1 if unit != "month" else 2)
        if firing.days is None:
            return False
        inside = range(1, 699)
        return {day for day in firing.days if day in inside} == {
            day + shift for day in days_of(_rule(wanted)) if day + shift in inside
        }

    def _day_shifts(self) -> Iterator[int]:
        """If the times of day fit, the days by which the schedule's zone is ahead at those times."""
        seconds, wanted = self.firing.seconds, self.wanted
        if seconds is None:
            has_clock = any(each.raw is not None for each in self.analysis.families["time"])
            yield from [0] if has_clock or not wanted.clocks else []
        elif wanted.clocks:
            readings = [self._readings(*each) for each in self._clocks()]
            due = set(seconds)
            fired = [[each for each in reading if each % _DAY in due] for reading in readings]
            if all(fired) and len(seconds) <= len(fired) and {e % _DAY for f in fired for e in f} >= due:
                yield from {each // _DAY for each in fired[0]}
        elif self.before and seconds == self.before.seconds and not wanted.hours:
            yield 0
        elif len(seconds) == 1:
            hour = seconds[0] // _HOUR
            yield from (
                [0] if (not {hour, hour + 24}.isdisjoint(wanted.hours) if wanted.hours else not seconds[0]) else []
            )

    def _clocks(self) -> list[tuple[Doc, Quantity]]:
        """Those that still hold: not the old time of "from 6 to 7", an event's end, or one that was taken back."""
        clocks = self.wanted.clocks
        doc = clocks[0][0]
        kept: list[tuple[Doc, Quantity]] = []
        for (_, clock), following in zip(clocks, [*clocks[1:], None], strict=True):
            mention = Mention(doc, clock.start, clock.end, quantity=clock)
            role = self.analysis.surroundings(mention).role
            is_old = following and (doc.corrects(clock.end, following[1].start) or (self.before and role == "from"))
            is_end = kept and role == "to" and self.start is not None
            if not (is_old or is_end or assertion_of(self.argument, mention) == "negated"):
                kept.append((doc, clock))
        return kept or clocks

    def _readings(self, doc: Doc, clock: Quantity) -> list[int]:
        """The seconds after the speaker's midnight at which a time of day falls, on the schedule's clock."""
        analysis, hours = self.analysis, self.wanted.hours
        values = [each for each in clock.values if hours and not {each.hour, each.hour + 24}.isdisjoint(hours)]
        values = values or list(clock.values)
        zones = [each for each in analysis.arguments if is_zone(each) and each.raw is not None]
        own = implied_zone(self.argument, analysis.zoning, closest(self.argument, zones))
        if own is None:
            return [_since_midnight(each) for each in values]
        day = self.start.value if self.start else doc.today
        spoken = analysis.zoning.zones_of(doc, clock, datetime.combine(day, time(12), own))
        moments = (datetime.combine(day, each, zone).astimezone(own) for each in values for zone in spoken)
        return [(each.date() - day).days * _DAY + _since_midnight(each.time()) for each in moments]

    def _has_steps(self) -> bool:
        seconds, wanted, step = self.firing.seconds, self.wanted, self.wanted.interval
        if not seconds or any(later - earlier != step for earlier, later in pairwise(seconds)):
            # Cron starts a step such as 45 minutes afresh each hour, so that it is not what was asked for.
            return False
        if wanted.minute is not None:
            return seconds[0] % _HOUR == wanted.minute * 60 % step and len(seconds) >= _DAY // step
        if len(wanted.clocks) < 2:
            starts = [each % _DAY for clock in wanted.clocks for each in self._readings(*clock)]
            return len(seconds) >= _DAY // step and (not starts or not set(starts).isdisjoint(seconds))
        opens, closes = ([each % _DAY for each in self._readings(*clock)] for clock in wanted.clocks[:2])
        return seconds[0] in opens and any(close - step <= seconds[-1] < close + _HOUR for close in closes)

    def _has_end(self) -> bool:
        firing, wanted = self.firing, self.wanted
        if not (wanted.count or wanted.until or wanted.days_long):
            kept = (self.before.count, self.before.until) if self.before else (None, None)
            return (firing.count, firing.until) == kept
        if not (firing.count or firing.until):  # another argument may end the series
            ends = (each for each in self.analysis.arguments if each.raw is not None)
            return any(
                each.value in (wanted.count, *wanted.until) for each in ends if each.family in ("date", "number")
            )
        first = self.start.value if self.start else wanted.doc.today
        if firing.until and wanted.until:
            return any(0 <= (firing.until - day).days <= 1 for day in wanted.until)  # it may be written in UTC
        if firing.count and wanted.count:
            return firing.count == wanted.count
        # The rest compare a count with a stretch of time, to within one firing.
        gap = firing.interval * _SAMPLE_YEARS * 365 / max(len(firing.days or ()), 1)
        gap = gap if firing.days else firing.interval * 365 / _PER_YEAR.get(firing.unit or "", 365)
        asked = wanted.days_long or ((wanted.until[0] - first).days + 1 if wanted.until else (wanted.count or 0) * gap)
        if firing.until:
            return -gap - 1 <= (firing.until - first).days - asked <= 1
        return abs((firing.count or 0) - asked / gap) < (0.5 if wanted.days_long else 1)


def _since_midnight(clock: time) -> int:
    return clock.hour * _HOUR + clock.minute * 60 + clock.second


def _rule(wanted: Recurrence) -> str:
    """The days of a recurrence as an RRULE."""
    weekdays = [WEEKDAYS[day] for day in sorted(_weekdays(wanted))] or ["MO"]
    parts: dict[str, list[object]] = {"BYMONTH": [*wanted.months], "BYDAY": [*weekdays]}
    if wanted.ranks and len(weekdays) >= 5:  # "the last working day"
        parts["BYSETPOS"] = [*wanted.ranks]
    elif wanted.ranks:
        parts["BYDAY"] = [f"{rank:+}{day}" for rank in wanted.ranks for day in weekdays]
    else:
        parts["BYMONTHDAY"] = [*wanted.month_days]
    return ";".join(["FREQ=MONTHLY", *(f"{name}={','.join(map(str, each))}" for name, each in parts.items() if each)])
