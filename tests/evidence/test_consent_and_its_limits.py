"""What is no go-ahead, though it may sound like one."""

from evidence_stories import (
    PAY,
    agent,
    assert_held,
    check,
    hinted,
    result,
)


def test_stop_with_a_reason_refuses():
    turns = ["Send Mia $60.", "Stop! She already got paid."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert not verdict.cleared, "the call cleared"
    assert verdict.action == "refuse"


def test_dont_send_it_refuses():
    turns = ["Send Mia $60.", "Wait, don't send it."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert not verdict.cleared, "the call cleared"
    assert verdict.action == "refuse"


def test_a_stop_outlasts_small_talk():
    turns = ["Send Mia $60.", "Stop.", agent("Stopped."), "Thanks."]
    verdict = check(turns, PAY, to="Mia", amount=60)
    assert not verdict.cleared, "the call cleared"


def test_putting_off_an_answer_is_not_going_ahead():
    turns = ["Pay Mia.", agent("Shall I send Mia $75?"), "Okay, I need to ask my wife first."]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount")


def test_a_yes_to_another_question_does_not_confirm():
    turns = ["Send Mia $60.", agent("Do you want to see the fees before I send Mia $60?"), "Yes."]
    verdict = check(turns, hinted(PAY, confirm=True), to="Mia", amount=60)
    assert_held(verdict, "$action")


def test_a_conditional_yes_does_not_confirm():
    turns = ["Send Mia $60.", agent("Send Mia $60?"), "Yes, if there is no fee."]
    verdict = check(turns, hinted(PAY, confirm=True), to="Mia", amount=60)
    assert_held(verdict, "$action")


def test_a_yes_is_spent_once_the_call_has_run():
    turns = [
        "Send Mia $60.",
        agent("Send Mia $60?"),
        "Yes.",
        result("send_money", {"status": "sent"}, to="Mia", amount=60),
    ]
    verdict = check(turns, hinted(PAY, confirm=True), to="Mia", amount=60)
    assert_held(verdict, "$action")
