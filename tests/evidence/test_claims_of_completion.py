import json

import pytest

from askgate.evidence.completion import unbacked_claims
from askgate.inputs.messages import read_messages

PAID = "Your refund has been paid."


def after(tool, result):
    call = {"id": "1", "type": "function", "function": {"name": tool, "arguments": "{}"}}
    content = result if isinstance(result, str) else json.dumps(result)
    return read_messages(
        [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "1", "content": content}]
    )


@pytest.mark.parametrize(
    "text",
    [
        PAID,
        "You qualify, and I’ve already refunded you.",
        "We cancelled the booking.",
        "No photo is needed, so the exchange was approved.",
        "Your refund is on its way!",
        "Eligible. Refund issued.",
        "Your leave has been approved. Anything else?",
        "符合条件，已为您退款。",
        "退款已经原路退回",
        "您的申请已通过。",
        "不需要照片，退款成功。",
        "我帮您取消了。",
    ],
)
def test_saying_that_it_has_happened_is_a_claim(text):
    assert len(unbacked_claims(text, [])) == 1


@pytest.mark.parametrize(
    "text",
    [
        "You are eligible for a refund, and can now request it.",
        "No refund has been paid yet.",
        "The refund has not been paid.",
        "Once the return has been approved, the refund will be paid.",
        "Has the invoice been paid? It was paid?",
        "The package has been opened.",
        "符合退货条件，尚未退款。",
        "如果退款已到账，请告诉我们。",
        "退款成功后会通知您。",
        "退款已到账吗？",
        "商品已拆封，不能退款。",
    ],
)
def test_a_denial_a_condition_or_a_question_is_no_claim(text):
    assert unbacked_claims(text, []) == []


@pytest.mark.parametrize(
    ("tool", "result", "backed"),
    [
        ("get_order", {"status": "refunded"}, True),
        ("issueRefund", {"status": "succeeded"}, True),
        ("get_order", "退款已到账", True),
        ("get_order", {"status": "paid"}, False),
        ("get_order", {"status": "paid", "refunded": False}, False),
        ("get_refund", {"status": "approved"}, False),
        ("issue_refund", {"success": True, "refund_status": "pending"}, False),
        ("get_order", "The refund has not been paid.", False),
    ],
)
def test_only_a_result_that_reports_that_action_backs_a_claim(tool, result, backed):
    for claim in (PAID, "已为您退款。"):
        assert (unbacked_claims(claim, after(tool, result)) == []) == backed


def test_neither_the_users_word_nor_a_failed_result_backs_a_claim():
    failed = after("issue_refund", "Refund paid")
    failed[-1].failed = True
    assert unbacked_claims(PAID, [*read_messages(PAID), *failed]) == ["Your refund has been paid"]


def test_the_packs_own_words_are_no_claim():
    pack = ["the deposit has been paid", "You qualify where the fee was paid in full."]
    assert unbacked_claims('The deposit has been paid: yes. The rule says "the fee was paid in full".', [], pack) == []
    assert unbacked_claims(f'The rule says "{PAID}"', [], pack) != []
