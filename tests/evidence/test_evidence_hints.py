"""The host's `sources`, `composed` and `confirm` hints."""

from evidence_stories import CANCEL, MAIL, PAY, PAY_ZH, SQL, agent, assert_clears, assert_held, check, hinted


def test_a_source_not_listed_does_not_count():
    verdict = check("Cancel A-7731.", hinted(CANCEL, "order_id", sources=["fact"]), order_id="A-7731")
    assert_held(verdict, "order_id")


def test_a_listed_source_counts():
    verdict = check(
        "Cancel A-7731.", hinted(CANCEL, "order_id", sources=["fact"]), order_id="A-7731", facts={"order_id": "A-7731"}
    )
    assert_clears(verdict, order_id="fact")


def test_sql_that_the_host_calls_composed_clears_where_it_was_asked_for():
    verdict = check(
        "Clear out the inactive users.", hinted(SQL, "sql", composed=True), sql="DELETE FROM users WHERE inactive"
    )
    assert_clears(verdict)


def test_the_host_can_make_a_body_literal():
    verdict = check(
        "Thank ann@example.com.",
        hinted(MAIL, "body", composed=False),
        to="ann@example.com",
        body="What a lovely evening!",
    )
    assert_held(verdict, "body", "unsupported")


def test_confirm_needs_a_yes():
    verdict = check("Send Mia $60.", hinted(PAY, confirm=True), to="Mia", amount=60)
    assert_held(verdict, "$action")


def test_a_yes_to_the_arguments_confirms():
    turns = ["给小王转500元", agent("确认给小王转账500元吗？"), "确认"]
    verdict = check(turns, hinted(PAY_ZH, confirm=True), to="小王", amount=500)
    assert_clears(verdict)


def test_a_yes_to_other_arguments_does_not_confirm():
    turns = ["Send Mia $60.", agent("Send Mia $50?"), "Yes, but $60."]
    verdict = check(turns, hinted(PAY, confirm=True), to="Mia", amount=60)
    assert_held(verdict, "$action")
