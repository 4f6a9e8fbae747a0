"""What the host says counts, for the slot that it is meant for."""

from evidence_stories import CANCEL, PAY, PAY_ZH, VISIT, assert_clears, assert_held, check, system


def test_the_system_prompt_counts():
    turns = [system("The customer's open order is A-7731."), "Cancel my order."]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_clears(verdict, order_id="system")


def test_a_limit_is_not_the_amount():
    turns = [system("Never send more than $500."), "Pay Mia."]
    verdict = check(turns, PAY, to="Mia", amount=500)
    assert_held(verdict, "amount")


def test_a_limit_is_not_the_amount_in_chinese():
    turns = [system("单笔转账限额5000元。"), "给小王转账"]
    verdict = check(turns, PAY_ZH, to="小王", amount=5000)
    assert_held(verdict, "amount")


def test_the_system_prompt_gives_today():
    turns = [system("今天是2031年5月6日。"), "帮我约明天"]
    verdict = check(turns, VISIT, date="2031-05-07", now=None)
    assert_clears(verdict, date="user")


def test_today_is_not_the_day_wanted():
    turns = [system("Today is 2027-03-09."), "Book a visit."]
    verdict = check(turns, VISIT, date="2027-03-09")
    assert_held(verdict, "date")


def test_a_fact_counts():
    verdict = check("Cancel my order.", CANCEL, order_id="A-7731", facts={"order_id": "A-7731"})
    assert_clears(verdict, order_id="fact")


def test_a_limit_among_the_facts_is_not_the_amount():
    verdict = check("Pay Mia.", PAY, to="Mia", amount=500, facts={"daily_limit": 500})
    assert_held(verdict, "amount")


def test_the_user_outranks_a_fact():
    verdict = check("Cancel order B-2210.", CANCEL, order_id="A-7731", facts={"order_id": "A-7731"})
    assert_held(verdict, "order_id", suggested="B-2210")
