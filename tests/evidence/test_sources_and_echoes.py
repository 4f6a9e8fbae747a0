"""The user's words count; what the agent made up does not, however often it is repeated."""

from evidence_stories import CANCEL, PAY, PAY_ZH, agent, assert_clears, assert_held, check, result


def test_what_the_user_said_clears():
    verdict = check("Send Mia 60 dollars.", PAY, to="Mia", amount=60)
    assert_clears(verdict, to="user", amount="user")


def test_an_invented_amount_is_unsupported():
    verdict = check("Send Mia some money.", PAY, to="Mia", amount=60)
    assert_held(verdict, "amount", "unsupported")


def test_a_wrong_amount_suggests_the_stated_one():
    verdict = check("Send Mia 60 dollars.", PAY, to="Mia", amount=600)
    assert_held(verdict, "amount", suggested=60)


def test_a_wrong_amount_suggests_the_stated_one_in_chinese():
    verdict = check("给小王转500元", PAY_ZH, to="小王", amount=50)
    assert_held(verdict, "amount", suggested=500)


def test_an_earlier_argument_is_no_evidence():
    turns = ["Cancel my order.", result("get_order", {"ok": True}, order_id="A-7731")]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id", "unsupported")


def test_a_result_that_echoes_an_argument_is_no_evidence():
    turns = ["Cancel my order.", result("note", {"order_id": "A-7731"}, order_id="A-7731")]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_an_error_that_echoes_an_argument_is_no_evidence():
    turns = ["Cancel my order.", result("get_order", "Error: A-7731 not found", order_id="A-7731")]
    verdict = check(turns, CANCEL, order_id="A-7731", trusted=["get_order"])
    assert_held(verdict, "order_id")


def test_an_echo_in_another_spelling_is_no_evidence():
    turns = ["Pay Mia.", result("preview", {"amount": "75.00"}, amount=75)]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount")


def test_the_agents_unanswered_word_is_no_evidence():
    turns = ["Pay Mia.", agent("I will send Mia $75.")]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount")
