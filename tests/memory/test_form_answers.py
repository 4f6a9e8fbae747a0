import asyncio
from pathlib import Path

import pytest
from errands_of_ana import NOW, book_train, close_account, find_hotels, order, pay, slot, user

from askgate import Gate, InputError, NotCleared, UnknownVerdict

ASK = [user("Send Mia some money")]
GUESS = {"to": "Mia", "amount": 50}
RETURNS = Path(__file__).parents[2] / "data/policies/returns.yaml"


@pytest.mark.parametrize("thread", ["t", None])
def test_an_answer_replaces_the_guess_and_clears_the_call(remembering, thread):
    asked = remembering.check(ASK, pay, GUESS, thread=thread)
    cleared = remembering.answer(asked.id, {"amount": 60})
    assert (asked.action, cleared.action) == ("ask", "execute")
    assert (slot(cleared, "amount").source, slot(cleared, "amount").quote) == ("user", "60")
    assert remembering.run(cleared.id, pay) == {"paid": 60, "to": "Mia"}


@pytest.mark.parametrize(("text", "amount"), [("60", 60), (" 60.5 ", 60.5), ("$60", 60), ("sixty", 60), ("yes", 50)])
def test_text_is_read_into_the_slots_type(text, amount):
    gate = Gate()
    cleared = gate.answer(gate.check(ASK, pay, GUESS).id, {"amount": text})
    assert (cleared.action, cleared.arguments["amount"]) == ("execute", amount)


def test_a_spoken_date_counts_from_the_checks_day():
    gate = Gate()
    asked = gate.check("A train to Oslo, by the window", book_train, {"destination": "Oslo", "seat": "window"}, now=NOW)
    assert gate.answer(asked.id, {"day": "tomorrow"}).arguments["day"] == "2027-03-10"


@pytest.mark.parametrize("text", [None, "", "  ", "What is the fee?", "I don't know", "no", "up to you", "lots", [1]])
def test_what_is_no_answer_settles_nothing(text):
    gate = Gate()
    assert gate.answer(gate.check(ASK, pay, GUESS).id, {"amount": text}).unresolved == ["amount"]


@pytest.mark.parametrize("text", ["up to you", "随便"])
def test_up_to_you_accepts_a_guess_short_of_the_red_line(text):
    gate = Gate()
    asked = gate.check("Find hotels in Oslo", find_hotels, {"city": "Oslo", "stars": 4})
    assert (asked.action, gate.answer(asked.id, {"stars": text}).action) == ("ask", "assume")


def test_stop_refuses(remembering):
    asked = remembering.check(ASK, pay, GUESS, thread="t")
    assert remembering.answer(asked.id, {"amount": "stop"}).action == "refuse"


def test_each_answer_reaches_its_own_call(remembering):
    said = [user("Send Mia and Bob some money")]
    mia = remembering.check(said, pay, GUESS, thread="t", call_id="1")
    bob = remembering.check(said, pay, {"to": "Bob", "amount": 60}, thread="t", call_id="2")
    assert remembering.answer(mia.id, {"amount": 60}).arguments == {"to": "Mia", "amount": 60}
    for call_id in ("2", None):
        assert remembering.check(said, pay, {"to": "Bob", "amount": 60}, thread="t", call_id=call_id).action == "ask"
    assert remembering.answer(bob.id, {"amount": 5}).arguments == {"to": "Bob", "amount": 5}


@pytest.mark.parametrize("call_id", ["2", None])
def test_the_agents_next_try_is_not_asked_again(remembering, call_id):
    remembering.answer(remembering.check(ASK, pay, GUESS, thread="t", call_id="1").id, {"amount": 60})
    assert remembering.check(ASK, pay, {"to": "Mia", "amount": 60}, thread="t", call_id=call_id).action == "execute"
    stale = remembering.check(ASK, pay, GUESS, thread="t")
    assert (stale.action, slot(stale, "amount").suggested) == ("ask", 60)


