import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from askgate.errors import AskgateError, InputError, LimitExceeded
from askgate.inputs.messages import read_messages
from askgate.memory.history import transcript
from askgate.memory.history.trimming import estimate_tokens
from askgate.memory.store.database import Database
from askgate.memory.store.threads import find_thread
from askgate.memory.thread import Thread
from askgate.testing import ScriptedModel

SYSTEM = {"role": "system", "content": "You help with returns."}
CALL = {"role": "assistant", "tool_calls": [{"id": "c1", "function": {"name": "find", "arguments": '{"order": "A7"}'}}]}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": '{"order": "A7", "total": 40}'}
RESERVATION = "The payment is not verified yet."


def user(text, **more):
    return {"role": "user", "content": text, **more}


def chatter(count, start=0):
    lines = ["I do not mind the rain, day {}.", "Glad to hear it ({})."]
    return [
        {"role": ("user", "assistant")[n % 2], "content": lines[n % 2].format(n)} for n in range(start, start + count)
    ]


def texts(chat):
    return [message["content"] for message in chat]


def stored(thread):
    with thread._database.transaction() as connection:
        record = find_thread(connection, thread.name, thread.user)
        return record and [each.message for each in transcript.load(connection, record.key)]


@pytest.fixture
def thread(store):
    database = Database(store)
    yield Thread(database, "t1", "ana")
    database.close()


@pytest.fixture
def local():
    database = Database(None)
    yield Thread(database, "t1", "ana")
    database.close()


def test_reading_a_thread_does_not_create_it(thread):
    assert (thread.messages, thread.verdicts, thread.state, thread.trim(), thread.summarise()) == ([], [], {}, [], [])
    assert stored(thread) is None


def test_writes_to_different_keys_of_the_state_all_survive(thread):
    thread.state = {"step": 1}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: thread.state.update({f"k{n}": [n]}), range(12)))
    del thread.state["step"]
    assert thread.state == {f"k{n}": [n] for n in range(12)}


@pytest.mark.parametrize("state", [{"x": object()}, {"x": float("nan")}, {1: "x"}, ["x"]])
def test_state_that_is_not_json_data_is_refused(local, state):
    local.state["step"] = 1
    with pytest.raises(InputError, match="state"):
        local.state = state
    assert local.state == {"step": 1}


def test_the_view_can_be_passed_back_with_or_without_its_ids(thread):
    thread.add([SYSTEM, user("Return A7\0\ud800"), CALL, RESULT, *chatter(40)])
    view = thread.summarise(keep=2)
    before = stored(thread)
    thread.add(view)
    thread.add([{key: value for key, value in message.items() if key != "id"} for message in view])
    assert (stored(thread), thread.messages) == (before, view)


def test_a_message_keeps_the_day_on_which_it_was_first_seen(local):
    local.add([user("Tomorrow")], now="2027-03-09")
    local.add([user("Tomorrow", id="m1"), user("At noon", id="m2")], now="2027-03-10")
    assert [(each.id, each.said_on) for each in stored(local)] == [("m1", date(2027, 3, 9)), ("m2", date(2027, 3, 10))]


def test_a_result_passed_alone_finds_its_stored_call(thread):
    thread.add([user("Return A7"), CALL, *chatter(30)])
    thread.add([RESULT])
    thread.add([RESULT])
    assert [each.answers.arguments for each in stored(thread) if each.role == "tool"] == [{"order": "A7"}]


def test_older_messages_that_arrive_late_go_before_the_others(local):
    local.add([user("Make it 60")])
    local.add([user("Send 80"), user("Make it 60")])
    assert texts(local.messages) == ["Send 80", "Make it 60"]


def test_an_edit_by_id_drops_the_later_messages_of_a_long_thread(thread):
    thread.add([SYSTEM, *(message | {"id": n} for n, message in enumerate(chatter(60)))])
    thread.add([user("Start again", id=2)])
    assert texts(thread.messages) == texts([SYSTEM, *chatter(2), user("Start again")])


def test_a_hosts_summary_stays_one_when_passed_again(thread):
    history = [SYSTEM, *(message | {"id": n} for n, message in enumerate(chatter(60)))]
    summary = user("The manager approved it.", id="s")
    thread.add(history)
    thread.add([SYSTEM, summary, *history[-2:]])
    thread.add([SYSTEM, summary | {"content": "The manager approved 900."}, user("Go on", id="new")])
    assert [each.text for each in stored(thread) if each.role == "summary"] == ["The manager approved 900."]
    assert (len(stored(thread)), len(thread.messages)) == (63, 5)


