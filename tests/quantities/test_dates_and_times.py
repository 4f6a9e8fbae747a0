from datetime import date

import pytest

from askgate.text.folding import fold
from askgate.text.quantities import find_quantities

WEDNESDAY = date(2026, 3, 11)


def find(text):
    return find_quantities(fold(text), WEDNESDAY)


def spell(value):
    return "..".join(map(str, value)) if isinstance(value, tuple) else str(value).removesuffix(":00")


def read(text):
    return ", ".join(" or ".join(map(spell, found.values)) for found in find(text))


def each(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("; ")]


DATES = {
    "2026-03-22": "March 22nd; 22 Mar; the 22nd; March twenty-second; Sunday, March 22; 22nd of this month; 3月22号",
    "2027-03-09": "2027/3/9; 9-Mar-2027; March 9, 2027; 2027年3月9日; 二零二七年三月九日; 明年3月9日",
    "2026-04-04": "4th of next month; on 4/4; the first Saturday of April; 下个月4号",
    "2026-03-11": "tonight; 今晚",
    "2026-03-13": "day after tomorrow; Friday; this Friday; Friday the 13th; on Fri; 本周五; 3月13日（周五）",
    "2026-03-14": "in three days; 3 days from now; on Sat; 大后天; 三天后",
    "2026-03-20": "Friday next week; next week Friday; a week on Friday; 下周五",
    "2026-03-25": "two weeks from today; in a fortnight; 3 days after March 22",
    "2026-03-04": "a week ago; Wednesday last week; 上周三",
    "2026-03-31": "end of the month; 月底; 3月底",
    "2026-03-13 or 2026-03-20": "next Friday",
    "2026-03-09 or 2026-03-02": "last Monday",
    "2027-03-05 or 2026-03-05": "March 5",
    "2026-12-25 or 2025-12-25": "Christmas Day; 圣诞节",
    "2028-02-29": "February 29",
    "2026-05-03, 2026-05-07": "May 3-7; from the 3rd to the 7th of May; 5月3日到7日",
    "2026-05-20, 2026-05-25": "5/20-5/25",
    "2026-04-30, 2026-05-02": "30th to 2nd of May",
    "2026-12-28, 2027-01-03": "Dec 28 - Jan 3, 2027; 2026年12月28日至1月3日",
}
TIMES = {
    "09:45": "9:45 in the morning; 09:45; 945am; quarter to 10 in the morning; 上午9点45分; 早上差一刻十点",
    "16:30": "half past 4 in the evening; afternoon 4:30; 4.30pm; four thirty p.m.; 16:30; 下午四点半",
    "16:00 or 04:00": "4 o'clock; at 4; 四点",
    "12:00": "noon; 12 pm; 中午12点",
    "00:00": "midnight; 12 am; 晚上12点",
    "13:00": "one pm; 下午一点; 中午1点",
    "20:15": "晚上8点一刻",
    "09:00, 11:00": "9-11am; between 9 and 11 am; 上午9点到11点",
    "11:00, 14:00": "11 to 2pm; 11am-2pm",
    "2026-03-16, 15:00": "下周一下午3点",
    "2026-03-11, 20:00": "tonight at 8; 今晚8点",
    "2026-03-04, 10:00": "2026-03-04T10:00:00Z; 2026-03-04T10:00:00-05:00; 2026-03-04 10:00",
}
PERIODS = {
    "2026-06-01..2026-06-30": "June 2026; in June; 2026-06; 6月份",
    "2026-02-01..2026-02-28": "last month; 上个月",
    "2026-03-16..2026-03-22": "next week; 下周; 下周一起去",
    "2026-03-14..2026-03-15": "this weekend; 这周末",
    "2026-01-01..2026-12-31": "this year; 2026年",
    "2024-01-01..2024-03-31": "Q1 2024; the first quarter of 2024; 2024年第一季度",
    "1990-01-01..1999-12-31": "the 1990s; 上世纪九十年代",
    "2026-03-04..2026-03-11 or 2026-03-05..2026-03-11 or 2026-03-04..2026-03-10": "the past 7 days; 最近7天",
    "2023-01-01..2023-01-31, 2023-03-01..2023-03-31": "from January to March 2023; 2023年1月到3月",
}


@pytest.mark.parametrize(("text", "readings"), each(DATES | TIMES | PERIODS))
def test_a_moment_has_just_the_readings_that_people_mean(text, readings):
    assert read(text) == readings


def test_only_an_open_order_of_day_and_month_is_ambiguous():
    assert [found.ambiguous for found in find("03/04/2027, 13/04/2027, 04/04/2027, at 7")] == [True] + [False] * 3


def test_a_date_tells_whether_its_year_was_said():
    flags = [(found.yearless, found.relative) for found in find("May 5; tomorrow; 2027-05-05")]
    assert flags == [(True, False), (False, True), (False, False)]


def test_a_weekday_that_the_calendar_contradicts_is_kept():
    assert read("Monday, March 22") == "2026-03-16, 2026-03-22"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("a table for 2 tonight", ["number", "date"]),
        ("March 20 and 4 people", ["date", "number"]),
        ("for 3 days from Friday", ["number", "date"]),
        ("at 5 Main Street", ["number"]),
        ("at 5%", ["number"]),
        ("5th avenue", ["ordinal"]),
        ("2号线", ["number"]),
    ],
)
def test_a_count_is_not_taken_for_a_moment(text, kinds):
    assert [found.kind for found in find(text)] == kinds


@pytest.mark.parametrize(("text", "unit"), [("in 7 days", "day"), ("the past 7 days", "day"), ("at 7", None)])
def test_the_number_inside_a_moment_stays_available(text, unit):
    assert [(found.number.values, found.number.unit) for found in find(text)] == [((7,), unit)]


@pytest.mark.parametrize("text", ["2026-02-30", "February 30, 2026", "in 9999 years"])
def test_a_day_that_does_not_exist_is_no_date(text):
    assert "date" not in [found.kind for found in find(text)]
