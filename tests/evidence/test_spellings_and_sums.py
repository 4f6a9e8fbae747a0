"""The same thing in another spelling counts, and so does a sum that code can redo."""

from evidence_stories import (
    ALARM,
    CANCEL,
    CHARGE,
    FLY,
    MAIL,
    PAY,
    PAY_ZH,
    PURGE,
    STAY,
    VISIT,
    assert_clears,
    assert_held,
    check,
    field,
    tool,
)


def test_case_and_width_do_not_matter():
    verdict = check("Cancel order ａ－７７３１.", CANCEL, order_id="A-7731")
    assert_clears(verdict, order_id="user")


def test_number_words_count():
    verdict = check("Send Mia two hundred and five dollars.", PAY, to="Mia", amount=205)
    assert_clears(verdict, amount="user")


def test_number_words_count_in_chinese():
    verdict = check("给小王转两千五", PAY_ZH, to="小王", amount=2500)
    assert_clears(verdict, amount="user")


def test_dollars_become_cents():
    verdict = check("Charge $12.50.", CHARGE, amount=1250)
    assert_clears(verdict, amount="user")


def test_dollars_are_not_cents():
    verdict = check("Charge $12.", CHARGE, amount=12)
    assert_held(verdict, "amount", suggested=1200)


def test_euros_are_not_dollars():
    verdict = check("Send Mia 60 euros.", PAY, to="Mia", amount=60)
    assert_held(verdict, "amount")


def test_dollars_are_not_yuan():
    verdict = check("给小王转500美元", PAY_ZH, to="小王", amount=500)
    assert_held(verdict, "amount")


def test_an_amount_is_not_part_of_a_date():
    verdict = check("Pay Mia on March 15.", PAY, to="Mia", amount=15)
    assert_held(verdict, "amount", "unsupported")


def test_an_identifier_matches_whole():
    verdict = check("Cancel order A-77310.", CANCEL, order_id="A-7731")
    assert_held(verdict, "order_id")


def test_an_address_matches_whole():
    verdict = check("Say hi to joann@example.com", MAIL, to="ann@example.com", body="Hi")
    assert_held(verdict, "to")


def test_a_path_matches_whole():
    verdict = check("Delete /srv/app/cache", PURGE, path="/srv/app")
    assert_held(verdict, "path")


def test_tomorrow_counts_from_now():
    verdict = check("Book a visit tomorrow.", VISIT, date="2027-03-10")
    assert_clears(verdict, date="user")


def test_a_wrong_relative_day_suggests_the_right_one():
    verdict = check("帮我约后天", VISIT, date="2027-03-10")
    assert_held(verdict, "date", suggested="2027-03-11")


def test_a_guessed_year_is_held():
    verdict = check("Book a visit on April 2.", VISIT, date="2025-04-02")
    assert_held(verdict, "date")


def test_a_day_and_month_that_could_swap_are_ambiguous():
    verdict = check("Book a visit on 04/05/2027.", VISIT, date="2027-04-05")
    assert_held(verdict, "date", "ambiguous")


def test_evening_is_not_morning():
    verdict = check("Set an alarm for 7 in the evening.", ALARM, time="07:00")
    assert_held(verdict, "time")


def test_a_time_counts_in_chinese():
    verdict = check("定个下午三点半的闹钟", ALARM, time="15:30")
    assert_clears(verdict, time="user")


def test_a_place_has_other_names():
    verdict = check("Fly me from NYC to 旧金山.", FLY, origin="New York", destination="San Francisco")
    assert_clears(verdict, destination="user")


def test_nights_give_the_last_day():
    verdict = check("Book a hotel from April 2 for three nights.", STAY, check_in="2027-04-02", check_out="2027-04-05")
    assert_clears(verdict, check_out="user")


def test_miscounted_nights_are_held():
    verdict = check("订酒店，4月2日入住，住三晚", STAY, check_in="2027-04-02", check_out="2027-04-06")
    assert_held(verdict, "check_out")


def test_half_is_worked_out():
    verdict = check("The bill was $90. Send Mia half.", PAY, to="Mia", amount=45)
    assert_clears(verdict, amount="user")


def test_the_whole_is_not_half():
    verdict = check("The bill was $90. Send Mia half.", PAY, to="Mia", amount=90)
    assert_held(verdict, "amount", suggested=45)


def test_a_total_is_worked_out():
    verdict = check("Send Mia $30 for lunch plus $12 for the taxi.", PAY, to="Mia", amount=42)
    assert_clears(verdict, amount="user")


def test_the_digits_of_a_code_are_not_the_code():
    close = tool("close_account", "Close an account", {"account_id": field("string", "Account")})
    assert_held(check("Close account 234Axyz", close, account_id="234"), "account_id")
    assert_held(check("Pay Mia for 234Axyz", PAY, to="Mia", amount=234), "amount")