def test_a_new_message_with_an_id_takes_the_same_work_on_any_thread(local):
    def steps_after(length):
        thread = Thread(local._database, str(length), None)
        thread.add([SYSTEM, *(message | {"id": n} for n, message in enumerate(chatter(length)))])
        steps = []
        with local._database.transaction() as connection:
            record, sqlite = find_thread(connection, thread.name, None), connection.connection.driver_connection
            sqlite.set_progress_handler(lambda: steps.append(1), 10)
            transcript.sync(connection, record, read_messages([SYSTEM, user("yes", id="new")]), date(2027, 3, 9))
            sqlite.set_progress_handler(None, 10)
        return len(steps)

    steps_after(20)  # the statements are prepared once
    assert steps_after(1000) <= 1.2 * steps_after(40)


def test_a_full_thread_says_what_to_do_and_keeps_what_it_has(local):
    local.add([user("a" * 3_000_000, id=1)])
    with pytest.raises(LimitExceeded, match="Delete messages from it, or start a new thread"):
        local.add([user("b" * 3_000_000, id=2)])
    local.delete(1)
    local.add([user("b" * 3_000_000, id=2)])
    assert [message["id"] for message in local.messages] == ["2"]


@pytest.mark.parametrize("budget", range(25, 100, 10))
def test_trimming_fits_the_budget_and_parts_no_call_from_its_result(local, budget):
    local.add([SYSTEM, *chatter(4), CALL, RESULT, user("Thanks")])
    view = local.trim(budget)
    assert (view[0]["content"], view[-1]["content"], len(stored(local))) == (SYSTEM["content"], "Thanks", 8)
    assert any("tool_calls" in each for each in view) == any("tool_call_id" in each for each in view)
    assert sum(estimate_tokens(text) + 4 for text in texts(view)) <= budget


def test_trimming_counts_chinese_fairly_or_as_the_host_does(local):
    local.add([user("退货" * 50), user("谢谢" * 50)])
    assert len(local.trim(200, count_tokens=lambda text: 1)) == 2
    assert len(local.trim(200)) == 1


@pytest.mark.parametrize("reservation", [RESERVATION, "付款截图还未核验。"])
def test_a_summary_quotes_a_reservation_buried_in_small_talk(local, reservation):
    local.add([SYSTEM, *chatter(100), user(reservation), *chatter(100, start=101)])
    local.summarise()
    view = local.summarise(keep=2)
    assert [each.role for each in read_messages(json.loads(json.dumps(view)))] == [
        "system",
        "summary",
        "assistant",
        "user",
    ]
    assert (view[1]["role"], reservation in view[1]["content"], len(view[1]["content"]) < 3000) == ("user", True, True)


def test_a_models_prose_is_added_to_the_quoted_lines(local):
    local.add([user(RESERVATION), *chatter(10)])
    model = ScriptedModel({"summary": "They talked about rain."})
    summary = local.summarise(keep=2, model=model)[0]["content"]
    assert ("They talked about rain." in summary, RESERVATION in summary) == (True, True)
    assert json.dumps({"role": "user", "text": RESERVATION}) in model.prompts[0]


@pytest.mark.parametrize("reply", [TimeoutError(), "no JSON", {"summary": " "}])
def test_a_failing_model_changes_nothing(local, reply):
    local.add(chatter(10))
    with pytest.raises(AskgateError, match="the thread is unchanged"):
        local.summarise(model=ScriptedModel(reply))
    assert texts(local.messages) == texts(chatter(10))


def test_deleting_a_result_takes_its_call_and_the_summary_too(thread):
    thread.add([user("Return it"), CALL, RESULT, *chatter(4)])
    result = thread.messages[2]["id"]
    thread.summarise(keep=2)
    with pytest.raises(InputError, match="no message with the id 'nope'"):
        thread.delete(result, "nope")
    thread.delete([result])
    assert [each.text for each in stored(thread)] == ["Return it", *texts(chatter(4))]


def test_another_users_thread_gives_no_handle_until_it_is_forgotten(thread):
    early = Thread(thread._database, "t1", "bob")
    thread.add("My address is 1 Elm St")
    for attempt in (lambda: Thread(thread._database, "t1", None), lambda: early.messages, early.forget):
        with pytest.raises(InputError, match="does not belong"):
            attempt()
    thread.forget()
    assert early.messages == []
