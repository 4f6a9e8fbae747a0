"""Cron lines and RRULEs against what the user said."""

import pytest
from evidence_stories import agent, assert_clears, assert_held, check, field, result, system, tool
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.evidence.firing import read_firing

NOW = "2027-03-09T09:00:00-05:00"  # a Tuesday
CRON = field("string", "Cron expression")
JOB = tool("schedule_job", "Schedule a job", {"cron": CRON})
UTC_JOB = tool("schedule_job", "Schedule a job", {"cron": field("string", "Cron expression, in UTC")})
EDIT = tool("update_job", "Change a job", {"job_id": field("string", "Job id"), "cron": CRON})
EVENT = tool(
    "create_event",
    "Create an event",
    {"start": field("string", "Start time", format="date-time")},
    {"recurrence": field("array", "RRULE lines", items={"type": "string"})},
)


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("every day at 2am", "0 2 * * *", "2 0 * * *"),
        ("every day at 2:30pm", "0 30 14 * * ?", "30 2 * * *"),
        ("daily", "@daily", "@weekly"),
        ("every night at 11", "0 23 * * *", "0 11 * * *"),
        ("every morning", "0 8 * * *", "0 20 * * *"),
        ("every weekday at 9am", "0 9 * * MON-FRI", "0 9 * * *"),
        ("Monday to Friday at 6:15 pm", "15 18 * * 1-5", "15 18 * * 1,5"),
        ("on Mondays and Thursdays at noon", "0 12 * * 1,4", "0 12 * * 1-4"),
        ("every Sunday at midnight", "0 0 * * 7", "0 0 * * 6"),
        ("on weekends at 10am", "0 10 * * 0,6", "0 10 * * 5,6"),
        ("every day except Sunday at 7am", "0 7 * * 1-6", "0 7 * * 0"),
        ("at 9am and 5pm every day", "0 9,17 * * *", "0 9-17 * * *"),
        ("every 15 minutes", "*/15 * * * *", "15 * * * *"),
        ("every five minutes", "0-59/5 * * * *", "* */5 * * *"),
        ("every half hour", "0,30 * * * *", "30 * * * *"),
        ("every 6 hours", "0 */6 * * *", "* */6 * * *"),
        ("every 30 seconds", "*/30 * * * * *", "*/30 * * * *"),
        ("hourly at 20 past", "20 * * * *", "0 * * * *"),
        ("every 10 minutes between 9am and 5pm on weekdays", "*/10 9-16 * * 1-5", "*/10 * * * 1-5"),
        ("on the 1st of every month at 8am", "0 8 1 * *", "0 8 * * 1"),
        ("on the 1st and 15th of each month at 6am", "0 6 1,15 * *", "0 6 1-15 * *"),
        ("on the last day of every month at 11pm", "0 23 L * *", "0 23 31 * *"),
        ("the first Monday of every month at 9am", "0 9 * * 1#1", "0 9 1-7 * 1"),
        ("quarterly on the 1st at 4am", "0 4 1 1,4,7,10 *", "0 4 1 */4 *"),
        ("every year on March 3 at 9am", "0 9 3 3 *", "0 9 3 * *"),
        ("every 2 days at 3am", "0 3 */2 * *", "0 3 2 * *"),
        ("every Monday at 9am, sorry, every Tuesday", "0 9 * * 2", "0 9 * * 1"),
        ("with 5 4 * * 2", "5 4 * * 2", "5 4 * * 3"),
        ("每天凌晨两点", "0 2 * * *", "0 14 * * *"),
        ("每个工作日早上九点半", "30 9 * * 1-5", "30 9 * * *"),
        ("每周一三五下午三点", "0 15 * * 1,3,5", "0 15 * * 1-5"),
        ("每周一到周四晚上8点", "0 20 * * 1-4", "0 20 * * 1,4"),
        ("每周日上午十点", "0 10 * * 0", "0 10 * * 1"),
        ("每月15号上午10点", "0 10 15 * *", "15 10 * * *"),
        ("每隔十分钟", "*/10 * * * *", "10 * * * *"),
        ("每两个小时", "0 */2 * * *", "0 2 * * *"),
    ],
)
def test_a_cron_line_fires_when_the_user_said(words, right, wrong):
    said = f"Schedule the backup {words}" if words.isascii() else f"{words}备份数据库"
    assert_clears(check(said, JOB, now=NOW, cron=right), cron="user")
    assert_held(check(said, JOB, now=NOW, cron=wrong), "cron")


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("every Monday and Wednesday", "WEEKLY;BYDAY=MO,WE", "WEEKLY"),
        ("every Wednesday", "WEEKLY", "DAILY"),
        ("on Wednesdays", "WEEKLY;BYDAY=WE", "WEEKLY;BYDAY=WE;COUNT=10"),
        ("every other Wednesday", "WEEKLY;INTERVAL=2;BYDAY=WE", "WEEKLY;BYDAY=WE"),
        ("every weekday", "DAILY;BYDAY=MO,TU,WE,TH,FR", "DAILY"),
        ("every Wednesday for 6 weeks", "WEEKLY;COUNT=6", "WEEKLY;COUNT=7"),
        ("every Wednesday for 6 weeks", "WEEKLY;UNTIL=20270414T235959Z", "WEEKLY"),
        ("every Wednesday and Friday for 4 weeks", "WEEKLY;BYDAY=WE,FR;COUNT=8", "WEEKLY;BYDAY=WE,FR;COUNT=4"),
        ("every Wednesday until June 30", "WEEKLY;UNTIL=20270701T035959Z", "WEEKLY;UNTIL=20270730"),
        ("tomorrow, repeating weekly, 8 times,", "WEEKLY;COUNT=8", "WEEKLY;INTERVAL=8"),
        ("monthly starting March 10", "MONTHLY;BYMONTHDAY=10", "YEARLY"),
        ("on the second Wednesday of every month", "MONTHLY;BYDAY=WE;BYSETPOS=2", "WEEKLY;INTERVAL=2;BYDAY=WE"),
        ("每两周的周三", "WEEKLY;INTERVAL=2;BYDAY=WE", "WEEKLY;BYDAY=WE"),
        ("每月第二个周三", "MONTHLY;BYDAY=2WE", "MONTHLY;BYDAY=3WE"),
    ],
)
def test_an_rrule_fires_when_the_user_said(words, right, wrong):
    said = f"Create a standup {words} at 10am" if words.isascii() else f"{words}上午十点开例会"
    call = {"now": NOW, "start": "2027-03-10T10:00:00-05:00"}
    assert_clears(check(said, EVENT, **call, recurrence=[f"RRULE:FREQ={right}"]))
    assert_held(check(said, EVENT, **call, recurrence=[f"RRULE:FREQ={wrong}"]), "recurrence[0]")
    assert_held(check(said, EVENT, **call), "recurrence")


