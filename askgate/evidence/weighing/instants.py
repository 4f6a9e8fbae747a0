"""Dates and times that nobody spelled out: a span from now, an event's end, a read's window. Also a weekday's veto."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.assignment import stated_values
from askgate.evidence.derivation import identified_records
from askgate.evidence.features import Support, add_revision
from askgate.evidence.instants import clock_of
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.moments import WHOLE_DAY, YEARS, moment_in
from askgate.evidence.records import terms_of_key
from askgate.evidence.scorer import FEATURES
from askgate.evidence.tracking.requests import current_request
from askgate.evidence.weighing.schedules import first_firing
from askgate.text.clocks import clocks_in
from askgate.text.doc import Doc, Mention
from askgate.text.quantities import Quantity, convert
from askgate.text.quantities.grammar import LOOK_BACK, shared_pattern
from askgate.text.terms import group
from askgate.text.zones import words

Weigh = Callable[[Argument], Support | Proof]

_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)
_USUAL_LENGTHS = (timedelta(minutes=30), _HOUR)
_LAG = timedelta(minutes=5)  # between the user's words, the agent's look at the clock and the check
_SMALL_HOURS = range(1, 5)
_LONGEST_SPAN = 5_000_000  # minutes
_RECENT_MESSAGES = 4
_MOST_ARGUMENTS = 200


def weigh_moment(analysis: CallAnalysis, argument: Argument, weigh: Weigh) -> Support | Proof | None:
    if argument.field.hints.sources is not None or len(analysis.arguments) > _MOST_ARGUMENTS:
        return None
    if argument.type == "date" and analysis.tool.changes_things and (clash := _weekday_clash(analysis, argument)):
        return clash
    if argument.type == "date" and argument.value.year not in YEARS:
        return None
    if not analysis.tool.changes_things and _frames_the_question(analysis, argument):
        return Support({"own_work": 1})
    if argument.type == "date" and (due := first_firing(analysis, argument)):
        parts = analysis.parts.get(argument, ())
        return (_as_end(analysis, argument, weigh) or next(map(weigh, parts))) if parts else due
    if clock_of(argument) is None:
        return None
    found = _from_now(analysis, argument) or _as_end(analysis, argument, weigh)
    for part in () if found else analysis.parts.get(argument, ()):
        if part.said and _is_in_the_small_hours(part):
            support = Support({"said": 1}, "user", part.said[-1].quote)
            support.against("one_of_several", 1, None, part.said[-1].quote)
            return support
        if part.said and _is_next_such_time(analysis, argument):
            return weigh(part)
    return found


def _is_in_the_small_hours(part: Argument) -> bool:
    """ "At 3" is hardly three in the morning."""
    is_open = all(each.quantity and each.quantity.values[0] != part.value for each in part.said)
    return is_open and part.value.hour in _SMALL_HOURS and part.tool.changes_things


def _is_next_such_time(analysis: CallAnalysis, argument: Argument) -> bool:
    """Where no day has come up, "at 5pm" is the next time that the clock shows it."""
    conversation, now = analysis.conversation, analysis.zoning.now
    if now is None or not conversation.dated or argument.said or identified_records(analysis, exact=True):
        return False
    if any(each.kind in ("date", "period") for doc in conversation.user for each in doc.quantities):
        return False
    value = _moment(argument, now.date())
    ahead = (
        _between(now, value) if value.tzinfo and now.tzinfo else value.replace(tzinfo=None) - now.replace(tzinfo=None)
    )
    is_open = any(each.quantity and len(each.quantity.values) > 1 for each in analysis.parts[argument][0].said)
    return timedelta() < ahead < (_DAY / 2 if is_open else _DAY)


def _weekday_clash(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """In "Thursday, March 19", where the 19th is a Friday, a yes does not tell which day is meant."""
    for doc in reversed(analysis.conversation.docs):
        mentions = analysis.mentions(argument, doc) if doc.role in ("user", "assistant") and doc.text else []
        for mention in mentions[-1:]:
            pair = _misfit(doc, mention)
            if pair and (doc.role == "user" or mention.quantity is pair[1]):
                weekday, day = pair[0].values[0], pair[1].values[0]
                nearest = day + timedelta(days=(weekday.weekday() - day.weekday() + 3) % 7 - 3)
                support = Support({"said": 1}, "user", mention.quote, mention, doc.index)
                support.against("one_of_several", 2, None, mention.quote)
                support.options = (argument.written(day), argument.written(nearest))
                return support
            if doc.role == "user":
                return None
    return None


def _misfit(doc: Doc, mention: Mention) -> tuple[Quantity, Quantity] | None:
    """A weekday and the date beside it. Had they agreed, they would be one quantity."""
    own = mention.quantity
    for other in doc.quantities_in(mention.start - 7, mention.end + 7) if own and own.kind == "date" else ():
        assert own
        weekday, day = (own, other) if own.relative else (other, own)
        if other.kind != "date" or day.relative or not weekday.relative or day.values[0].year not in YEARS:
            continue
        gap = min(own.end, other.end), max(own.start, other.start)
        is_sure = (doc.dated or not day.yearless) and not day.number
        is_weekday = shared_pattern("weekday").search(doc.folded, weekday.start, weekday.end)
        if is_sure and is_weekday and shared_pattern("apposition").fullmatch(doc.folded, *gap):
            return weekday, day
    return None


def _frames_the_question(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the value is one end of a range around the day or period that the user last spoke of."""
    spec = argument.spec
    is_lower = spec.bound == "lower" or (spec.bound is None and spec.role == "from")
    is_window = spec.is_window or argument.clock is not None
    if argument.type != "date" or not is_window or not (spec.bound or spec.role):
        return False
    for doc in reversed(analysis.conversation.user[-_RECENT_MESSAGES:]):
        asked = [each for each in _affirmed(argument, doc) if each.kind in ("date", "period")]
        if not asked:
            continue
        if doc.corrects(asked[0].end):
            asked = asked[-1:]
        if clocks_in(doc) and argument.clock not in (None, *WHOLE_DAY):
            return False
        edge = asked[0] if is_lower else asked[-1]
        for first, last in edge.values if edge.kind == "period" else zip(edge.values, edge.values, strict=True):
            is_week = (last - first).days == 6  # it may start on Sunday, or end on Friday
            if is_lower and -is_week <= (argument.value - first).days <= 0:
                return True
            is_exclusive = argument.clock in (None, time())
            reaches_in = argument.value > first or argument.clock != time()
            if not is_lower and reaches_in and -2 * is_week <= (argument.value - last).days <= is_exclusive:
                return True
        return False
    return False


