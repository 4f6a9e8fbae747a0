"""What holds for any conversation."""

from evidence_stories import CANCEL, FLY, MAIL, PAY, PURGE, VISIT, agent, check, result, system
from hypothesis import given, settings
from hypothesis import strategies as st

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
PIECES = [
    "Send ",
    "Mia",
    " $60",
    " not ",
    "half",
    "改成",
    "六十元",
    "明天",
    "Yes",
    "? ",
    ". ",
    "\n",
    "İ",
    "ß",
    "６０",
    "ﬁ",
    "½",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), min_size=1, max_size=10).map("".join)


@quick
@given(texts, texts, texts)
def test_any_text_gets_a_verdict(first, second, third):
    turns = [system(third), first, result("lookup", second), agent(second), third]
    verdicts = [check(turns, MAIL, to=first, body=second), *(check(turns, each) for each in (PAY, FLY, VISIT, PURGE))]
    assert {verdict.action for verdict in verdicts} <= {"execute", "assume", "ask", "refuse"}


@quick
@given(st.integers(10, 10**9), st.integers(0, 9), st.integers(1, 9))
def test_a_value_with_one_digit_changed_never_clears(number, place, step):
    digits = list(str(number))
    place %= len(digits)
    digits[place] = str((int(digits[place]) + step) % 10)
    changed = "".join(digits)
    assert check(f"Send Mia ${number}.", PAY, to="Mia", amount=number).cleared
    assert not check(f"Send Mia ${number}.", PAY, to="Mia", amount=int(changed)).cleared
    assert not check(f"取消订单A-{number}", CANCEL, order_id=f"A-{changed}").cleared


@quick
@given(texts, texts, texts)
def test_every_user_quote_is_in_a_message_of_the_user(before, after, reply):
    said = [f"{before} Send Mia $60. {after}", reply]
    verdict = check([said[0], agent("Send Mia $60?"), said[1]], PAY, to="Mia", amount=60)
    quotes = [slot.quote for slot in verdict.slots if slot.source == "user"]
    assert all(quote and any(quote in text for text in said) for quote in quotes)
