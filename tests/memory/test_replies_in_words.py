import pytest
from errands_of_ana import NOW, agent, book_train, close_account, find_hotels, pay, user

from askgate import Gate

GUESS = {"to": "Mia", "amount": 50}


def after(reply, tool, call, opening, shown, gate=None):
    gate, said = gate or Gate(), [user(opening)]
    asked = gate.check(said, tool, call, thread="t", now=NOW)
    assert asked.action == "ask"
    said += [agent(asked.questions[0].text)] if shown else []
    return gate.check([*said, user(reply)], tool, call, thread="t", now=NOW)


either_way = pytest.mark.parametrize("shown", [True, False], ids=["question in history", "question left out"])


@either_way
@pytest.mark.parametrize(
    ("reply", "action"),
    [
        *((reply, "execute") for reply in ("Yes", "yes please", "Yes, 50 is right", "对")),
        *(
            (reply, "ask")
            for reply in ("What is the fee?", "No", "Yes, but 60", "hmm", "Up to you", "你决定", "whatever")
        ),
        *((reply, "refuse") for reply in ("Stop", "cancel", "算了")),
    ],
)
def test_a_reply_to_a_guess_at_the_red_line(reply, action, shown):
    assert after(reply, pay, GUESS, "Send Mia some money", shown).action == action


@either_way
def test_up_to_you_accepts_a_harmless_guess(cached, shown):
    call = {"city": "Oslo", "stars": 4}
    verdict = after("Up to you", find_hotels, call, "Find hotels in Oslo", shown, cached)
    assert (verdict.action, [line.slot for line in verdict.card.guessed]) == ("assume", ["stars"])


@either_way
@pytest.mark.parametrize(("reply", "action"), [("Yes", "execute"), ("No", "refuse"), ("Up to you", "ask")])
def test_a_reply_to_a_request_for_consent(reply, action, shown):
    assert after(reply, close_account, {"account": "A-17"}, "Close account A-17", shown).action == action


@either_way
def test_a_bare_reply_fills_the_slot_that_was_asked(cached, shown):
    verdict = after("60", pay, None, "Send money to Mia", shown, cached)
    assert (verdict.action, verdict.arguments) == ("execute", {"to": "Mia", "amount": 60})


def test_a_yes_to_something_else_confirms_nothing(cached):
    said = [user("Send Mia some money")]
    cached.check(said, pay, GUESS, thread="t")
    said += [agent("Shall I show your balance first?"), user("Yes")]
    assert cached.check(said, pay, GUESS, thread="t").unresolved == ["amount"]


def test_tomorrow_keeps_the_day_on_which_it_was_said(cached):
    said, call = [user("Book a train to Oslo tomorrow")], {"destination": "Oslo", "day": "2027-03-10"}
    assert cached.check(said, book_train, call, thread="t", now=NOW).unresolved == ["seat"]
    said, call = [*said, user("By the window")], call | {"seat": "window"}
    assert cached.check(said, book_train, call, thread="t", now="2027-03-10").action == "execute"
    late = cached.check(said, book_train, call | {"day": "2027-03-11"}, thread="t", now="2027-03-10")
    assert late.unresolved == ["day"]


def test_a_yes_that_could_be_for_either_of_two_calls_clears_neither(cached):
    def check(said):
        opened = [user("Close accounts A-17 and B-20"), *said]
        return [
            cached.check(opened, close_account, {"account": each}, thread="t", call_id=each).action
            for each in ("A-17", "B-20")
        ]

    assert check([]) == check([user("Yes")]) == ["ask", "ask"]


def test_a_yes_taken_back_in_the_next_breath_confirms_nothing(cached):
    said = [user("Send Mia some money")]
    cached.check(said, pay, GUESS, thread="t")
    assert not cached.check([*said, user("Yes"), user("No, wait")], pay, GUESS, thread="t").cleared


@either_way
@pytest.mark.parametrize("reply", ["Yes, but only after I move the money", "Yes, tomorrow", "好，但是先别急"])
def test_a_yes_with_a_condition_is_no_consent(reply, shown):
    assert after(reply, close_account, {"account": "A-17"}, "Close account A-17", shown).action == "ask"


def test_a_yes_to_one_thing_or_another_is_no_consent():
    said = [user("Close account A-17"), agent("Shall I close account A-17? Or shall I keep it?"), user("Yes")]
    assert Gate().check(said, close_account, {"account": "A-17"}).unresolved == ["$action"]


def test_answering_one_question_does_not_confirm_the_guess_in_another():
    gate, said = Gate(), [user("Send some money")]
    asked = gate.check(said, pay, {"amount": 50}, thread="t")
    said += [agent(" ".join(map(str, asked.questions))), user("To Mia")]
    assert gate.check(said, pay, GUESS, thread="t").unresolved == ["amount"]


def test_a_yes_that_is_taken_back_at_once_confirms_nothing():
    said = [user("Send Mia some money"), agent("Shall I send 50?"), user("Yes"), user("No, wait")]
    assert Gate().check(said, pay, GUESS).unresolved == ["$action", "amount"]


def test_a_rejected_guess_is_not_offered_again_unless_the_user_comes_back_to_it():
    gate = Gate()
    assert "What should it be?" in after("No", pay, GUESS, "Send Mia some money", False, gate).questions[0].text
    said = [user("Send Mia some money"), user("No"), user("Actually, send 50 dollars")]
    assert gate.check(said, pay, GUESS, thread="t", now=NOW).action == "execute"
