from datetime import date

import pytest
from errands_of_ana import agent, close_account, find_hotels, order, pay, user
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import AskgateError, Gate, InputError, NotCleared, OutcomeUnknown, UnknownVerdict

SAID = [user("Send Mia 60 dollars")]
CALL = {"to": "Mia", "amount": 60}


class Bank:
    def __init__(self):
        self.payments = []

    def __call__(self, to, amount, memo=""):
        self.payments.append((to, amount))
        return {"receipt": len(self.payments)}


def fail(**arguments):
    raise TimeoutError


@pytest.mark.parametrize("thread", ["t", None])
def test_a_repeat_returns_the_stored_result(cached, thread):
    bank, verdict = Bank(), cached.check(SAID, pay, CALL, thread=thread)
    verdict.arguments["amount"] = 6000
    assert [cached.run(verdict.id, bank) for _ in range(2)] == [{"receipt": 1}] * 2
    assert bank.payments == [("Mia", 60)]


def test_only_a_calls_latest_cleared_verdict_runs(cached):
    first = cached.check(SAID, pay, CALL, thread="t", call_id="1")
    edited = cached.check(SAID, pay, CALL | {"amount": 600}, thread="t", call_id="1")
    for verdict in (first, edited):
        with pytest.raises(NotCleared):
            cached.run(verdict.id, fail)
    with pytest.raises(UnknownVerdict):
        cached.run("f" * 32, fail)


@pytest.mark.parametrize("words", ["Stop", "Sorry, make it 70"])
def test_a_verdict_that_the_user_has_overtaken_does_not_run(cached, words):
    verdict = cached.check(SAID, pay, CALL, thread="t")
    cached.thread("t").add([*SAID, user(words)])
    with pytest.raises(NotCleared, match="has since changed"):
        cached.run(verdict.id, fail)


def test_a_second_request_leaves_the_first_one_cleared(cached):
    verdict = cached.check(SAID, pay, CALL, thread="t")
    cached.check([*SAID, user("And send Bob 30 too")], pay, {"to": "Bob", "amount": 30}, thread="t")
    assert cached.run(verdict.id, pay)["paid"] == 60


def test_a_tool_that_raises_leaves_the_outcome_unknown_until_it_is_recorded(cached):
    verdict = cached.check(SAID, pay, CALL, thread="t")
    for happened in (False, True):
        with pytest.raises(TimeoutError):
            cached.run(verdict.id, fail)
        with pytest.raises(OutcomeUnknown, match="record"):
            cached.run(verdict.id, pay)
        cached.record(verdict.id, happened=happened, result="R-1")
    assert cached.run(verdict.id, fail) == "R-1"


def test_the_wrong_function_is_found_before_the_claim(cached):
    async def apay(to, amount): ...

    verdict = cached.check(SAID, pay, CALL, thread="t")
    for function in (close_account, apay, "pay"):
        with pytest.raises(InputError):
            cached.run(verdict.id, function)
    assert cached.run(verdict.id, pay)["paid"] == 60


def test_a_result_that_is_no_json_is_kept_as_near_as_can_be(cached):
    verdict, result = cached.check(SAID, pay, CALL, thread="t"), (date(2027, 3, 9), ValueError("odd"))
    assert cached.run(verdict.id, lambda **_: result) is result
    assert cached.run(verdict.id, fail) == ["2027-03-09", "odd"]


def test_the_same_call_id_replays_after_the_run(cached):
    verdict = cached.check(SAID, pay, CALL, thread="t", call_id="1")
    cached.run(verdict.id, pay)
    assert cached.check([*SAID, agent("Done.")], pay, CALL, thread="t", call_id="1") == verdict


@pytest.mark.parametrize("retry", [CALL, {"amount": 60.0, "to": "mia", "memo": "As requested"}])
def test_repeating_a_call_needs_fresh_consent_each_time(cached, retry):
    bank = Bank()
    cached.run(cached.check(SAID, pay, CALL, thread="t").id, bank)
    for _ in range(2):
        again = cached.check(SAID, pay, retry, thread="t")
        assert again.unresolved == ["$action"]
        cached.run(cached.answer(again.id, {"$action": "yes"}).id, bank)
    assert len(bank.payments) == 3


@pytest.mark.parametrize(
    ("words", "action"),
    [
        ("Send Mia another 60", "execute"),
        ("Please send it again", "execute"),
        ("Send Mia 60 dollars", "execute"),
        ("Thanks for sending Mia 60", "ask"),
        ("Did you send Mia 60?", "ask"),
        ("Ok", "ask"),
    ],
)
def test_only_a_new_request_is_fresh_consent(words, action):
    gate = Gate()
    gate.run(gate.check(SAID, pay, CALL, thread="t").id, pay)
    said = [*SAID, agent("I sent Mia 60 dollars."), user(words)]
    assert gate.check(said, pay, CALL, thread="t").action == action


