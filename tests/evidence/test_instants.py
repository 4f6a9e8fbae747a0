"""Timestamps: zones, spans from now, ends, windows and weekdays."""

from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from evidence_stories import VISIT, agent, assert_clears, assert_held, check, field, result, system, tool
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate, InputError

NOW = "2027-03-09T09:00:00-05:00"  # a Tuesday; New York's clocks change on the 14th, Berlin's on the 28th
NEW_YORK = system("You are Dana's assistant. The user's time zone is America/New_York.")
START, END = field("string", "Start time", format="date-time"), field("string", "End time", format="date-time")
REMIND = tool("create_reminder", "Create a reminder", {"at": field("string", "When to remind", format="date-time")})
EVENT = tool(
    "create_event", "Create an event", {"start": START, "end": END}, {"timezone": field("string", "IANA zone")}
)
MOVE = tool("update_event", "Move an event", {"event_id": field("string", "Event id"), "start": START, "end": END})
POST = tool("schedule_post", "Schedule a post", {"post_at": field("integer", "Unix time at which to post")})
LIST = tool("list_events", "List events", {"time_min": START, "time_max": END}) | {
    "annotations": {"readOnlyHint": True}
}
REVIEW = result(
    "list_events",
    [{"id": "ev_71", "title": "Review", "start": "2027-03-10T19:00:00Z", "end": "2027-03-10T19:45:00Z"}],
)


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("tomorrow at 5pm", "03-10T22:00:00Z", "03-10T17:00:00Z"),
        ("tomorrow at 9pm", "03-11T02:00:00Z", "03-10T02:00:00Z"),
        ("on March 16 at 5pm", "03-16T17:00:00-04:00", "03-16T17:00:00-05:00"),
        ("on March 16 at 4pm Berlin time", "03-16T11:00:00-04:00", "03-16T10:00:00-04:00"),
        ("tomorrow at 4pm berlin time", "03-10T16:00:00+01:00", "03-10T16:00:00-05:00"),
        ("tomorrow at 10 PT", "03-10T13:00:00-05:00", "03-10T10:00:00-05:00"),
        ("tomorrow at 9am Pacific", "03-10T17:00:00Z", "03-10T14:00:00Z"),
        ("tomorrow at 14:00 UTC+8", "03-10T06:00:00Z", "03-10T14:00:00Z"),
        ("on March 12 at 8am (Asia/Tokyo)", "03-11T18:00:00-05:00", "03-12T18:00:00-05:00"),
        ("tomorrow at 3pm my time, as Ann is on London time", "03-10T20:00:00Z", "03-10T15:00:00Z"),
        ("tomorrow at 3pm to walk in Central Park", "03-10T20:00:00Z", "03-10T21:00:00Z"),
        ("tomorrow at 6pm India time", "03-10T07:30:00", "03-10T18:00:00"),
        ("北京时间3月12日上午九点", "03-12T01:00:00Z", "03-12T09:00:00-05:00"),
        ("明天下午三点，伦敦时间", "03-10T15:00:00Z", "03-10T15:00:00-05:00"),
        ("tomorrow at half past three", "03-10T15:30:00-05:00", "03-10T15:00:00-05:00"),
        ("tomorrow at half three", "03-10T15:30:00-05:00", "03-10T15:00:00-05:00"),
        ("tomorrow at quarter to five", "03-10T16:45:00-05:00", "03-10T17:15:00-05:00"),
        ("at 5pm", "03-09T17:00:00-05:00", "03-10T17:00:00-05:00"),
        ("tomorrow at 3", "03-10T15:00:00-05:00", "03-10T03:00:00-05:00"),
        ("in two hours", "03-09T16:00:00Z", "03-09T11:00:00Z"),
        ("in an hour and a quarter", "03-09T10:15:00-05:00", "03-09T10:00:00-05:00"),
        ("in three quarters of an hour", "03-09T09:45:00-05:00", "03-09T09:15:00-05:00"),
        ("20 minutes from now", "03-09T09:20:00-05:00", "03-09T09:00:00-05:00"),
        ("in 20 hours", "03-10T05:00:00-05:00", "03-09T05:00:00-05:00"),
        ("in 10 minutes. Sorry, in 40 minutes", "03-09T09:40:00-05:00", "03-09T09:10:00-05:00"),
        ("一刻钟后", "03-09T09:15:00-05:00", "03-09T09:30:00-05:00"),
        ("一个半小时以后", "03-09T10:30:00-05:00", "03-09T10:00:00-05:00"),
    ],
)
def test_a_reminder_is_at_the_instant_that_was_meant(words, right, wrong):
    turns = [NEW_YORK, f"Remind me {words}" if words.isascii() else f"{words}提醒我"]
    assert_clears(check(turns, REMIND, now=NOW, at=f"2027-{right}"))
    assert_held(check(turns, REMIND, now=NOW, at=f"2027-{wrong}"), "at")


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("2 to 4", ("14:00", "16:00"), ("02:00", "04:00")),
        ("from 8 to 9", ("20:00", "21:00"), ("08:00", "21:00")),
        ("11-1", ("11:00", "13:00"), ("11:00", "12:00")),
        ("between 9 and 10", ("09:00", "10:00"), ("10:00", "09:00")),
        ("at 2pm for 90 minutes", ("14:00", "15:30"), ("14:00", "15:00")),
        ("at 2pm", ("14:00", "15:00"), ("14:00", "18:00")),
        ("from 2pm to 3:30pm", ("14:00", "15:30"), ("14:00", "15:00")),
        ("from 4 to 5pm CET", ("10:00", "11:00"), ("16:00", "17:00")),
    ],
)
def test_an_event_has_the_start_and_the_end_that_were_meant(words, right, wrong):
    def book(clocks):
        start, end = (f"2027-03-10T{clock}:00-05:00" for clock in clocks)
        return check(f"Create an event tomorrow {words}", EVENT, now=NOW, start=start, end=end)

    assert_clears(book(right))
    assert not book(wrong).cleared


