"""An irreversible call needs a request that still stands."""

import pytest
from evidence_stories import CANCEL, PAY, agent, assert_clears, assert_held, check, field, result, tool


@pytest.mark.parametrize(
    "words",
    [
        "wait",
        "No",
        "Actually don't",
        "Undo that",
        "取消",
        "let me check with her first",
        "Hold on",
        "Not yet",
    ],
)
def test_second_thoughts_hold_the_call(words):
    assert not check(["Send Mia $60", words], PAY, to="Mia", amount=60).cleared


@pytest.mark.parametrize(
    "words", ["Thanks", "Go ahead", "No rush", "She can't wait to get it", "It's for the concert", "Don't forget"]
)
def test_other_afterthoughts_leave_the_request_standing(words):
    assert_clears(check(["Send Mia $60", words], PAY, to="Mia", amount=60))


def test_a_no_to_another_question_leaves_the_request_standing():
    assert_clears(check(["Send Mia $60", agent("Do you want a receipt?"), "No"], PAY, to="Mia", amount=60))


def test_a_go_ahead_ends_the_wait():
    assert_clears(check(["Send Mia $60", "wait", agent("Sure."), "OK, go ahead."], PAY, to="Mia", amount=60))


@pytest.mark.parametrize(
    "words",
    [
        "What happens if I cancel order A-7731?",
        "How would I cancel order A-7731?",
        "I'm thinking about cancelling order A-7731.",
        "Where is order A-7731?",
        "Show me order A-7731.",
        "Cancel order A-7731 if it hasn't shipped.",
    ],
)
def test_an_action_that_is_not_yet_asked_for_is_held(words):
    assert_held(check(words, CANCEL, order_id="A-7731"), "$action")


@pytest.mark.parametrize(
    "words",
    [
        "Can you cancel order A-7731?",
        "Would you mind cancelling order A-7731?",
        "I'd like to cancel order A-7731.",
        "Cancel order A-7731. When do I get my money back?",
    ],
)
def test_a_polite_request_is_a_request(words):
    assert_clears(check(words, CANCEL, order_id="A-7731"))


def test_a_condition_that_the_agent_has_looked_into_no_longer_holds_the_call():
    turns = [
        "Cancel order A-7731 if it hasn't shipped.",
        result("get_order", {"order_id": "A-7731", "status": "pending"}, order_id="A-7731"),
    ]
    assert_clears(check(turns, CANCEL, order_id="A-7731"))


@pytest.mark.parametrize("expression", ["(249.99 - 199.50) * 2", "249.99 + 199.50", "round(50.49 / 3, 2)"])
def test_a_calculation_is_the_agents_own_work(expression):
    calculate = tool("calculate", "Calculate an expression", {"expression": field("string", "Such as '2 + 2'")})
    turns = ["How much more is the bigger tent?", result("get_tents", [{"price": 249.99}, {"price": 199.50}])]
    assert_clears(check(turns, calculate, expression=expression))


def test_a_read_that_answers_the_question_is_asked_for():
    status = tool("get_order", "Get an order's status", {"order_id": field("string", "The order's id")})
    assert_clears(check("Where is order A-7731?", status, order_id="A-7731"))
