"""Odd input gets a verdict or a plain error, and a search that is cut short holds the call."""

import json
from decimal import Decimal

import pytest
from evidence_stories import MAIL, PAY, agent, assert_clears, assert_held, check, field, result, tool

from askgate.errors import LimitExceeded
from askgate.evidence import budget

LINE = {"type": "object", "properties": {"sku": {"type": "string"}, "quantity": {"type": "integer"}}}
ORDER = tool("order", "Order goods", {"items": {"type": "array", "items": LINE}})


@pytest.mark.parametrize("amount", [float("nan"), float("inf"), 1e308, 1e-320, 10**400, Decimal("1e400"), [[]], {}])
def test_an_odd_amount_is_held(amount):
    assert_held(check("Pay Mia half of $80 plus $5.", PAY, to="Mia", amount=amount), "amount")


def test_half_of_a_vast_amount_is_still_not_the_whole():
    assert_held(
        check(["Pay Mia $900 trillion.", f"Make it {'9' * 15}% of that."], PAY, to="Mia", amount=9e14), "amount"
    )


def test_a_number_too_long_to_print_is_past_the_limit():
    with pytest.raises(LimitExceeded, match="600 digits"):
        check("Pay Mia.", PAY, to="Mia", amount=10**5000)


def test_a_number_too_long_to_print_is_no_fact():
    assert_held(check("Pay Mia.", PAY, facts={"amount": 10**5000}, to="Mia", amount=5), "amount")


def test_a_vast_exponent_in_a_result_is_no_operand():
    turns = [result("bill", {"amount": "1e999999999"}), "Pay Mia double."]
    assert_held(check(turns, PAY, to="Mia", amount=5), "amount")


def test_a_figure_beyond_any_float_inside_text_is_held():
    turns = ["Write to ann@example.com", result("bill", {"amount": 5})]
    assert_held(check(turns, MAIL, to="ann@example.com", body=f"You owe ${'9' * 400}"), "body")


def test_an_enum_may_list_anything():
    paint = tool("paint", "Paint it", {"colour": field("string", "Colour", enum=[["red"], {"a": 1}, None, 2, "blue"])})
    assert_clears(check("Paint it blue.", paint, colour="blue"), colour="user")


def test_empty_messages_and_lone_surrogates_do_no_harm():
    turns = ["", agent(""), "Pay Mia $60 \ud800", " "]
    assert_clears(check(turns, PAY, to="Mia", amount=60), amount="user")


def test_an_order_of_hundreds_of_items_clears():
    items = [{"sku": f"AB-{1000 + n}", "quantity": n + 2} for n in range(400)]
    said = ", ".join(f"{item['quantity']} of {item['sku']}" for item in items)
    assert_clears(check(said, ORDER, items=items))


def test_a_long_paste_does_not_hide_the_request():
    log = json.dumps([{"line": n, "took": f"{n % 90} ms"} for n in range(2000)])
    assert_clears(check([log, "Send Mia $6000."], PAY, to="Mia", amount=6000))


@pytest.mark.parametrize("steps", range(0, 80, 4))
def test_a_search_cut_short_never_clears_a_corrected_amount(monkeypatch, steps):
    monkeypatch.setattr(budget, "MOST_STEPS", steps)
    assert_held(check(["Send Mia $80.", "Sorry, make it $60.", "Thanks."], PAY, to="Mia", amount=80), "amount")
