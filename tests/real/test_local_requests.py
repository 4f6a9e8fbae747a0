"""The real models fill what code leaves open."""

import pytest

from askgate import Gate

pytestmark = pytest.mark.real

TABLE = {"restaurant_name": {"type": "string", "description": "Name of the restaurant"}}
GENRE = {"genre": {"type": "string", "description": "Genre of the film"}}
OFFER = ["Find me somewhere to eat in Leeds.", "How about Copper Kettle? It is well liked."]


def check(turns, properties, name="find"):
    messages = [{"role": ("user", "assistant")[index % 2], "content": turn} for index, turn in enumerate(turns)]
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return Gate("local").check(messages, {"name": name, "inputSchema": schema})


def test_an_offer_that_the_user_took_is_filled():
    verdict = check([*OFFER, "Yes, book it."], TABLE, "book_table")
    assert (verdict.cleared, verdict.arguments) == (True, {"restaurant_name": "Copper Kettle"})


def test_an_offer_that_the_user_turned_down_is_not():
    verdict = check([*OFFER, "No, not that one."], TABLE, "book_table")
    assert (verdict.arguments, verdict.unresolved) == ({}, ["restaurant_name", "$action"])


def test_a_plain_word_is_filled_with_its_quote():
    verdict = check(["I feel like a horror film tonight."], GENRE)
    assert verdict.arguments == {"genre": "horror"}
    assert "horror" in verdict.slots[0].quote


def test_what_nobody_said_is_asked_for():
    assert check(["Find me a film for tonight."], GENRE).unresolved == ["genre"]


def test_an_option_is_found_in_another_language():
    season = {
        "season": {"type": "string", "description": "出行的季节", "enum": ["spring", "summer", "autumn", "winter"]}
    }
    assert check(["我想冬天去旅行"], season).arguments == {"season": "winter"}


def test_a_long_conversation_is_searched():
    chatter = ["The weather has been mild and the garden is doing well.", "That is good to hear."] * 60
    verdict = check(["I feel like a horror film tonight.", "Noted.", *chatter, "Go on."], GENRE)
    assert verdict.arguments == {"genre": "horror"}


def test_the_later_of_two_offers_is_filled():
    turns = [*OFFER, "Anything else?", "How about Tin Lantern? It is quieter.", "Yes, book it."]
    assert check(turns, TABLE, "book_table").arguments == {"restaurant_name": "Tin Lantern"}


def test_a_name_is_filled_whole():
    turns = [OFFER[0], "How about Salt and Cedar?", "Yes, book Salt and Cedar."]
    assert check(turns, TABLE, "book_table").arguments == {"restaurant_name": "Salt and Cedar"}


@pytest.mark.parametrize("said", ["Hello! Can you book a table?", "I'd like to eat.", "Book something nearby."])
def test_a_greeting_a_verb_or_a_placeholder_is_no_name(said):
    assert check([said], TABLE, "book_table").arguments == {}


def test_an_offered_name_is_rechecked_only_beside_a_question():
    day = {"day": {"type": "string", "format": "date"}}
    assert check([*OFFER, "Yes, book it."], TABLE | day, "book_table").unresolved == ["day", "restaurant_name"]


def test_a_day_that_could_be_either_end_is_rechecked():
    days = {name: {"type": "string", "format": "date"} for name in ("start_date", "end_date")}
    assert set(check(["I need a van on 20 March 2027."], days).unresolved) == set(days)
    assert check(["I need a van from 20 March 2027."], days).unresolved == ["end_date"]


def test_a_name_with_a_small_word_in_it_is_filled_whole():
    turns = [OFFER[0], "How about Supper with Friends?", "Yes, book Supper with friends."]
    assert check(turns, TABLE, "book_table").arguments == {"restaurant_name": "Supper with Friends"}


def test_the_users_newest_name_replaces_one_that_was_read_back():
    turns = ["Book the restaurant Copper Kettle.", "A table at Copper Kettle?", "Actually I would prefer Tin Lantern."]
    assert check(turns, TABLE, "book_table").arguments == {"restaurant_name": "Tin Lantern"}


def test_a_song_is_filled_without_its_singer():
    song = {"song_name": {"type": "string", "description": "Name of the song"}}
    turns = ["Find me some music.", "How about Salt Roads by Ana Ruiz?", "Yes, play it."]
    assert check(turns, song, "play_song").arguments == {"song_name": "Salt Roads"}


@pytest.mark.parametrize("words", ["tags still on", "the label is still on", "with the seal on"])
def test_words_that_do_not_name_a_yes_or_no_fact_leave_it_open(words):
    facts = {"used": {"type": "boolean", "description": "the item has been used"}}
    clauses = [{"id": "unused", "rules": [{"require": {"fact": "used", "is": False}}]}]
    judgement = Gate("local", policy={"facts": facts, "clauses": clauses}).judge(
        f"I want to return the jacket, {words}."
    )
    assert (judgement.decision, judgement.missing_fields) == ("insufficient", ["used"])
