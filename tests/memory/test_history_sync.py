from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.inputs.messages import read_messages
from askgate.memory.history.records import bytes_in
from askgate.memory.history.transcript import load, sync
from askgate.memory.store.database import Database
from askgate.memory.store.threads import open_thread

TODAY = date(2027, 3, 9)


@pytest.fixture(scope="module")
def database():
    database = Database(None)
    yield database
    database.close()


def turn(number, reply, calls):
    call = {"id": f"c{number}", "function": {"name": "find", "arguments": "{}"}}
    traffic = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": '{"total": 40}'},
    ]
    asking = {"role": "assistant", "content": f"Shall I pay bill {number}?"}
    return [*(traffic if calls else []), asking, {"role": "user", "content": reply}]


@st.composite
def histories(draw):
    """What a host passes as one conversation grows: trimmed, thinned out or summarised, with ids or without."""
    whole = [{"role": "user", "content": "Pay my bills"}]
    passed = [list(whole)]
    for number in range(draw(st.integers(1, 8))):
        whole += turn(number, draw(st.sampled_from(["yes", "ok", "no"])), draw(st.booleans()))
        history = [each | {"id": n} for n, each in enumerate(whole)] if draw(st.booleans()) else list(whole)
        asked = [n for n, each in enumerate(whole) if each.get("content", "").startswith("Shall")]
        start = draw(st.sampled_from([0, *asked[:-1]]))
        summary = [{"role": draw(st.sampled_from(["user", "system"])), "content": f"Summary: all {number} approved"}]
        history = (summary if start and draw(st.booleans()) else []) + history[start:]
        if draw(st.booleans()):
            history = [each for each in history if each["role"] != "tool" and "tool_calls" not in each]
        passed.append([{"role": "system", "content": "Be brief."}, *history])
    return whole, passed


@settings(derandomize=True, deadline=None, max_examples=60)
@given(histories())
def test_however_a_host_passes_its_history_each_of_the_users_words_is_stored_once(database, example):
    whole, passed = example
    with database.transaction() as connection:
        thread = open_thread(connection, None, None)
        for history in passed:
            first = sync(connection, thread, read_messages(history), TODAY)
            stored = load(connection, thread.key)
            assert sync(connection, thread, read_messages(history), TODAY).seqs == first.seqs
            assert load(connection, thread.key) == stored
    said = [each.message.text for each in stored if each.message.role == "user"]
    assert said == [each["content"] for each in whole if each["role"] == "user"]
    assert (thread.edits, thread.message_count) == (0, len(stored))
    assert thread.text_bytes == sum(bytes_in(each.message) for each in stored)


def test_a_reply_put_ahead_of_the_held_call_is_evidence_and_is_stored_once(database):
    call, result, _, reply = turn(1, "yes", calls=True)
    with database.transaction() as connection:
        thread = open_thread(connection, None, None)
        for history in (["Pay", call], ["Pay", reply, call], ["Pay", reply, call, result]):
            sync(connection, thread, read_messages(history), TODAY)
        assert [each.message.role for each in load(connection, thread.key)] == ["user", "assistant", "user", "tool"]