def test_checking_the_answered_call_again_replays_its_cleared_verdict(remembering):
    cleared = remembering.answer(remembering.check(ASK, pay, GUESS, thread="t", call_id="1").id, {"amount": 60})
    assert remembering.check(ASK, pay, GUESS, thread="t", call_id="1") == cleared


def test_later_words_outrank_an_answer(remembering):
    remembering.answer(remembering.check(ASK, pay, GUESS, thread="t").id, {"amount": 60})
    said = [*ASK, user("Actually, make it 70")]
    assert remembering.check(said, pay, {"to": "Mia", "amount": 60}, thread="t").unresolved == ["amount"]
    assert remembering.check(said, pay, {"to": "Mia", "amount": 70}, thread="t").action == "execute"


def test_an_answer_is_evidence_for_the_next_tool(remembering):
    def pin_map(city: str):
        """Save a city on the map."""

    said = [user("Find me 4 star hotels and pin the place on my map")]
    remembering.answer(remembering.check(said, find_hotels, {"stars": 4}, thread="t").id, {"city": "Oslo"})
    assert remembering.check(said, pin_map, {"city": "Oslo"}, thread="t").action == "execute"
    assert remembering.check(said, pin_map, {"city": "Bergen"}, thread="t").action == "ask"


def test_a_form_sent_twice_counts_once(remembering):
    asked = remembering.check(ASK, pay, GUESS, thread="t")
    cleared = remembering.answer(asked.id, {"amount": 60})
    assert remembering.answer(asked.id, {"amount": 60}) == cleared
    remembering.run(cleared.id, pay)
    assert remembering.answer(asked.id, {"amount": 60}) == cleared
    with pytest.raises(InputError, match="already been run"):
        remembering.answer(asked.id, {"amount": 70})


def test_a_second_answer_withdraws_the_first_ones_verdict(remembering):
    asked = remembering.check(ASK, pay, GUESS, thread="t")
    first, second = (remembering.answer(asked.id, {"amount": amount}) for amount in (60, 70))
    with pytest.raises(NotCleared, match="replaced"):
        remembering.run(first.id, pay)
    assert remembering.run(second.id, pay)["paid"] == 70


def test_consent_covers_the_arguments_that_were_shown(remembering):
    said = [user("Close accounts A-17 and A-18")]
    asked = remembering.check(said, close_account, {"account": "A-17"}, thread="t", call_id="1")
    assert remembering.answer(asked.id, {"$action": "yes"}).action == "execute"
    changed = remembering.check(said, close_account, {"account": "A-18"}, thread="t", call_id="1")
    assert changed.unresolved == ["$action"]
    with pytest.raises(InputError, match="has changed"):
        remembering.answer(asked.id, {"$action": "go ahead"})
    assert remembering.answer(changed.id, {"$action": False}).action == "refuse"


def test_a_nested_slot_or_its_whole_list_can_be_answered():
    gate = Gate()
    call = {"items": [{"name": "pens", "quantity": 3}, {"name": "folders", "quantity": 9}]}
    asked = gate.check("Order 3 pens and some folders", order, call)
    assert gate.answer(asked.id, {"items[1].quantity": 2}).arguments["items"][1]["quantity"] == 2
    whole = gate.answer(asked.id, {"items": [{"name": "ink", "quantity": 1}]})
    assert (whole.action, whole.arguments) == ("execute", {"items": [{"name": "ink", "quantity": 1}]})


def test_a_policys_facts_are_answered_like_arguments(store):
    def request_return(order_id: str):
        """Request a return."""

    gate = Gate(policy=RETURNS, store=store)
    truth = {"item_type": "regular", "print_defect": "no", "received_on": "2026-10-18", "opened": False}
    truth |= {"resaleable": "yes", "proof": "order screenshot"}
    context = {"now": "2026-10-20", "scope": {"store": "campus"}, "thread": "t"}
    verdict = gate.check("I want to return order A-17", request_return, {"order_id": "A-17"}, **context)
    while verdict.action == "ask":
        verdict = gate.answer(verdict.id, {each.slot: truth.get(each.slot) for each in verdict.questions})
    assert (verdict.action, verdict.arguments) == ("execute", {"order_id": "A-17"})
    assert gate.judge([], **context).decision == "eligible"


