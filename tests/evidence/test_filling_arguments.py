"""With no call, the arguments are read from the conversation."""

import json

import pytest
from evidence_stories import CANCEL, CHARGE, FLY, PAY, VISIT, assert_held, check

from askgate import Gate


def test_a_payment_is_filled():
    verdict = check("Send $60 to Mia.", PAY)
    assert verdict.arguments == {"to": "Mia", "amount": 60}


def test_cities_take_their_roles():
    verdict = check("Fly me to Rome from Oslo.", FLY)
    assert verdict.arguments == {"origin": "Oslo", "destination": "Rome"}


def test_cities_take_their_roles_in_chinese():
    verdict = check("订从北京到上海的机票", FLY)
    assert verdict.arguments == {"origin": "北京", "destination": "上海"}


def test_a_relative_day_is_filled():
    verdict = check("帮我约后天", VISIT)
    assert verdict.arguments == {"date": "2027-03-11"}


def test_a_correction_is_filled():
    turns = ["Charge $12.", "Actually, make it $15."]
    verdict = check(turns, CHARGE)
    assert verdict.arguments == {"amount": 1500}


def test_a_fact_is_filled():
    verdict = check("Cancel my order.", CANCEL, facts={"order_id": "A-7731"})
    assert verdict.arguments == {"order_id": "A-7731"}


def test_what_nobody_said_is_missing():
    verdict = check("Send money to Mia.", PAY)
    assert_held(verdict, "amount", "missing")


def test_a_negated_value_is_not_filled():
    verdict = check("Don't cancel A-7731.", CANCEL)
    assert_held(verdict, "order_id")


def test_one_of_two_values_is_not_filled():
    verdict = check("Charge $12 or $15.", CHARGE)
    assert_held(verdict, "amount")


ORDERS = [{"order_id": "W-1041", "item": "desk lamp"}, {"order_id": "W-2377", "item": "office chair"}]


@pytest.mark.parametrize(
    ("said", "filled"),
    [
        ("Cancel the order for the chair.", {"order_id": "W-2377"}),
        ("Cancel the chair. Sorry, I meant the lamp.", {"order_id": "W-1041"}),
        ("Cancel my order.", {}),
        ("Cancel the lamp and the chair.", {}),
    ],
)
def test_an_identifier_comes_from_the_one_record_that_the_user_described(said, filled):
    listing = {"id": "c1", "type": "function", "function": {"name": "list_orders", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Hello"},
        {"role": "assistant", "tool_calls": [listing]},
        {"role": "tool", "tool_call_id": "c1", "content": json.dumps(ORDERS)},
        {"role": "user", "content": said},
    ]
    schema = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
    cancel = {"name": "cancel_order", "description": "Cancel an order.", "inputSchema": schema}
    assert Gate().check(messages, cancel).arguments == filled
