import pytest
from errands_of_ana import NOW, book_train, slot, user

CALL = {"destination": "Oslo", "day": "2027-03-10"}
REQUEST = "Book a train to Oslo tomorrow"


def check(gate, said=REQUEST, call=CALL, **context):
    return gate.check(said, book_train, call, now=NOW, **{"user": "ana"} | context)


@pytest.mark.parametrize("call", [CALL, CALL | {"seat": "aisle"}, None])
def test_a_preference_is_a_trusted_default_on_the_card(cached, call):
    cached.preferences("ana")["seat"] = "aisle"
    verdict = check(cached, call=call)
    assert (verdict.cleared, verdict.arguments["seat"], slot(verdict, "seat").source) == (True, "aisle", "preference")
    assert "your saved preference" in str(verdict.card)
    assert check(cached, call=call, user="bob").unresolved == ["seat"]


def test_what_the_user_says_now_overrides_it(cached):
    cached.preferences("ana")["seat"] = "aisle"
    said = f"{REQUEST}, a window seat"
    assert check(cached, said, CALL | {"seat": "window"}).action == "execute"
    assert check(cached, said, CALL | {"seat": "aisle"}).unresolved == ["seat"]
    assert check(cached, said, None).arguments["seat"] == "window"
    assert check(cached, f"{REQUEST}, not an aisle seat").unresolved == ["seat"]
    assert cached.preferences("ana")["seat"] == "aisle"


def test_a_guess_against_it_is_asked_with_the_preference_suggested(cached):
    cached.preferences("ana")["book_train.seat"] = "aisle"
    assert slot(check(cached, call=CALL | {"seat": "window"}), "seat").suggested == "aisle"


def test_one_that_the_schema_forbids_is_not_used(cached):
    cached.preferences("ana")["seat"] = "roof"
    assert slot(check(cached), "seat").doubt == "missing"


def test_an_answer_to_a_slot_marked_remember_outlives_its_thread(cached):
    asked = check(cached, "Book a train to Oslo", {"destination": "Oslo"}, thread="one")
    cached.answer(asked.id, {"seat": "aisle", "day": "2027-03-10"})
    assert dict(cached.preferences("ana")) == {"seat": "aisle"}
    assert check(cached, thread="two").cleared


def test_so_does_an_answer_in_words(cached):
    check(cached, thread="one")
    check(cached, [user(REQUEST), user("Window, please")], CALL | {"seat": "window"}, thread="one")
    assert dict(cached.preferences("ana")) == {"seat": "window"}
