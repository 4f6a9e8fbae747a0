from datetime import date, time
from decimal import Decimal

import pytest

from askgate.text.folding import fold
from askgate.text.quantities import convert, dimension, read_moment, today_in, unit_named_in
from askgate.text.quantities.moments import UNSAID_YEAR

DAY = date(2027, 3, 4)


@pytest.mark.parametrize(
    ("value", "hint", "moment"),
    [
        ("2027-03-04", "", (DAY, None)),
        ("2027-03-04T19:30:00+08:00", "", (DAY, time(19, 30))),
        ("Thursday, March 4, 2027 at 7:30 PM EST", "", (DAY, time(19, 30))),
        ("2027年3月4日 下午3点", "", (DAY, time(15))),
        ("03/04/2027", "", (DAY, None)),
        ("04/03/2027", "As DD/MM/YYYY", (DAY, None)),
        ("03.04.2027", "As MM.DD.YYYY", (DAY, None)),
        ("20270304", "YYYYMMDD", (DAY, None)),
        ("March 4", "", (date(UNSAID_YEAR, 3, 4), None)),
        ("03-04", "MM-DD", (date(UNSAID_YEAR, 3, 4), None)),
        ("7:30", "", (None, time(7, 30))),
        ("12:30", "", (None, time(12, 30))),
    ],
)
def test_an_argument_is_read_as_a_moment(value, hint, moment):
    assert read_moment(value, hint) == moment


@pytest.mark.parametrize("value", ["", "7", "20270304", "tomorrow", "2027-02-30", "lunch on 2027-03-04", "9:00-10:00"])
def test_anything_else_is_no_moment(value):
    assert read_moment(value) is None


@pytest.mark.parametrize(
    "prompt",
    [
        "You sell tickets. Today is Thursday, March 4, 2027.",
        "The current time is 2027-03-04 15:00:00 EST.",
        "Current date: 20270304",
        "The sale ends today. Today's date is 4 March 2027.",
        "今天是2027年03月04日，星期四。",
    ],
)
def test_a_system_prompt_gives_today(prompt):
    assert today_in(fold(prompt)) == DAY


def test_another_date_in_the_prompt_is_not_today():
    assert today_in("orders placed today ship by 2027-03-04.") is None


@pytest.mark.parametrize(
    ("description", "unit"),
    [
        ("amount in cents", "cent"),
        ("price in cents, so 5 dollars is 500", "cent"),
        ("duration minutes", "minute"),
        ("timeout_ms", "ms"),
        ("number of nights", "night"),
        ("size (gb)", "GB"),
        ("金额（元）", "CNY"),
        ("时长，单位为分钟", "minute"),
        ("金额，单位：分", "cent"),
        ("the day of the trip, as yyyy-mm-dd", None),
        ("the name(s) of the guests", None),
        ("预算（万元）", "ten thousand"),
        ("出发日期", None),
    ],
)
def test_a_description_names_its_unit(description, unit):
    assert unit_named_in(fold(description)) == unit


@pytest.mark.parametrize(
    ("amount", "unit", "to", "result"),
    [
        ("12.5", "USD", "cent", 1250),
        ("500", "JPY", "cent", 500),
        ("1.5", "hour", "minute", 90),
        ("3", "night", "day", 3),
        ("2", "year", "month", 24),
        ("212", "fahrenheit", "celsius", 100),
        ("50", "percent", "fraction", Decimal("0.5")),
        ("3000000", "", "million", 3),
        ("5", "USD", "EUR", None),
        ("5", "kg", "km", None),
    ],
)
def test_amounts_convert_only_at_a_fixed_rate(amount, unit, to, result):
    assert convert(Decimal(amount), unit, to) == result


def test_a_unit_tells_what_it_measures():
    assert [dimension(unit) for unit in ("EUR", "cent", "GB", "night")] == ["money", "money", "data", "duration"]