def test_of_two_cleared_verdicts_for_one_call_only_one_runs(cached):
    first, second = (cached.check(SAID, pay, CALL, thread="t", call_id=name) for name in "12")
    cached.run(first.id, pay)
    with pytest.raises(NotCleared, match="fresh consent"):
        cached.run(second.id, fail)


def test_a_search_may_be_repeated(cached):
    for _ in range(2):
        verdict = cached.check("4 star hotels in Oslo", find_hotels, {"city": "Oslo", "stars": 4}, thread="t")
        assert cached.run(verdict.id, lambda **_: "found") == "found"


steps = st.tuples(st.sampled_from(["check", "answer", "run"]), st.integers(0, 20), st.sampled_from([50, 60]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(steps, max_size=14))
def test_in_any_order_only_answered_amounts_are_paid_and_none_twice(story):
    gate, bank, answered, said = Gate(), Bank(), set(), [user("Send Mia some money")]
    verdicts = [gate.check(said, pay, {"to": "Mia"}, thread="t")]
    for step, pick, amount in story:
        verdict = verdicts[-1 - pick % min(len(verdicts), 3)]
        try:
            if step == "check":
                call_id = [None, "1", "2"][pick % 3]
                verdicts.append(gate.check(said, pay, {"to": "Mia", "amount": amount}, thread="t", call_id=call_id))
            elif step == "answer":
                verdicts.append(gate.answer(verdict.id, {"amount": amount}))
                answered.add(("Mia", amount))
            else:
                gate.run(verdict.id, bank)
        except AskgateError:
            pass
    assert set(bank.payments) <= answered
    assert len(set(bank.payments)) == len(bank.payments)


def test_a_form_that_comes_after_another_try_has_run_pays_nothing_more(cached):
    said = [user("Send Mia some money")]
    asked = cached.check(said, pay, {"to": "Mia", "amount": 50}, thread="t")
    cached.run(cached.check([*said, user("60")], pay, {"to": "Mia", "amount": 60}, thread="t").id, pay)
    with pytest.raises(InputError, match="already been run"):
        cached.answer(asked.id, {"amount": 70})


def test_only_one_of_two_cleared_tries_at_a_request_runs(cached):
    said, call = [user("Send Mia 50")], {"to": "Mia", "amount": 50}
    first = cached.check(said, pay, call, thread="t")
    second = cached.check([*said, user("Put it under rent")], pay, call | {"memo": "rent"}, thread="t")
    cached.run(second.id, pay)
    with pytest.raises(NotCleared):
        cached.run(first.id, pay)


def test_a_twin_of_a_call_that_has_run_is_not_replayed_as_cleared(cached):
    def check(call_id):
        return cached.check("Send Mia 50", pay, {"to": "Mia", "amount": 50}, thread="t", call_id=call_id)

    first, _ = check("a"), check("b")
    cached.run(first.id, pay)
    assert check("b").unresolved == ["$action"]


@pytest.mark.parametrize("words", ["No, wait.", "Wait, no, I still need that."])
def test_consent_that_is_taken_back_neither_clears_nor_runs(cached, words):
    said, call = [user("Close account A-17")], {"account": "A-17"}
    agreed = cached.answer(cached.check(said, close_account, call, thread="t").id, {"$action": True})
    assert not cached.check([*said, user(words)], close_account, call, thread="t").cleared
    with pytest.raises(NotCleared):
        cached.run(agreed.id, close_account)


def test_a_reordered_list_is_the_same_call():
    gate, items = Gate(), [{"name": "pens", "quantity": 2}, {"name": "notebooks", "quantity": 3}]
    said = "Order 2 pens and 3 notebooks"
    gate.run(gate.check(said, order, {"items": items}, thread="t").id, order)
    assert gate.check(said, order, {"items": items[::-1]}, thread="t").unresolved == ["$action"]


def test_an_amount_as_text_is_the_same_with_trailing_zeros():
    def wire(to: str, amount: str):
        """Send money."""

    gate = Gate()
    gate.run(gate.check("Send Mia 50", wire, {"to": "Mia", "amount": "50"}, thread="t").id, wire)
    assert gate.check("Send Mia 50", wire, {"to": "Mia", "amount": "50.00"}, thread="t").unresolved == ["$action"]
