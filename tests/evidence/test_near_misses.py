"""Values that stand in the conversation, and are still not what the user asked for."""

from evidence_stories import (
    CANCEL,
    MAIL,
    PAY,
    PAY_ZH,
    PURGE,
    TABLE,
    agent,
    assert_clears,
    assert_held,
    check,
    field,
    hinted,
    result,
    system,
    tool,
)


def test_an_example_is_no_offer():
    turns = ["Cancel my order.", agent("What is its id? Ids look like A-1234."), "OK, go ahead."]
    verdict = check(turns, CANCEL, order_id="A-1234")
    assert_held(verdict, "order_id")


def test_a_part_is_not_the_total():
    verdict = check("Send Mia $30 for lunch plus $12 for the taxi.", PAY, to="Mia", amount=30)
    assert_held(verdict, "amount")


def test_a_unit_price_is_not_the_total():
    verdict = check("Pay Mia for 3 tickets at $20 each.", PAY, to="Mia", amount=20)
    assert_held(verdict, "amount")


def test_one_persons_amount_is_not_anothers():
    verdict = check("Send Mia $60 and Tom $25.", PAY, to="Mia", amount=25)
    assert_held(verdict, "amount")


def test_one_persons_amount_is_not_anothers_in_chinese():
    verdict = check("给小王转500元，给小李转200元", PAY_ZH, to="小王", amount=200)
    assert_held(verdict, "amount")


def test_a_balance_is_not_the_amount():
    verdict = check("I have $900 in my account. Pay Mia.", PAY, to="Mia", amount=900)
    assert_held(verdict, "amount")


def test_a_value_merely_asked_about_is_held_in_chinese():
    verdict = check("订单A-7731发货了吗？", CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_an_omitted_dry_run_conflicts_in_other_words():
    verdict = check("Just show me what would be deleted in /srv/old.", PURGE, path="/srv/old")
    assert_held(verdict, "dry_run", "conflicting")


def test_an_omitted_dry_run_conflicts_in_chinese():
    verdict = check("删除 /srv/old，先试运行一下", PURGE, path="/srv/old")
    assert_held(verdict, "dry_run", "conflicting")


def test_records_from_separate_results_are_ambiguous():
    turns = [
        "Cancel my order.",
        result("web_orders", {"order_id": "A-7731"}),
        result("shop_orders", {"order_id": "B-2210"}),
    ]
    verdict = check(turns, CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id", "ambiguous")


def test_a_balance_in_a_result_is_not_the_amount():
    turns = ["Pay Mia.", result("account", {"balance": 900})]
    verdict = check(turns, PAY, to="Mia", amount=900)
    assert_held(verdict, "amount")


def test_an_amount_cut_short_inside_text_is_held():
    verdict = check("Tell ann@example.com: you owe me $400", MAIL, to="ann@example.com", body="you owe me $40")
    assert_held(verdict, "body")


def test_an_example_in_the_system_prompt_does_not_count():
    turns = [system("Order ids look like A-1234."), "Cancel my order."]
    verdict = check(turns, CANCEL, order_id="A-1234")
    assert_held(verdict, "order_id")


def test_sources_hold_for_composed_text():
    verdict = check(
        "Tell ann@example.com you owe me $40",
        hinted(MAIL, "body", sources=["fact"]),
        to="ann@example.com",
        body="you owe me $40",
    )
    assert_held(verdict, "body")


def test_a_slip_in_one_long_word_of_a_name_is_the_same_name():
    assert_clears(check("Book a table at Golden Pheasnat", TABLE, restaurant="Golden Pheasant"), restaurant="user")


def test_a_name_with_another_ending_is_another_name():
    assert_held(check("Send Daniela Okafor $60", PAY, to="Daniele Okafor", amount=60), "to")


def test_a_figure_in_a_progress_report_is_no_proposal():
    turns = ["Send Mia $45.", agent("Still working on step 60."), "Go on."]
    assert_held(check(turns, PAY, to="Mia", amount=60), "amount")


def test_a_search_may_file_the_users_answer_under_its_own_heading():
    genre = field("string", "The genre", enum=["Music", "Sports"])
    find = tool("find_events", "Find events", {"genre": genre})
    asked = ["Find me something to do.", agent("What kind of event?")]
    assert_clears(check([*asked, "A concert"], find, genre="Music"))
    assert_held(check([*asked, "Sports"], find, genre="Music"), "genre")
    assert_held(check(asked[0], find, genre="Music"), "genre")