def _from_now(analysis: CallAnalysis, argument: Argument) -> Support | None:
    for doc in reversed(current_request(analysis)[-_RECENT_MESSAGES:]):
        steps = list(_steps_from_now(argument, doc))
        if not steps:
            continue
        now = analysis.zoning.now
        if now is None or not (analysis.conversation.dated or argument.instant):
            return None
        value = _moment(argument, now.date())
        if argument.instant and now.tzinfo:
            elapsed = timedelta(seconds=value.timestamp() - now.timestamp())
        else:
            elapsed = value.replace(tzinfo=None) - now.replace(tzinfo=None)
        for step, mention in steps:
            miss = elapsed - step if argument.type == "date" else (elapsed - step + _DAY / 2) % _DAY - _DAY / 2
            is_replaced = doc.corrects(mention.end) and mention.start < max(each.start for _, each in steps)
            if abs(miss) <= (min(_LAG, max(abs(step) / 10, _LAG / 5)) if step else _LAG) and not is_replaced:
                return _derived(analysis, argument, mention)
        return None
    return None


def _steps_from_now(argument: Argument, doc: Doc) -> Iterator[tuple[timedelta, Mention]]:
    text, has_clock = doc.folded, bool(clocks_in(doc))
    lasting = [each for _, each in _spans(argument, doc) if _beside("lasting", each)]
    steps = [
        (-_HOUR if match["back"] else _HOUR, Mention(doc, *match.span())) for match in words("next_hour").finditer(text)
    ]
    for length, mention in _spans(argument, doc):
        if _beside("ahead", mention) and not (has_clock and words("ahead_after").match(text, mention.end)):
            steps.append((length, mention))
        elif _beside("ago", mention):
            steps.append((-length, mention))
        elif argument.spec.role == "to" and not has_clock and not argument.tool.creates and "shift" not in doc.tags:
            steps.append((length, mention))  # "mute it for two hours"
    for each in doc.quantities if not has_clock else ():
        is_counted = each.number and each.number.unit and each.relative  # "in three days"
        if each.kind == "date" and (is_counted or words("this_time").search(text)):
            steps.append((each.values[0] - doc.today, Mention(doc, each.start, each.end)))
    yield from steps
    if has_clock or any(each.kind == "date" and each.values[0] != doc.today for each in doc.quantities):
        return
    if argument.spec.role == "from" and not any(_beside("ahead", mention) for _, mention in steps):
        yield from ((timedelta(), mention) for mention in lasting)
    for step, mention in steps:  # "the next hour" starts now, and "the last hour" ends now
        opens = argument.spec.role == "from" or argument.spec.bound == "lower"
        is_stretch = words("stretch").search(text, max(0, mention.start - LOOK_BACK // 4), mention.end)
        if is_stretch and (argument.spec.role or argument.spec.bound) and opens == (step > timedelta()):
            yield timedelta(), mention
    if not any(_beside("ahead", mention) for _, mention in steps) and argument.spec.role != "to":
        yield from ((timedelta(), Mention(doc, *match.span())) for match in words("at_once").finditer(text))


def _as_end(analysis: CallAnalysis, argument: Argument, weigh: Weigh) -> Support | Proof | None:
    """An end that follows from its start shares any doubt of that."""
    starts = (each for each in analysis.peers(argument) if each.spec.role == "from" and each.raw is not None)
    start = next((each for each in starts if clock_of(each) is not None), None) if argument.spec.role == "to" else None
    if start is None or bool(start.instant) != bool(argument.instant):
        return None
    support = _of_length(analysis, argument, start, weigh)
    if support is None:
        return None
    whole = weigh_moment(analysis, start, weigh)
    for found in [whole] if whole else map(weigh, (start, *analysis.parts.get(start, ()))):
        if isinstance(found, Proof) or not found.features:
            return Proof("ungrounded")
        for name, strength in found.features.items():
            if FEATURES[name].weight < 0:
                support.against(name, strength, None, found.rivals.get(name, (None, None))[1])
    return support


def _of_length(analysis: CallAnalysis, argument: Argument, start: Argument, weigh: Weigh) -> Support | None:
    """The length must be the user's, else the moved record's, the system prompt's or a usual one."""
    today = analysis.conversation.today
    length = _between(_moment(start, today), _moment(argument, today))
    length = length % _DAY if argument.type == "time" else length
    part, request = analysis.parts.get(argument, [argument])[0], current_request(analysis)[-_RECENT_MESSAGES:]
    for doc in reversed(request):
        lengths = [each for each in _spans(argument, doc) if not _beside("not_a_length", each[1])]
        if mention := next((each for span, each in reversed(lengths) if span == length), None):
            is_replaced = doc.corrects(mention.end) and mention is not lengths[-1][1]
            return None if is_replaced else _derived(analysis, argument, mention)
        if said := analysis.mentions(part, doc):
            is_open = said[-1].quantity is not None and len(said[-1].quantity.values) > 1
            # "8 to 9" is an hour, in either half of the day.
            if is_open and _DAY / 2 < length < _DAY:
                return _against(said[-1].quote)
            # "10pm to 1am" ends on the next day.
            has_own_day = argument.said or part is argument or stated_values(analysis, argument, sure=False)
            found = weigh(part) if timedelta() < length < _DAY and not has_own_day else None
            return found if isinstance(found, Support) else None
        if lengths:
            return None
    if stated_values(analysis, part, sure=False) or not analysis.tool.changes_things:
        return None
    if kept := _recorded(analysis, start):
        (old_start, old_end), is_resized = kept, any(words("resizes").search(doc.folded) for doc in request)
        if is_resized or _moment(start, old_start.date()) == old_start:
            return None
        if length == _between(old_start, old_end):
            return Support({"derived": 1}, "tool", old_end.isoformat())
        return _against(None)
    for doc in reversed(analysis.conversation.system):
        for span, mention in _spans(argument, doc):
            sentence = doc.sentence(mention.start, mention.end)
            if words("usual_length").search(doc.folded, *sentence) and not _beside("not_a_length", mention):
                return Support({"from_host": 1}, "system", mention.quote) if span == length else None
    is_event = analysis.tool.creates and not any(
        analysis.mentions(part, doc) for doc in analysis.conversation.assistant
    )
    return Support({"own_work": 1}) if is_event and length in _USUAL_LENGTHS else None


def _recorded(analysis: CallAnalysis, start: Argument) -> tuple[datetime, datetime] | None:
    """The start and the end of the record that the call changes, in the start's zone."""
    for record in reversed(identified_records(analysis, exact=True)):
        ends: dict[str, datetime] = {}
        for cell in record.all_cells():
            day, clock = moment_in(cell.value, start.zone)
            for role in ("from", "to"):
                if day and clock and terms_of_key(" ".join((*cell.record.path[-1:], *cell.keys))) & group(role):
                    ends.setdefault(role, datetime.combine(day, clock, start.zone))
        if len(ends) == 2:
            return ends["from"], ends["to"]
    return None


def _moment(argument: Argument, day: date) -> datetime:
    if argument.instant:
        return argument.instant.written.astimezone(argument.zone)
    return datetime.combine(argument.value if argument.type == "date" else day, clock_of(argument) or time())


def _between(start: datetime, end: datetime) -> timedelta:
    """Time that passes, which across a change of the clocks is not the difference of their readings."""
    return timedelta(seconds=end.timestamp() - start.timestamp()) if start.tzinfo else end - start


def _affirmed(argument: Argument, doc: Doc) -> Iterator[Quantity]:
    for each in doc.quantities[-24:]:
        if assertion_of(argument, Mention(doc, each.start, each.end, quantity=each)) != "negated":
            yield each


def _spans(argument: Argument, doc: Doc) -> list[tuple[timedelta, Mention]]:
    """The lengths of time in a message, in hours or less."""
    if not any(each.unit in ("second", "minute", "hour") for each in doc.quantities):
        return []
    measured = (each for each in _affirmed(argument, doc) if each.unit in ("second", "minute", "hour"))
    return [
        (timedelta(minutes=float(minutes)), Mention(doc, each.start, each.end, quantity=each))
        for each in measured
        if 0 < (minutes := convert(each.values[0], each.unit or "", "minute") or 0) < _LONGEST_SPAN
    ]


def _beside(name: str, mention: Mention) -> bool:
    text = mention.doc.folded
    before = words(f"{name}_before", r"%s\Z").search(text, max(0, mention.start - LOOK_BACK), mention.start)
    return bool(before or words(f"{name}_after").match(text, mention.end))


def _derived(analysis: CallAnalysis, argument: Argument, mention: Mention) -> Support:
    analysis.memo["derived", argument] = mention
    support = Support({"derived": 1}, "user", mention.quote, mention, mention.doc.index)
    end = len(mention.doc.text)
    for each in dict.fromkeys((argument, *analysis.parts.get(argument, ()))):
        add_revision(analysis, each, support, Mention(mention.doc, end, end))
    support.rivals = {name: (None, quote) for name, (_, quote) in support.rivals.items()}
    return support


def _against(quote: str | None) -> Support:
    support = Support({})
    support.against("overruled", 1, None, quote)
    return support