def test_an_end_past_midnight_is_on_the_next_day():
    call = {"now": NOW, "start": "2027-03-12T22:00:00-05:00", "end": "2027-03-13T01:00:00-05:00"}
    assert_clears(check("Create an event on Friday from 10pm to 1am", EVENT, **call))
    assert_held(check("Create an event from Friday 10pm to Sunday 1am", EVENT, **call), "end")


def test_the_system_prompts_length_outranks_the_usual_ones():
    turns = [system("Meetings last 25 minutes by default."), "Create an event tomorrow at 2pm"]
    call = {"now": NOW, "start": "2027-03-10T14:00:00-05:00"}
    assert_clears(check(turns, EVENT, **call, end="2027-03-10T14:25:00-05:00"), end="system")
    assert_held(check(turns, EVENT, **call, end="2027-03-10T15:00:00-05:00"), "end")


@pytest.mark.parametrize(
    ("words", "hour", "zone", "clears"),
    [
        ("3pm", 15, "America/New_York", True),
        ("3pm", 20, "Europe/London", True),
        ("3pm", 15, "Europe/London", False),
        ("3pm Paris time", 15, "Europe/Paris", True),
        ("3pm Paris time", 15, "America/New_York", False),
        ("3pm Paris time", 15, None, False),
    ],
)
def test_a_naive_time_is_in_the_zone_beside_it(words, hour, zone, clears):
    call = {"start": f"2027-03-10T{hour}:00:00", "end": f"2027-03-10T{hour}:30:00"} | (
        {"timezone": zone} if zone else {}
    )
    verdict = check([NEW_YORK, f"Create an event tomorrow at {words}"], EVENT, now=NOW, **call)
    assert verdict.cleared == clears
    assert clears or ("timezone" if zone else "start") in verdict.unresolved


@pytest.mark.parametrize("words", ["Push the review back an hour", "Move the review to 3pm"])
def test_a_moved_event_keeps_its_length(words):
    def move(end):
        call = {"event_id": "ev_71", "start": "2027-03-10T15:00:00-05:00", "end": f"2027-03-10T{end}:00-05:00"}
        return check([NEW_YORK, "What is on tomorrow?", REVIEW, words], MOVE, now=NOW, **call)

    assert_clears(move("15:45"))
    assert_held(move("16:00"), "end")
    assert_held(move("14:45"), "end")


@pytest.mark.parametrize("scale", [1, 1000])
def test_unix_time_is_an_instant(scale):
    right = int(datetime(2027, 3, 10, 14, tzinfo=UTC).timestamp())
    words = "Schedule the post for tomorrow at 9am"
    assert_clears(check(words, POST, now=NOW, post_at=right * scale))
    assert_held(check(words, POST, now=NOW, post_at=(right - 5 * 3600) * scale), "post_at")


