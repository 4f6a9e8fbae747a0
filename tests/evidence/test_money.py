"""Amounts of money: what must match, and what must not."""

from decimal import Decimal

import pytest
from evidence_stories import CHARGE, PAY, PAY_ZH, agent, assert_clears, assert_held, check, field, result, slot, tool
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.evidence.conversation import Conversation

CURRENCY = field("string", "ISO currency code")
ANY = tool("send_money", "Send money", {"amount": field("number", "The amount")})
MINOR = tool(
    "charge",
    "Charge the card",
    {"amount": field("integer", "Amount in the currency's smallest unit"), "currency": CURRENCY},
)
NAMED = tool("charge", "Charge the card", {"amountCents": field("integer", "")})
BESIDE = tool("charge", "Charge the card", {"amount": field("integer", "The amount"), "currency": CURRENCY})
WIRE = tool(
    "wire", "Wire money", {"amount": field("number", "The amount")}, {"currency": CURRENCY | {"default": "USD"}}
)
DEAL = tool("update_deal", "Update a deal", {"id": field("string", "Deal id")}, {"amount": field("number", "Amount")})
REFUND = tool(
    "refund", "Refund an order", {"id": field("string", "Order id"), "amount": field("integer", "Amount in cents")}
)
FOUND = result("find_deal", {"id": "D-7", "name": "Globex", "amount": 40000}, query="Globex")


def numbers_in(text):
    return [each.values for each in Conversation.open([{"role": "user", "content": text}]).user[0].quantities]


@pytest.mark.parametrize(
    ("words", "definition", "right", "wrong"),
    [
        ("Send 1.250,50 €", ANY, 1250.5, 1.25),
        ("Send €1 250", ANY, 1250, 250),
        ("Send 1\u202f250,50 euros", ANY, 1250.5, 250),
        ("Send CHF 1'250.50", ANY, 1250.5, 1),
        ("Send 12,50 euros", ANY, 12.5, 1250),
        ("Send 1.250.000 euros", ANY, 1250000, 1.25),
        ("Send 10 000", ANY, 10000, 10),
        ("Send $1,250", ANY, 1250, 1.25),
        ("Send 85k", ANY, 85000, 85),
        ("Send two grand", ANY, 2000, 2),
        ("Send twelve fifty", ANY, 12.5, 1250),
        ("Send twelve fifty", ANY, 12.5, 50),
        ("Send nineteen ninety-nine", ANY, 19.99, 1999),
        ("Send twenty-five fifty please", ANY, 25.5, 25),
        ("Charge twelve fifty", CHARGE, 1250, 1200),
        ("Charge 50", CHARGE, 5000, 50),
        ("Charge $12.50", CHARGE, 1250, 125000),
        ("Charge 5000 yen", CHARGE, 5000, 500000),
        ("Send 10% off $200", ANY, 180, 20),
        ("Send 1.2M", ANY, 1200000, 1.2),
        ("Send $40 plus a 15% tip", ANY, 46, 40),
        ("Send $40 plus a 15% tip", ANY, 46, 6),
        ("Send 10% of $200", ANY, 20, 180),
    ],
)
def test_an_amount_as_it_is_written_or_said(words, definition, right, wrong):
    assert_clears(check(words, definition, amount=right))
    assert_held(check(words, definition, amount=wrong), "amount")


def test_spoken_yuan():
    assert_clears(check("给小王转一百二十块五", PAY_ZH, to="小王", amount=120.5))
    assert_held(check("给小王转一百二十块五", PAY_ZH, to="小王", amount=125), "amount")


@pytest.mark.parametrize(
    ("words", "definition", "currency", "right", "wrong"),
    [
        ("Charge $20", MINOR, "usd", 2000, 20),
        ("Charge ¥5000 in yen", MINOR, "jpy", 5000, 500000),
        ("Charge 5000 JPY", MINOR, "JPY", 5000, 500000),
        ("Charge 50,000 won", MINOR, "krw", 50000, 5000000),
        ("Charge 12.5 KWD", MINOR, "KWD", 12500, 1250),
        ("Charge €12.50", BESIDE, "eur", 1250, 12),
        ("Charge €20", BESIDE, "eur", 20, 2000),
    ],
)
def test_minor_units_follow_the_currency(words, definition, currency, right, wrong):
    assert_clears(check(words, definition, amount=right, currency=currency))
    assert_held(check(words, definition, amount=wrong, currency=currency), "amount")


