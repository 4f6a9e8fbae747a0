from datetime import date
from decimal import Decimal

import pytest

from askgate.text.folding import fold
from askgate.text.quantities import find_quantities

TODAY = date(2026, 3, 11)


def find(text):
    return find_quantities(fold(text), TODAY)


def numbers(text):
    return [found.values[0] for found in find(text) if found.kind == "number"]


def each(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("; ")]


@pytest.mark.parametrize(
    ("text", "value"),
    each(
        {
            "1250.5": "1,250.50; １２５０.５",
            "-5": "-5; minus five; 零下5度; 温度-5度",
            "0.5": ".5; 1/2 cup; 一半",
            "2": "a couple; a pair; twice; 2-bedroom; 2x; 两个人; 2 one-way tickets",
            "1": "a table for one; just one; one ticket; 我要一份",
            "3.5": "three point five; 三点五",
            "6": "half a dozen; 半打",
            "21": "twenty-one; 二十一",
            "100": "a hundred; 壹佰",
            "105": "one hundred and five; 一百零五",
            "350": "三百五; three hundred fifty",
            "1234": "one two three four; 一千二百三十四",
            "1500": "fifteen hundred; 1.5k; 一千五",
            "2023": "2023; twenty twenty-three; two thousand and twenty three",
            "2500": "two and a half grand",
            "23000": "两万三; 2万3; 2.3万; 2.3w",
            "250000": "a quarter of a million; 25万; 2,50,000",
            "1500000": "1.5 million; a million and a half; 一百五十万",
            "120000000": "1亿2千万",
        }
    ),
)
def test_a_number_is_read_in_any_spelling(text, value):
    assert numbers(text) == [Decimal(value)]


@pytest.mark.parametrize(
    ("text", "amount"),
    each(
        {
            "50 USD": "$50; 50 bucks; USD 50; 50usd; $50 a night; $50/night; 五十美元",
            "12.5 USD": "twelve dollars fifty; 12 dollars and 50 cents",
            "1500000 USD": "$1.5m",
            "-5 USD": "-$5; $-5",
            "12.5 CNY": "十二块五; 12块5毛; ￥12.50",
            "20 GBP": "£20; pay 20 pounds",
            "20 lb": "20 pounds of rice; it weighs 20 pounds",
            "15 percent": "15%; fifteen per cent; 百分之十五",
            "80 percent": "八折",
            "1.5 hour": "an hour and a half; one and a half hours; 一个半小时",
            "0.5 hour": "half an hour; 半小时; 半个小时",
            "90 minute": "1h30m; 1 hour 30 minutes; 1小时30分钟",
            "1 week": "a week; 一个星期",
            "2 week": "a fortnight",
            "3 month": "三个月",
            "10 kg": "10kg; 10千克; ten kilos",
            "1.8 m": "一米八",
            "70 inch": "5 feet 10",
        }
    ),
)
def test_an_amount_keeps_its_unit(text, amount):
    value, unit = amount.split()
    assert [(found.values[0], found.unit) for found in find(text)] == [(Decimal(value), unit)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5-10", [5, 10]),
        ("2022-2023", [2022, 2023]),
        ("120/80", [120, 80]),
        ("1920x1080", [1920, 1080]),
        ("[100,200,300]", [100, 200, 300]),
        ("100，200", [100, 200]),
        ("between one hundred and two hundred", [100, 200]),
        ("5-10k", [5000, 10000]),
        ("3到5万", [30000, 50000]),
        ("a grand total of 40", [40]),
        ("一千一起付", [1000]),
        ("10 minus 5", [10, 5]),
        ("2 hours 3 people", [2, 3]),
        ('{"seats":4,"change":-2}', [4, -2]),
    ],
)
def test_numbers_side_by_side_stay_apart(text, values):
    assert numbers(text) == values


def test_a_range_shares_its_unit_but_a_recipient_count_does_not():
    assert [found.unit for found in find("$5-10, 3 to 4 kg, $5 to 10 people")] == ["USD"] * 2 + ["kg"] * 2 + [
        "USD",
        None,
    ]


@pytest.mark.parametrize("text", ["the second", "the 2nd one", "第二个", "2nd floor"])
def test_a_rank_is_an_ordinal(text):
    assert [(found.kind, found.values) for found in find(text)] == [("ordinal", (2,))]


@pytest.mark.parametrize(
    "text",
    [
        "BOLT-M8-120 or a1b2 or 7f3c9",
        "mail bob7@example.com or 77@example.com",
        "see /var/2/log and https://example.com/3?id=5 at 10.0.0.1:8080",
        "call 555-123-4567 about v1.2.3",
        "that one, the cheap one, one of them, one-way",
        "you may march, he sat in the sun, wait a second",
        "看一下，一起去，快一点，一直一样，十分好，千万别，万一",
        "张三去三亚和四川",
    ],
)
def test_codes_and_figures_of_speech_hold_no_quantity(text):
    assert find(text) == []


def test_the_span_covers_the_sign_and_the_unit():
    text = "refund -$5 and ship 10 kg"
    assert [text[found.start : found.end] for found in find(text)] == ["-$5", "10 kg"]
