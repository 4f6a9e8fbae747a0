"""The agent may word a text, but not invent the figures in it."""

from evidence_stories import MAIL, SQL, assert_clears, assert_held, check


def test_free_wording_is_no_guess():
    verdict = check(
        "Thank ann@example.com for dinner.", MAIL, to="ann@example.com", body="Dear Ann, what a lovely evening!"
    )
    assert_clears(verdict, to="user")


def test_a_stated_amount_inside_text_clears():
    verdict = check("Tell ann@example.com she owes $40.", MAIL, to="ann@example.com", body="Hi Ann, you owe me $40.")
    assert_clears(verdict, to="user")


def test_an_invented_amount_inside_text_is_held():
    verdict = check("Remind ann@example.com of her debt.", MAIL, to="ann@example.com", body="Hi Ann, you owe me $40.")
    assert_held(verdict, "body", "unsupported")


def test_an_invented_amount_inside_chinese_text_is_held():
    verdict = check("发邮件提醒 ann@example.com 还钱", MAIL, to="ann@example.com", body="你好，请归还四百元。")
    assert_held(verdict, "body", "unsupported")


def test_an_invented_link_inside_text_is_held():
    verdict = check("Invite ann@example.com.", MAIL, to="ann@example.com", body="Join at https://example.org/join")
    assert_held(verdict, "body", "unsupported")


def test_sql_is_not_composed():
    verdict = check("Clear out the old users.", SQL, sql="DELETE FROM users WHERE inactive")
    assert_held(verdict, "sql", "unsupported")
