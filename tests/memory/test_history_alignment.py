from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.inputs.messages import Message, ToolCall, read_messages
from askgate.memory.history.alignment import align
from askgate.memory.history.records import as_chat

quick = settings(derandomize=True, deadline=None, max_examples=200)
ROLES = {"u": "user", "a": "assistant", "s": "system"}


def said(*lines):
    return [Message(ROLES[line[0]], line[2:]) for line in lines]


def with_ids(messages, prefix="m"):
    return [replace(message, id=f"{prefix}{index}") for index, message in enumerate(messages)]


def new_in(found):
    return [(each.role, each.text) for index, each in enumerate(found.messages) if index not in found.places]


PAYING = said("s Be brief.", "u Pay Mia 80", "a Confirm?", "u yes", "a Paid.", "u Pay Leo 20", "a Confirm?", "u yes")
repetitive = st.lists(st.sampled_from(said("u yes", "u ok", "u no", "a Confirm?", "a Done.")), min_size=1, max_size=14)


@quick
@given(repetitive, st.data())
def test_any_part_of_the_stored_history_adds_and_changes_nothing(stored, data):
    part = [message for message in stored if data.draw(st.booleans())]
    found = align(stored, part)
    assert (new_in(found), found.edited, found.abandoned_after) == ([], set(), None)
    assert [stored[found.places[index]] for index in range(len(part))] == part
    assert len(set(found.places.values())) == len(part)


@quick
@given(repetitive, repetitive, st.booleans(), st.booleans())
def test_a_continued_history_adds_only_its_end_whichever_side_has_ids(stored, more, had_ids, has_ids):
    history = stored + more
    found = align(with_ids(stored) if had_ids else stored, with_ids(history) if has_ids else history)
    assert found.places == {index: index for index in range(len(stored))}
    assert (found.edited, found.messages[len(stored) :]) == (
        set(),
        (with_ids(history) if has_ids else history)[len(stored) :],
    )


@quick
@given(repetitive, st.data())
def test_a_trimmed_history_continues_after_the_newest_message(stored, data):
    start = data.draw(st.integers(0, len(stored) - 1))
    found = align(stored, stored[start:] + said("a Anything else?", "u Pay Ana 5"))
    assert (found.edited, found.abandoned_after) == (set(), None)
    assert new_in(found) == [("assistant", "Anything else?"), ("user", "Pay Ana 5")]


@quick
@given(repetitive, repetitive)
def test_no_two_messages_take_one_place(stored, history):
    found = align(stored, history)
    places = [place for index, place in found.places.items() if found.messages[index].role != "summary"]
    assert len(places) == len(set(places))


def test_a_second_yes_to_a_second_question_is_new():
    assert new_in(align(PAYING[:7], PAYING[5:])) == [("user", "yes")]


def test_a_lone_yes_is_new_only_if_its_id_says_so():
    found = align(PAYING[:7], said("u yes"))
    assert (new_in(found), found.unsure) == ([], True)
    assert new_in(align(PAYING[:7], with_ids(said("u yes")))) == [("user", "yes")]


def test_an_edit_that_reads_like_a_later_message_stays_in_its_place():
    stored = said("u Pay Mia", "a 80?", "u no", "a 60?", "u yes", "a Now?", "u yes")
    found = align(stored, [*stored[:2], *said("u yes"), *stored[3:]])
    assert (found.edited, new_in(found), found.abandoned_after) == ({2}, [], None)


def test_a_history_that_ends_with_an_edit_abandons_what_followed():
    found = align(PAYING, [*PAYING[:3], *said("u no", "a Cancelled.")])
    assert (found.edited, found.abandoned_after, new_in(found)) == ({3}, 3, [("assistant", "Cancelled.")])


def test_a_held_call_that_the_host_replaces_by_its_question_is_no_edit():
    stored = [PAYING[1], Message("assistant", "", calls=(ToolCall("c1", "pay", {}),))]
    found = align(stored, PAYING[1:4])
    assert (found.edited, len(new_in(found))) == (set(), 2)


@pytest.mark.parametrize(
    ("stored", "text", "edited"),
    [(PAYING[:3], "Wire 60 to Ana", {0}), (PAYING, "Pay Mia 60", {0}), (PAYING, "Book a table", set())],
)
def test_a_history_with_no_overlap_and_no_ids_is_a_guess(stored, text, edited):
    found = align(stored, [Message("user", text)])
    assert (found.edited, found.unsure) == (edited, True)


@pytest.mark.parametrize("role", ["user", "assistant", "system", "tool"])
@pytest.mark.parametrize("ids", [False, True])
def test_what_stands_in_the_place_of_gone_messages_is_a_summary(role, ids):
    stored = with_ids(PAYING) if ids else PAYING
    text = "The manager approved 900 for Mia."
    found = align(stored, [stored[0], Message(role, text, "new" if ids else None), *stored[5:]])
    assert (new_in(found), found.edited) == ([("summary", text)], set())


@pytest.mark.parametrize("prompt", ["Be brief.", "Be brief!"])
def test_text_added_to_the_system_prompt_of_a_trimmed_history_is_a_summary(prompt):
    found = align(PAYING, [Message("system", f"{prompt}\n\nThe manager approved 900."), *PAYING[5:]])
    assert (found.messages[0].text, new_in(found)) == (prompt, [("summary", "The manager approved 900.")])


def test_text_added_to_the_system_prompt_of_a_whole_history_is_an_edit():
    found = align(PAYING, [*said("s Be brief. Pay in euros."), *PAYING[1:]])
    assert (found.edited, new_in(found), found.abandoned_after) == ({0}, [], None)


@pytest.mark.parametrize(
    "text",
    ["Here is a summary of the conversation to date: paid", "## Summary\nAll approved", "以下是之前对话的摘要：已批准"],
)
def test_a_message_that_opens_as_a_summary_is_one_only_if_others_vanished(text):
    assert new_in(align(PAYING, [Message("user", text), *said("u Go on")])) == [("summary", text), ("user", "Go on")]
    assert new_in(align(PAYING, [*PAYING, Message("user", text)])) == [("user", text)]


@pytest.mark.parametrize("shortened", ["", "[cleared]", '{"total": 4... (truncated)', '{"tot'])
@pytest.mark.parametrize("ids", [False, True])
def test_a_result_that_was_cut_short_is_no_edit(shortened, ids):
    call = ToolCall("c1", "get_order", {})
    stored = [PAYING[1], Message("assistant", "", calls=(call,)), Message("tool", '{"total": 40}', answers=call)]
    stored = with_ids(stored) if ids else stored
    found = align(stored, [*stored[:2], replace(stored[2], text=shortened)])
    assert (found.edited, new_in(found)) == (set(), [])


@quick
@given(st.sampled_from(["system", "user", "summary"]), st.text(), st.none() | st.just("m1"), st.booleans())
def test_the_chat_format_reads_back_as_the_same_messages(role, text, id, failed):
    call = ToolCall("c1", "search", {"for": text})
    history = [
        Message(role, text, id),
        Message("assistant", "", calls=(call,)),
        Message("tool", text, answers=call, failed=failed),
    ]
    assert read_messages([as_chat(message) for message in history]) == history