def test_an_offset_alone_allows_for_a_change_of_the_clocks():
    words = "Remind me on March 16 at 5pm"
    assert_clears(check(words, REMIND, now=NOW, at="2027-03-16T17:00:00-04:00"))
    assert_held(check(words, REMIND, now=NOW, at="2027-03-16T17:00:00+01:00"), "at")


def test_the_system_prompt_may_give_the_time_and_the_zone():
    turns = [system("Current time: 2027-03-09T14:00:00+01:00"), "Remind me in 45 minutes"]
    assert_clears(check(turns, REMIND, now=None, at="2027-03-09T13:45:00Z"))
    assert_held(check(turns, REMIND, now=None, at="2027-03-09T14:45:00Z"), "at")


def test_a_window_around_the_week_asked_about_is_the_agents_own_work():
    def look(first, last):
        window = {"time_min": f"2027-03-{first}T00:00:00-05:00", "time_max": f"2027-03-{last}T00:00:00-05:00"}
        return check("How busy am I next week?", LIST, now=NOW, **window)

    assert_clears(look(15, 22))
    assert_clears(look(15, 20))
    day = {"time_min": "2027-03-12T00:00:00-05:00", "time_max": "2027-03-13T00:00:00-05:00"}
    assert_clears(check("Am I free on Friday at 3pm?", LIST, now=NOW, **day))
    assert not check("Am I free on Monday at 3pm?", LIST, now=NOW, **day).cleared


def test_a_yes_to_a_weekday_that_does_not_fit_its_date_settles_nothing():
    assert_held(check(["Book a visit", agent("Thursday, March 19?"), "Yes"], VISIT, date="2027-03-19"), "date")
    assert_held(check("Book a visit on Thursday, March 19", VISIT, date="2027-03-19"), "date", "ambiguous")
    assert_clears(check(["Book a visit", agent("Friday, March 19?"), "Yes"], VISIT, date="2027-03-19"))


def test_a_day_that_dates_a_past_event_is_no_omitted_option():
    close = tool("close_deal", "Close a deal", {"name": field("string", "Deal")}, {"date": field("string", "Date")})
    assert_clears(check("Close the Acme deal, they signed this morning.", close, name="Acme"))
    assert_held(check("Close the Acme deal on Friday.", close, name="Acme"), "date")


def test_a_stored_verdict_keeps_its_moment_and_zone(tmp_path):
    schema = REMIND["inputSchema"]
    remind = tool("create_reminder", "Create a reminder", schema["properties"] | {"to": field("string", "Recipient")})
    now = datetime(2027, 3, 9, 9, tzinfo=ZoneInfo("America/New_York"))
    messages = [{"role": "user", "content": "Create a reminder in two hours"}]
    held = Gate(store=tmp_path / "s.db").check(messages, remind, {"at": "2027-03-09T16:00:00Z"}, now=now, thread="t")
    assert held.unresolved == ["to"]
    assert_clears(Gate(store=tmp_path / "s.db").answer(held.id, {"to": "Mia"}))


def test_an_unknown_zone_in_now_is_named():
    with pytest.raises(InputError, match="Mars/Olympus"):
        check("Remind me at 5pm", REMIND, now="2027-03-09T09:00[Mars/Olympus]", at="2027-03-09T17:00:00")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(-48, 56), st.integers(0, 23))
def test_the_same_instant_in_any_offset_is_the_same(quarters, hour):
    meant = datetime(2027, 3, 20, hour, 10, tzinfo=ZoneInfo("Europe/Berlin"))
    turns = [NEW_YORK, f"Remind me on March 20 at {(hour - 1) % 12 + 1}:10 {meant:%p} Berlin time"]
    written = meant.astimezone(timezone(timedelta(minutes=15 * quarters)))
    assert_clears(check(turns, REMIND, now=NOW, at=written.isoformat()))
    assert_held(check(turns, REMIND, now=NOW, at=(written + timedelta(hours=1)).isoformat()), "at")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.datetimes(),
    st.sampled_from(["", "Z", "+23:59", "-19:00", " utc+19"]),
    st.text("5pm ET/+-:utc时间 in", max_size=30),
)
def test_no_timestamp_raises(moment, offset, words):
    stamp = moment.isoformat() + offset
    turns = [NEW_YORK, REVIEW, f"Move it {words}"]
    assert not check(turns, MOVE, now=NOW, event_id="ev_0", start=stamp, end=stamp).cleared
