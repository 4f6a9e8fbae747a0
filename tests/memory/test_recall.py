import json
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from long_threads import FILLERS, PAY, REQUESTS, compare_with_whole, filler, read_calls
from sqlalchemy import func, select

from askgate import Gate
from askgate.evidence.consent import agreed_to
from askgate.evidence.conversation import Conversation
from askgate.evidence.support import examine
from askgate.inputs.messages import Message, read_messages
from askgate.inputs.tools import read_tool
from askgate.memory.history.index import update_index
from askgate.memory.history.recall import recall
from askgate.memory.history.transcript import append, load, remove
from askgate.memory.store.database import Database
from askgate.memory.store.tables import terms
from askgate.memory.store.threads import open_thread

TODAY = date(2027, 3, 9)
TO_MIA = {"to": "Mia", "amount": 460}


class Talk:
    def __init__(self, connection):
        self.connection, self.thread = connection, open_thread(connection, None, None)

    def add(self, *messages, on=TODAY):
        read = read_messages(list(messages))
        for message in read:
            message.said_on = on
        append(self.connection, self.thread, read)
        update_index(self.connection, self.thread)

    def fill(self, length=132, kind="chat", language="en"):
        self.add(*filler(kind, language, length, Random(0), first=self.thread.last_seq))

    def read(self, arguments=TO_MIA, tool=PAY):
        recalled = recall(self.connection, self.thread, [self.thread.last_seq], read_tool(tool), arguments)
        return [each.message for each in recalled]

    def doubts(self, arguments=TO_MIA, tool=PAY):
        findings = examine(Conversation(self.read(arguments, tool), now=TODAY), read_tool(tool), arguments)
        return {finding.field.name: finding.doubt for finding in findings if finding.doubt}

    def rows(self):
        return self.connection.scalar(select(func.count()).select_from(terms))


@contextmanager
def talking(store=None):
    with closing(Database(store)) as database, database.transaction() as connection:
        yield Talk(connection)


@pytest.fixture
def talk():
    with talking() as talk:
        yield talk


def agent(text):
    return {"role": "assistant", "content": text}


def lookup(call_id, result, **arguments):
    call = {"id": call_id, "type": "function", "function": {"name": "get_bill", "arguments": json.dumps(arguments)}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": call_id, "content": result}]


def test_a_short_thread_is_read_whole_and_has_no_index(talk):
    talk.fill(256)
    assert (len(talk.read()), talk.rows()) == (256, 0)


def test_an_old_request_holds_until_a_buried_correction(store):
    with talking(store) as talk:
        talk.add("Send Mia 460 dollars.")
        talk.fill(280)
        assert talk.doubts() == {}
        talk.add("Sorry, make it 60")
        talk.fill(kind="notes")
        assert talk.doubts() == {"amount": "superseded"}


def test_a_correction_is_found_behind_many_corrections_of_other_things(talk):
    talk.add("Send Mia 460 dollars.", "Actually, make it 60 dollars")
    for number in range(10):
        talk.fill(28)
        talk.add(f"Sorry, the photo shows {number + 2} swans")
    assert "Actually, make it 60 dollars" in [message.text for message in talk.read()]


@pytest.mark.parametrize("kind", FILLERS)
@pytest.mark.parametrize("language", REQUESTS)
def test_the_messages_read_do_not_grow_with_the_thread(talk, kind, language):
    request, payee, _ = REQUESTS[language]
    talk.add(request)
    talk.fill(800, kind, language)
    for amount in (460, 470):
        read = talk.read({"to": payee, "amount": amount})
        assert read[0].text == request
        assert len(read) <= 50


def test_a_later_yes_does_not_take_an_offer_that_was_left_unanswered(talk):
    talk.add("I owe Mia something.", agent("Shall I send her 460 dollars?"), "What is the weather like?")
    talk.fill(280, "notes")
    talk.add(agent("That was the last note."), "Yes")
    assert "amount" in talk.doubts()


def test_an_old_offer_that_was_taken_still_counts(talk):
    talk.add("I owe Mia something.", agent("Shall I send her 460 dollars?"), "Yes")
    talk.fill(280)
    assert talk.doubts() == {}


def test_a_repeated_lookup_supersedes_the_old_result(talk):
    talk.add("Pay Mia her bill.", *lookup("a", '{"amount": 460}', name="Mia"))
    talk.fill(280)
    assert talk.doubts() == {}
    talk.add(*lookup("b", '{"amount": 520}', name="Mia"))
    talk.fill(kind="results")
    assert "amount" in talk.doubts()


def test_a_yes_is_spent_by_a_run_that_many_other_results_have_followed(talk):
    tool = read_tool(PAY | {"name": "get_bill"})
    talk.fill(260)
    talk.add(agent("Shall I send Mia 460 dollars?"), "Yes", *lookup("a", "done"))
    talk.add(
        *(each for each in filler("results", "en", 80, Random(0)) if each["role"] == "tool" or not each["content"])
    )
    conversation = Conversation(talk.read(tool=PAY | {"name": tool.name}), now=TODAY)
    assert agreed_to(conversation, tool, examine(conversation, tool, TO_MIA)) is None


def test_tomorrow_is_found_by_the_day_on_which_it_was_said(talk):
    book = {"name": "book", "parameters": {"type": "object", "properties": {"day": {"type": "string"}}}}
    talk.add("Tomorrow suits me.", on=date(2027, 3, 1))
    talk.fill(280)
    assert talk.doubts({"day": "2027-03-02"}, book) == {}


def test_system_messages_and_huge_ones_are_always_read_and_take_few_rows(talk):
    talk.fill(260)
    before = talk.rows()
    unindexed = [f"Rule {number}" for number in range(8)]
    talk.add(*({"role": "system", "content": text} for text in unindexed), " ".join(f"w{n}" for n in range(20_000)))
    assert talk.rows() - before < 20
    talk.fill()
    texts = [message.text for message in talk.read()]
    assert set(unindexed) <= set(texts)
    assert any(text.startswith("w0 ") for text in texts)


def test_the_index_is_rebuilt_after_a_deletion(talk):
    talk.add("Send Mia 460 dollars.", "Sorry, make it 60")
    talk.fill(280)
    remove(talk.connection, talk.thread, load(talk.connection, talk.thread.key, [2]), erase=True)
    update_index(talk.connection, talk.thread)
    assert talk.doubts() == {}
    assert len(talk.read()) <= 50


def test_any_text_can_be_indexed_and_sought(store):
    odd = st.text(st.characters(), max_size=30) | st.sampled_from(
        ["\0", "a\ud800", "9" * 5000, "1e999", "[NaN, Infinity]", "²", "x" * 100, '{"\\u0000 1": 1e400}']
    )
    with talking(store) as talk:
        talk.fill(260)

        @settings(derandomize=True, deadline=None, max_examples=40)
        @given(odd)
        def is_recalled(text):
            messages = [Message(role, text, said_on=TODAY) for role in ("assistant", "tool", "user")]
            append(talk.connection, talk.thread, messages)
            update_index(talk.connection, talk.thread)
            assert talk.read({"to": text, "amount": 1e300})[-1].text == text

        is_recalled()


def test_buried_calls_are_judged_as_on_the_whole_thread():
    calls = Random(0).sample(read_calls(Path(__file__).parents[2] / "data" / "pairs.jsonl"), 24)
    with closing(Gate()) as gate:
        outcomes = [compare_with_whole(gate, task, Random(task["id"])) for task in calls]
    assert "looser" not in outcomes
    assert outcomes.count("stricter") <= 2