def test_a_series_starts_on_its_first_due_day():
    said = "Create a standup every Tuesday and Thursday at 7am starting March 22"
    rule = ["RRULE:FREQ=WEEKLY;BYDAY=TU,TH"]
    assert_clears(check(said, EVENT, now=NOW, start="2027-03-23T07:00:00-05:00", recurrence=rule))
    assert_held(check(said, EVENT, now=NOW, start="2027-03-30T07:00:00-05:00", recurrence=rule), "start")


def test_a_thing_called_weekly_need_not_recur():
    said = "Create an event tomorrow at 10am to prepare the weekly report"
    assert_clears(check(said, EVENT, now=NOW, start="2027-03-10T10:00:00-05:00"))


def test_a_recurrence_that_nobody_asked_for_is_held():
    call = {"start": "2027-03-10T10:00:00-05:00", "recurrence": ["RRULE:FREQ=WEEKLY"]}
    assert_held(check("Create an event on Wednesday at 10am", EVENT, now=NOW, **call), "recurrence[0]")


def test_a_schedule_in_another_zone_is_converted_with_its_weekday():
    turns = [system("Time zone: America/New_York"), "Schedule it every Monday at 10pm"]
    assert_clears(check(turns, UTC_JOB, now=NOW, cron="0 3 * * 2"))
    assert_held(check(turns, UTC_JOB, now=NOW, cron="0 3 * * 1"), "cron")
    assert_held(check(turns, UTC_JOB, now=NOW, cron="0 22 * * 1"), "cron")


def test_a_later_change_keeps_the_rest_of_the_schedule():
    turns = ["Schedule it every Friday at 5pm", agent("Anything else?"), "Actually make it 6pm"]
    assert_clears(check(turns, JOB, cron="0 18 * * 5"))
    assert_held(check(turns, JOB, cron="0 17 * * 5"), "cron")


def test_a_changed_job_keeps_what_the_user_did_not_mention():
    turns = ["Show my jobs", result("list_jobs", [{"id": "job_7", "cron": "0 6 * * 1-5"}]), "Change job_7 to 7am"]
    assert_clears(check(turns, EDIT, job_id="job_7", cron="0 7 * * 1-5"))
    assert_held(check(turns, EDIT, job_id="job_7", cron="0 7 * * *"), "cron")


def test_each_of_two_schedules_keeps_its_own_time():
    said = "Schedule the backup every day at 2am and the report every Monday at 9am"
    assert_clears(check(said, JOB, cron="0 9 * * 1"))
    assert_held(check(said, JOB, cron="0 2 * * 1"), "cron")


def test_an_offer_counts_after_a_yes():
    turns = ["Schedule the backup", agent("Shall I run it every Sunday at 3am?")]
    assert_clears(check([*turns, "Yes"], JOB, cron="0 3 * * 0"))
    assert_held(check([*turns, "No"], JOB, cron="0 3 * * 0"), "cron")


def test_a_rule_that_never_fires_has_no_days():
    assert read_firing("FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30").days == frozenset()


_FIELDS = st.lists(st.sampled_from(["*", "*/0", "31", "2", "L", "?", "5#5", "1-", "*/99"]), min_size=5, max_size=6)
_PARTS = st.lists(st.sampled_from(["BYDAY=9MO", "BYSETPOS=0", "COUNT=x", "UNTIL=1", "BYHOUR=99", "INTERVAL=999999"]))
_WORDS = [
    "every",
    "0",
    "99999999",
    "day",
    "month",
    "Monday",
    "the 45th",
    "last",
    "except",
    "until May",
    "每",
    "周",
    "5pm",
]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    _FIELDS.map(" ".join) | _PARTS.map(lambda parts: ";".join(["FREQ=MONTHLY", *parts])),
    st.lists(st.sampled_from(_WORDS), max_size=6).map(" ".join),
)
def test_no_schedule_and_no_wording_raises(value, words):
    assert check(f"Schedule it {words}", JOB, now=NOW, cron=value).action in ("ask", "execute")
