import asyncio
from pathlib import Path

import pytest
from errands_of_ana import NOW, book_train, close_account, find_hotels, order, pay, slot, user

from askgate import Gate, InputError, NotCleared, UnknownVerdict

ASK = [user("Send Mia some money")]
GUESS = {"to": "Mia", "amount": 50}
RETURNS = Path(__file__).parents[2] / "data/policies/returns.yaml"


@pytest.mark.parametrize("thread", ["t", None])
def test_an_answer_replaces_the_guess_and_clears_the_call(cached, thread):
    asked = cached.check(ASK, pay, GUESS, thread=thread)
    cleared = cached.answer(asked.id, {"amount": 60})
    assert (asked.action, cleared.action) == ("ask", "execute")
    assert (slot(cleared, "amount").source, slot(cleared, "amount").quote) == ("user", "60")
    assert cached.run(cleared.id, pay) == {"paid": 60, "to": "Mia"}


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


def test_stop_refuses(cached):
    asked = cached.check(ASK, pay, GUESS, thread="t")
    assert cached.answer(asked.id, {"amount": "stop"}).action == "refuse"


def test_each_answer_reaches_its_own_call(cached):
    said = [user("Send Mia and Bob some money")]
    mia = cached.check(said, pay, GUESS, thread="t", call_id="1")
    bob = cached.check(said, pay, {"to": "Bob", "amount": 60}, thread="t", call_id="2")
    assert cached.answer(mia.id, {"amount": 60}).arguments == {"to": "Mia", "amount": 60}
    for call_id in ("2", None):
        assert cached.check(said, pay, {"to": "Bob", "amount": 60}, thread="t", call_id=call_id).action == "ask"
    assert cached.answer(bob.id, {"amount": 5}).arguments == {"to": "Bob", "amount": 5}


@pytest.mark.parametrize("call_id", ["2", None])
def test_the_agents_next_try_is_not_asked_again(cached, call_id):
    cached.answer(cached.check(ASK, pay, GUESS, thread="t", call_id="1").id, {"amount": 60})
    assert cached.check(ASK, pay, {"to": "Mia", "amount": 60}, thread="t", call_id=call_id).action == "execute"
    stale = cached.check(ASK, pay, GUESS, thread="t")
    assert (stale.action, slot(stale, "amount").suggested) == ("ask", 60)


def test_checking_the_answered_call_again_replays_its_cleared_verdict(cached):
    cleared = cached.answer(cached.check(ASK, pay, GUESS, thread="t", call_id="1").id, {"amount": 60})
    assert cached.check(ASK, pay, GUESS, thread="t", call_id="1") == cleared


def test_later_words_outrank_an_answer(cached):
    cached.answer(cached.check(ASK, pay, GUESS, thread="t").id, {"amount": 60})
    said = [*ASK, user("Actually, make it 70")]
    assert cached.check(said, pay, {"to": "Mia", "amount": 60}, thread="t").unresolved == ["amount"]
    assert cached.check(said, pay, {"to": "Mia", "amount": 70}, thread="t").action == "execute"


def test_an_answer_is_evidence_for_the_next_tool(cached):
    def pin_map(city: str):
        """Save a city on the map."""

    said = [user("Find me 4 star hotels and pin the place on my map")]
    cached.answer(cached.check(said, find_hotels, {"stars": 4}, thread="t").id, {"city": "Oslo"})
    assert cached.check(said, pin_map, {"city": "Oslo"}, thread="t").action == "execute"
    assert cached.check(said, pin_map, {"city": "Bergen"}, thread="t").action == "ask"


def test_a_form_sent_twice_counts_once(cached):
    asked = cached.check(ASK, pay, GUESS, thread="t")
    cleared = cached.answer(asked.id, {"amount": 60})
    assert cached.answer(asked.id, {"amount": 60}) == cleared
    cached.run(cleared.id, pay)
    assert cached.answer(asked.id, {"amount": 60}) == cleared
    with pytest.raises(InputError, match="already been run"):
        cached.answer(asked.id, {"amount": 70})


def test_a_second_answer_withdraws_the_first_ones_verdict(cached):
    asked = cached.check(ASK, pay, GUESS, thread="t")
    first, second = (cached.answer(asked.id, {"amount": amount}) for amount in (60, 70))
    with pytest.raises(NotCleared, match="replaced"):
        cached.run(first.id, pay)
    assert cached.run(second.id, pay)["paid"] == 70


def test_consent_covers_the_arguments_that_were_shown(cached):
    said = [user("Close accounts A-17 and A-18")]
    asked = cached.check(said, close_account, {"account": "A-17"}, thread="t", call_id="1")
    assert cached.answer(asked.id, {"$action": "yes"}).action == "execute"
    changed = cached.check(said, close_account, {"account": "A-18"}, thread="t", call_id="1")
    assert changed.unresolved == ["$action"]
    with pytest.raises(InputError, match="has changed"):
        cached.answer(asked.id, {"$action": "go ahead"})
    assert cached.answer(changed.id, {"$action": False}).action == "refuse"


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


def test_bad_input_names_its_cause(cached):
    asked = cached.check(ASK, pay, GUESS, thread="t")
    with pytest.raises(InputError, match=r"'amout' is no slot.*amount"):
        cached.answer(asked.id, {"amout": 60})
    with pytest.raises(InputError, match="answers is a str"):
        cached.answer(asked.id, "60")
    for strange in ("0" * 32, asked, "a\0"):
        with pytest.raises(UnknownVerdict):
            cached.answer(strange, {})


def test_awkward_text_survives_the_store(cached):
    said = [user("Send Mia\0 some money \ud83d")]
    asked = cached.check(said, pay, GUESS | {"memo": "a\0b"}, thread="t", facts={"note": "\ud83d"})
    assert cached.answer(asked.id, {"amount": 60}).arguments["memo"] == "a\0b"


def test_the_async_twins_do_the_same(cached):
    async def apay(to, amount):
        return amount

    async def story():
        asked = await cached.acheck(ASK, pay, GUESS, thread="t")
        cleared = await cached.aanswer(asked.id, {"amount": 60})
        return [await cached.arun(cleared.id, function) for function in (apay, pay)]

    assert asyncio.run(story()) == [60, 60]


def test_an_amount_answered_for_one_payee_is_a_guess_for_the_next(cached):
    said = [user("Send Mia some money")]
    asked = cached.check(said, pay, GUESS, thread="t")
    cached.run(cached.answer(asked.id, {"amount": 60}).id, pay)
    said.append(user("Now pay Carol"))
    assert cached.check(said, pay, {"to": "Carol", "amount": 60}, thread="t").unresolved == ["amount"]


def test_a_call_filled_wholly_by_form_lends_nothing_to_its_sibling(cached):
    asked = cached.check("Make two payments", pay, {}, thread="t", call_id="a")
    cached.answer(asked.id, {"to": "Mia", "amount": 60})
    sibling = cached.check("Make two payments", pay, {"to": "Carol"}, thread="t", call_id="b")
    assert sibling.arguments == {"to": "Carol"}


def test_an_answer_does_not_follow_a_call_that_the_agent_gives_another_payee(cached):
    said = [user("Send Mia and Bob some money")]
    cached.answer(cached.check(said, pay, GUESS, thread="t", call_id="1").id, {"amount": 50})
    assert cached.check(said, pay, {"to": "Bob", "amount": 50}, thread="t", call_id="1").unresolved == ["amount"]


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


def test_awkward_text_survives_without_a_thread(cached):
    asked = cached.check([user("Send Mia \ud83d some money")], pay, GUESS)
    assert cached.answer(asked.id, {"amount": 60}).action == "execute"