def test_a_fields_name_may_say_cents():
    assert_clears(check("Charge $20", NAMED, amountCents=2000))
    assert_held(check("Charge $20", NAMED, amountCents=20), "amountCents")


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("Refund half of order A-17", 2400, 4800),
        ("Refund order A-17 minus the $5 shipping", 4300, 500),
        ("Refund order A-17 minus the $5 shipping", 4300, 4800),
        ("I was charged twice. Refund order A-17", 4800, 480),
    ],
)
def test_a_part_of_a_records_amount(words, right, wrong):
    turns = [words, result("get_order", {"id": "A-17", "amount": 4800}, id="A-17")]
    assert_clears(check(turns, REFUND, id="A-17", amount=right))
    assert_held(check(turns, REFUND, id="A-17", amount=wrong), "amount")


def test_a_record_may_have_a_decimal_comma():
    turns = ["Send what invoice A-17 says", result("get_invoice", {"id": "A-17", "total": "1.250,50 €"}, id="A-17")]
    assert_clears(check(turns, ANY, amount=1250.5))
    assert_held(check(turns, ANY, amount=1.2505), "amount")


def test_a_records_total_in_cents():
    turns = ["Refund order A-17 in full", result("get_order", {"id": "A-17", "total": 89.99}, id="A-17")]
    assert_clears(check(turns, REFUND, id="A-17", amount=8999))
    assert_held(check(turns, REFUND, id="A-17", amount=899900), "amount")


@pytest.mark.parametrize(("words", "readings"), [("Send €1.250", (1250, 1.25)), ("Send two fifty", (2.5, 250))])
def test_a_figure_with_two_readings_is_asked_about(words, readings):
    for amount in readings:
        verdict = check(words, ANY, amount=amount)
        assert_held(verdict, "amount", "ambiguous")
        assert set(slot(verdict, "amount").options) == set(readings)


def test_a_bare_figure_with_three_decimals_is_asked_about():
    assert_held(check("Send 1.250", ANY, amount=1.25), "amount", "ambiguous")


@pytest.mark.parametrize("turns", [["Schick Mia 1.250 Euro."], ["Bitte schick Mia Geld", agent("Wie viel?"), "1.250"]])
def test_a_german_point_groups_thousands(turns):
    assert slot(check(turns, ANY, amount=1250), "amount").doubt is None
    assert_held(check(turns, ANY, amount=1.25), "amount", "unsupported")


@pytest.mark.parametrize(
    ("words", "values"),
    [("pick 3,4 and 7", [3, 4, 7]), ("it weighs 1.250 kg", [1.25]), ("get 2 100 dollar bills", [2, 100])],
)
def test_separators_that_are_none(words, values):
    assert numbers_in(words) == [(value,) for value in values]


def test_another_currency_is_not_the_same():
    assert_held(check("Send Mia €60", PAY, to="Mia", amount=60), "amount")
    assert_held(check("Wire €60", WIRE, amount=60, currency="USD"), "currency", suggested="EUR")
    assert not check("Wire €60", WIRE, amount=60).cleared
    assert_clears(check("Wire €60", WIRE, amount=60, currency="EUR"))
    assert_clears(check("Wire $60", WIRE, amount=60))


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("Knock 10% off the Globex deal", 36000, 4000),
        ("Knock 10% off the Globex deal", 36000, 40000),
        ("Drop the Globex deal by 25%", 30000, 10000),
        ("Raise the Globex deal by 5%", 42000, 2000),
        ("Globex wants more. Double it", 80000, 40000),
        ("Take 2k off the Globex deal", 38000, 2000),
        ("Globex signed! 35k. Update the deal", 35000, 40000),
    ],
)
def test_the_users_figure_or_sum_outranks_the_record(words, right, wrong):
    assert_clears(check([words, FOUND], DEAL, id="D-7", amount=right))
    assert_held(check([words, FOUND], DEAL, id="D-7", amount=wrong), "amount")


@pytest.mark.parametrize(("reply", "right"), [("Double it and send it", 60), ("Take two off that and send it", 28)])
def test_a_sum_on_the_agents_figure(reply, right):
    turns = ["Send the usual", agent("Last time it was $30."), reply]
    assert_clears(check(turns, ANY, amount=right))
    assert_held(check(turns, ANY, amount=30), "amount")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(1, 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]))
def test_a_price_is_the_same_in_any_locale(cents, marks):
    amount = Decimal(cents) / 100
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert numbers_in(f"Send {written} € now") == [(amount,)]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("0123456789.,' €$k", max_size=40))
def test_no_run_of_digits_and_separators_raises(figure):
    assert check(f"Send {figure}", ANY, amount=1250).action in ("execute", "ask")
