import json
from pathlib import Path

import pytest

from askgate import Gate

PACKS = Path(__file__).resolve().parents[2] / "examples" / "policies"
ORDER = {"order_id": "#K1", "user_id": "ada_1", "status": "delivered", "items": [{"item_id": "11"}]}
TRIP = {"reservation_id": "QQ7", "cabin": "economy", "insurance": "no", "flights": [{"date": "2027-04-01"}]}


def judged(pack, name, arguments, **results):
    messages = [{"role": "user", "content": "I have had a change of plan."}]
    for tool, result in results.items():
        call = {"id": tool, "function": {"name": tool, "arguments": "{}"}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {
                "role": "tool",
                "tool_call_id": tool,
                "content": result if isinstance(result, str) else json.dumps(result),
            },
        ]
    tool = {"name": name, "inputSchema": {"type": "object"}}
    judgement = Gate(policy=PACKS / pack).check(messages, tool, arguments, now="2027-03-09T12:00:00").judgement
    return judgement.evidence if judgement.decision == "ineligible" else judgement.decision


@pytest.mark.parametrize(
    ("customer", "method", "expected"),
    [("ada_1", "paypal_1", "eligible"), ("ada_1", "paypal_2", ["refund-route"]), ("bo_2", "paypal_1", ["own-account"])],
)
def test_a_return_is_refunded_to_its_owner_the_way_it_was_paid(customer, method, expected):
    call = {"order_id": "#K1", "item_ids": ["11"], "payment_method_id": method}
    order = ORDER | {"payment_history": [{"payment_method_id": "paypal_1"}]}
    results = {"find_user_id_by_email": customer, "get_order_details": order}
    assert judged("retail.yaml", "return_delivered_order_items", call, **results) == expected


@pytest.mark.parametrize(("booked", "expected"), [("12:00", "eligible"), ("11:59", ["grounds-to-cancel"])])
def test_a_change_of_plan_cancels_a_trip_only_on_its_first_day(booked, expected):
    trip = TRIP | {"created_at": f"2027-03-08T{booked}"}
    assert judged("airline.yaml", "cancel_reservation", {"reservation_id": "QQ7"}, get_reservation=trip) == expected
