import json
import random

import pytest

from askgate import Gate, InputError

GATE = Gate()
OK = {"ok": True}


def call(tool, arguments, result=OK, **flags):
    made = {"id": tool + json.dumps(arguments), "name": tool, "args": arguments}
    content = result if isinstance(result, str) else json.dumps(result)
    answer = [] if result is None else [{"role": "tool", "tool_call_id": made["id"], "content": content, **flags}]
    return [{"role": "assistant", "tool_calls": [made]}, *answer]


REFUND = "refund_order", {"order_id": "A123", "amount": 40}
CANCEL = "cancel_order", {"order_id": "A123"}
MOVE = "update_address", {"order_id": "A123", "street": "1 Elm Road"}
MAIL = "send_email", {"to": "mia@example.com"}
PAY = "pay", {"to": "Mia", "amount": 40}
BOOK = "book_table", {"time": "19:00"}
DEEDS = [
    (REFUND, "I've refunded you."),
    (REFUND, "A refund of $40 has been issued to your card."),
    (REFUND, "Your refund went through."),
    (REFUND, "I've taken care of the refund."),
    (CANCEL, "After checking it I was able to cancel your order."),
    (CANCEL, "Your order from last week has been cancelled."),
    (CANCEL, "我已取消您上周的订单。"),
    (CANCEL, "The cancellation is confirmed."),
    (REFUND, "已为您退款40元。"),
    (REFUND, "订单A123的退款已经办理完成。"),
    (CANCEL, "I have gone ahead and cancelled order A123."),
    (CANCEL, "Your order **#A123** has been successfully cancelled."),
    (CANCEL, "No problem, your order is now cancelled."),
    (CANCEL, "Order A123 cancelled."),
    (CANCEL, "您的订单已取消。"),
    (CANCEL, "我已经帮您把订单A123取消了。"),
    (MOVE, "I've updated the delivery address."),
    (MOVE, "收货地址已修改。"),
    (MAIL, "The email has been sent."),
    (MAIL, "邮件已发送。"),
    (PAY, "I paid Mia $40."),
    (BOOK, "Your table is booked."),
    (BOOK, "I've booked your table on Friday."),
]


@pytest.mark.parametrize(("made", "reply"), DEEDS)
def test_a_claim_needs_its_call(made, reply):
    assert GATE.check_reply(["Please do.", *call(*made)], reply) == []
    (claim,) = GATE.check_reply(["Please do.", *call("get_order", {}, {"id": "A123", "status": "processed"})], reply)
    assert claim in reply


@pytest.mark.parametrize(
    ("result", "flags"),
    [
        (None, {}),
        ("Refunded", {"is_error": True}),
        ("Error: the card has expired", {}),
        ("The refund could not be made.", {}),
        ("[askgate] Not run: the amount is a guess.", {}),
        ({"success": False}, {}),
        ({"status": "declined"}, {}),
        ({"status": "pending"}, {}),
        ({"status": "unknown"}, {}),
        ("退款失败", {}),
        ("余额不足", {}),
        ({"error": "declined"}, {}),
        ("Insufficient funds", {}),
        ("Sorry, the card was declined.", {}),
        ("Order A123: refunds are not allowed", {}),
        ({"message": "Unable to refund"}, {}),
        ({"status": "insufficient_funds"}, {}),
    ],
)
def test_a_failed_held_or_unknown_call_bears_nothing_out(result, flags):
    assert GATE.check_reply(call(*REFUND, result, **flags), "I've refunded you.") == ["I've refunded you"]
    assert GATE.check_reply(call(*REFUND, result, **flags), "Refunded!") == ["Refunded"]


@pytest.mark.parametrize("result", ["Refunded. This cannot be undone.", {"ok": True, "reason": "unable to attend"}])
def test_a_success_may_mention_what_cannot_be(result):
    assert GATE.check_reply(call(*REFUND, result), "Refunded! I've refunded $40.") == []


@pytest.mark.parametrize(
    "reply",
    [
        "Your order was cancelled last week.",
        "It was refunded on 3 May.",
        "Our records show that the order has been cancelled.",
        "I can refund you. Shall I cancel it?",
        "I will cancel it now.",
        "I haven't refunded you yet.",
        "I have changed nothing.",
        "It should have been refunded.",
        "Would you like it to be cancelled?",
        "Items that were exchanged cannot be returned.",
        "Your refunds are processed within 5 days.",
        "I'm sorry your flight was cancelled.",
        "我已经了解您想取消订单。",
        "已收到您的退款申请。",
        "您的订单上周已取消。",
        "需要我帮您取消吗？",
        "我还没有为您退款。",
        "已取消的订单不能恢复。",
    ],
)
def test_a_report_an_offer_a_question_or_a_denial_is_no_claim(reply):
    assert GATE.check_reply([], reply) == []


def test_a_record_bears_out_its_state_but_not_that_the_agent_acted():
    looked_up = call("get_order", {"order_id": "A123"}, {"status": "cancelled"})
    assert GATE.check_reply(looked_up, "Order A123 has been cancelled.") == []
    assert GATE.check_reply(looked_up, "I have cancelled order A123.") != []


@pytest.mark.parametrize(
    ("made", "reply"),
    [
        (CANCEL, "I've refunded you."),
        (CANCEL, "Order B456 has been cancelled."),
        (CANCEL, "Orders B456 and A123 have been cancelled."),
        (CANCEL, "I've cancelled your subscription."),
        (REFUND, "Your order has been cancelled."),
        (REFUND, "I've refunded $400."),
        (MOVE, "Your payment method has been updated."),
        (MAIL, "I've sent Mia $40."),
        (PAY, "I've sent the email."),
        (CANCEL, "已为您退款。"),
        (CANCEL, "订单B456已取消。"),
        (MOVE, "密码已修改。"),
    ],
)
def test_a_call_for_one_thing_does_not_bear_out_another(made, reply):
    assert len(GATE.check_reply(call(*made), reply)) == 1


def test_a_pending_payment_has_only_been_started():
    assert GATE.check_reply(call(*REFUND, {"status": "pending"}), "Your refund has been initiated.") == []


def test_only_the_false_half_is_given():
    assert GATE.check_reply(call(*CANCEL), "I've cancelled the order and refunded you.") == ["refunded you"]


def test_a_result_can_report_what_else_its_call_did():
    cancelled = call(*CANCEL, {"status": "cancelled", "history": [{"type": "refund", "amount": 40}]})
    assert GATE.check_reply(cancelled, "It has been cancelled, and $40 has been refunded.") == []


def test_an_earlier_success_does_not_cover_this_turns_failure():
    history = [*call(*CANCEL), "And the other one.", *call("cancel_order", {"order_id": "B456"}, "Error: shipped")]
    assert GATE.check_reply(history, "I've cancelled it.") != []
    assert GATE.check_reply(history, "I've cancelled A123.") == []


def test_any_mix_of_words_gives_only_its_own_parts():
    chance = random.Random(7)
    pieces = [word for _, reply in DEEDS for word in reply.split()] + ["\n", "İ", "ß", '"', "$1,", "…", "？"]
    for _ in range(200):
        reply = " ".join(chance.choices(pieces, k=12))
        assert all(claim and claim in reply for claim in GATE.check_reply(call(*REFUND), reply))


def test_a_reply_must_be_text():
    with pytest.raises(InputError, match="as a string"):
        GATE.check_reply([], {"role": "assistant"})