def test_bad_input_names_its_cause(remembering):
    asked = remembering.check(ASK, pay, GUESS, thread="t")
    with pytest.raises(InputError, match=r"'amout' is no slot.*amount"):
        remembering.answer(asked.id, {"amout": 60})
    with pytest.raises(InputError, match="answers is a str"):
        remembering.answer(asked.id, "60")
    for strange in ("0" * 32, asked, "a\0"):
        with pytest.raises(UnknownVerdict):
            remembering.answer(strange, {})


def test_awkward_text_survives_the_store(remembering):
    said = [user("Send Mia\0 some money \ud83d")]
    asked = remembering.check(said, pay, GUESS | {"memo": "a\0b"}, thread="t", facts={"note": "\ud83d"})
    assert remembering.answer(asked.id, {"amount": 60}).arguments["memo"] == "a\0b"


def test_the_async_twins_do_the_same(remembering):
    async def apay(to, amount):
        return amount

    async def story():
        asked = await remembering.acheck(ASK, pay, GUESS, thread="t")
        cleared = await remembering.aanswer(asked.id, {"amount": 60})
        return [await remembering.arun(cleared.id, function) for function in (apay, pay)]

    assert asyncio.run(story()) == [60, 60]


def test_an_amount_answered_for_one_payee_is_a_guess_for_the_next(remembering):
    said = [user("Send Mia some money")]
    asked = remembering.check(said, pay, GUESS, thread="t")
    remembering.run(remembering.answer(asked.id, {"amount": 60}).id, pay)
    said.append(user("Now pay Carol"))
    assert remembering.check(said, pay, {"to": "Carol", "amount": 60}, thread="t").unresolved == ["amount"]


def test_a_call_filled_wholly_by_form_lends_nothing_to_its_sibling(remembering):
    asked = remembering.check("Make two payments", pay, {}, thread="t", call_id="a")
    remembering.answer(asked.id, {"to": "Mia", "amount": 60})
    sibling = remembering.check("Make two payments", pay, {"to": "Carol"}, thread="t", call_id="b")
    assert sibling.arguments == {"to": "Carol"}


def test_an_answer_does_not_follow_a_call_that_the_agent_gives_another_payee(remembering):
    said = [user("Send Mia and Bob some money")]
    remembering.answer(remembering.check(said, pay, GUESS, thread="t", call_id="1").id, {"amount": 50})
    assert remembering.check(said, pay, {"to": "Bob", "amount": 50}, thread="t", call_id="1").unresolved == ["amount"]


def test_a_stop_outlasts_thanks_and_a_replay_outlasts_a_summary():
    gate, said = Gate(), [*ASK, *(user(f"By the way, note {letter}") for letter in "abcdefgh")]
    stopped = gate.answer(gate.check(said, pay, GUESS, thread="t", call_id="1").id, {"amount": "stop"})
    assert gate.check(gate.thread("t").summarise(keep=2), pay, GUESS, thread="t", call_id="1") == stopped
    assert gate.check([*said, user("Thanks")], pay, GUESS, thread="t", call_id="1").action == "refuse"


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Ann, Bob", ["Ann", "Bob"]),
        ("ann@example.org,bob@example.org", ["ann@example.org", "bob@example.org"]),
        ("小王、小李", ["小王", "小李"]),
        ("12 High Street, Leeds", ["12 High Street, Leeds"]),
        ('["Lee, Ann"]', ["Lee, Ann"]),
    ],
)
def test_a_list_can_be_typed_as_text(text, items):
    def post(recipients: list[str]):
        """Post the letter."""

    gate = Gate()
    assert gate.answer(gate.check("Post it", post, {}).id, {"recipients": text}).arguments == {"recipients": items}


def test_awkward_text_survives_without_a_thread(remembering):
    asked = remembering.check([user("Send Mia \ud83d some money")], pay, GUESS)
    assert remembering.answer(asked.id, {"amount": 60}).action == "execute"
