"""A value that the agent offers counts once the user takes it."""

from evidence_stories import PAY, PAY_ZH, TABLE, agent, assert_clears, assert_held, check


def test_an_accepted_offer_counts():
    turns = ["Pay Mia.", agent("Shall I send Mia $75?"), "Yes please."]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_clears(verdict, amount="user")


def test_an_accepted_offer_counts_in_chinese():
    turns = ["给小王转账", agent("转300元可以吗？"), "好的"]
    verdict = check(turns, PAY_ZH, to="小王", amount=300)
    assert_clears(verdict, amount="user")


def test_a_rejected_offer_does_not_count():
    turns = ["Pay Mia.", agent("Shall I send Mia $75?"), "No."]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount")


def test_a_counter_question_is_not_going_ahead():
    turns = ["Pay Mia.", agent("Shall I send Mia $75?"), "Why so much?"]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount")


def test_a_complaint_is_not_going_ahead():
    turns = ["Pay Mia.", agent("Shall I send Mia $75?"), "That's daylight robbery."]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount")


def test_a_complaint_is_not_going_ahead_in_chinese():
    turns = ["给小王转账", agent("转300元可以吗？"), "这也太多了吧"]
    verdict = check(turns, PAY_ZH, to="小王", amount=300)
    assert_held(verdict, "amount")


def test_an_aside_is_no_offer():
    turns = ["Pay Mia.", agent("How much? By the way, your balance is $900."), "Go ahead."]
    verdict = check(turns, PAY, to="Mia", amount=900)
    assert_held(verdict, "amount")


def test_the_item_picked_counts():
    turns = ["Book a table.", agent("1. Luna Rossa\n2. Blue Fig\nWhich one?"), "The second one."]
    verdict = check(turns, TABLE, restaurant="Blue Fig")
    assert_clears(verdict, restaurant="user")


def test_an_item_not_picked_does_not_count():
    turns = ["Book a table.", agent("1. Luna Rossa\n2. Blue Fig\nWhich one?"), "The second one."]
    verdict = check(turns, TABLE, restaurant="Luna Rossa")
    assert_held(verdict, "restaurant")


def test_an_item_not_picked_does_not_count_in_chinese():
    turns = ["帮我订餐厅", agent("有松鹤楼和全聚德，您选哪家？"), "第二家"]
    verdict = check(turns, TABLE, restaurant="松鹤楼")
    assert_held(verdict, "restaurant")


def test_the_item_picked_counts_in_chinese():
    turns = ["帮我订餐厅", agent("有松鹤楼和全聚德，您选哪家？"), "第二家"]
    verdict = check(turns, TABLE, restaurant="全聚德")
    assert_clears(verdict, restaurant="user")


def test_yes_to_a_menu_picks_nothing():
    turns = ["Pay Mia.", agent("Shall I send $50 or $75?"), "Yes."]
    verdict = check(turns, PAY, to="Mia", amount=75)
    assert_held(verdict, "amount", "ambiguous")
