from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate, evaluate
from askgate.integrations import Call, Guard
from askgate.memory.listing import ThreadFilter, export
from askgate.memory.outcomes import labelled_tasks

PROPERTIES = {"to": {"type": "string"}, "amount": {"type": "number"}, "speed": {"type": "string", "default": "normal"}}
PAY = {"name": "pay", "inputSchema": {"type": "object", "properties": PROPERTIES, "required": ["to", "amount"]}}
RENT = [{"role": "user", "content": "Send Mia the rent."}]
GUESS = {"to": "Mia", "amount": 80}
CORRECTED = {"kind": "corrected", "ask": True, "unstated": ["amount"], "answers": {"amount": 950}}
CONFIRMED = {"kind": "confirmed", "ask": False, "unstated": []}


@pytest.fixture
def gate(store):
    with closing(Gate(store=store)) as gate:
        yield gate


def read(gate, reader):
    with gate._memory.open().transaction(write=False) as connection:
        return reader(connection, ThreadFilter())


def tasks(gate):
    return read(gate, lambda *arguments: list(labelled_tasks(*arguments)))


def labels(gate):
    return [task["label"] for task in tasks(gate)]


def reply(verdict, words):
    return [*RENT, {"role": "assistant", "content": verdict.questions[0].text}, {"role": "user", "content": words}]


def test_a_guess_corrected_by_form_is_exported_as_it_was_first_checked(gate):
    verdict = gate.check(
        RENT, PAY, GUESS, thread="t1", user="ana", now="2026-10-01", facts={"plan": "basic", "to": "Mia"}
    )
    gate.answer(verdict.id, {"amount": "950"})
    [task] = tasks(gate)
    assert (task["label"], task["messages"], task["arguments"]) == (CORRECTED, RENT, GUESS)
    assert (task["group"], task["now"], task["facts"]) == ("t1", "2026-10-01", {"to": "Mia"})
    assert task["tool"]["x-askgate"] == {"irreversible": True, "confirm": False}
    assert not {"thread", "user"} & task.keys()
    assert verdict.id not in str(task)


def test_a_guess_corrected_in_words_is_exported_without_the_correction(gate):
    verdict = gate.check(RENT, PAY, GUESS, thread="t1")
    gate.check(reply(verdict, "No, it is 950."), PAY, GUESS | {"amount": 950}, thread="t1")
    assert [(task["label"], task["messages"]) for task in tasks(gate)] == [(CORRECTED, RENT)]


def test_an_assumption_that_was_corrected_should_have_been_asked(gate):
    verdict = gate.check("Quote 80 dollars to Mia.", PAY | {"readOnlyHint": True}, GUESS | {"speed": "express"})
    assert verdict.action == "assume"
    gate.answer(verdict.id, {"speed": "slow"})
    assert [label["answers"] for label in labels(gate)] == [{"speed": "slow"}]


def test_values_supplied_over_several_rounds_make_one_task(gate):
    verdict = gate.answer(gate.check("Send some money.", PAY, {}).id, {"to": "Mia"})
    gate.answer(verdict.id, {"amount": 80})
    assert labels(gate) == [{"kind": "missing", "ask": True, "unstated": ["to", "amount"], "answers": GUESS}]


def test_a_question_that_only_confirmed_the_guess_was_needless(gate):
    gate.answer(gate.check(RENT, PAY, GUESS).id, {"amount": 80})
    verdict = gate.check(RENT, PAY, GUESS, thread="t1")
    gate.check(reply(verdict, "Yes."), PAY, GUESS, thread="t1")
    assert labels(gate) == [CONFIRMED, CONFIRMED]


@pytest.mark.parametrize("answer", [None, "up to you", "stop"])
def test_a_question_without_an_answer_gives_no_label(gate, answer):
    gate.answer(gate.check(RENT, PAY, GUESS).id, {"amount": answer})
    assert labels(gate) == []


def test_consent_gives_no_label(gate):
    tool = PAY | {"x-askgate": {"confirm": True}}
    gate.answer(gate.check("Send Mia 80 dollars.", tool, GUESS).id, {"$action": True})
    gate.answer(gate.answer(gate.check(RENT, tool, GUESS).id, {"amount": 80}).id, {"$action": True})
    assert labels(gate) == []


def test_the_gates_own_opinion_gives_no_label(gate):
    gate.check("Send Mia 60 dollars.", PAY, GUESS, thread="t1")
    assert gate.check("Send Mia 60 dollars.", PAY, GUESS | {"amount": 60}, thread="t1").cleared
    assert labels(gate) == []


def test_a_change_of_mind_corrects_nobody(gate):
    gate.check(["Send Mia 80 dollars."], PAY, GUESS, thread="t1", call_id="c1")
    gate.check(["Send Mia 80 dollars.", "Sorry, make it 60."], PAY, GUESS | {"amount": 60}, thread="t1", call_id="c1")
    assert labels(gate) == []


def test_an_edited_conversation_gives_no_label(gate):
    verdict = gate.check([RENT[0] | {"id": "m1"}], PAY, GUESS, thread="t1")
    gate.run(gate.answer(verdict.id, {"amount": 950}).id, dict)
    gate.check([{"role": "user", "content": "Send Mia 80 dollars.", "id": "m1"}], PAY, GUESS, thread="t1")
    assert labels(gate) == []


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 3), st.integers(1, 3), st.booleans())
def test_an_exported_task_gets_the_verdict_that_it_got_live(guess, truth, read_only):
    gate = Gate()
    live = gate.check(RENT, PAY | {"readOnlyHint": read_only}, GUESS | {"amount": guess})
    gate.answer(live.id, {"amount": truth})
    [task] = tasks(gate)
    again = gate.check(task["messages"], task["tool"], task["arguments"], now=task["now"])
    assert (again.slots, again.red_line, task["label"]["ask"]) == (live.slots, live.red_line, guess != truth)


def test_evaluating_neither_reads_nor_writes_the_gates_store(gate):
    gate.check("Send Mia 80 dollars.", PAY, GUESS, thread="real")
    before = read(gate, export)
    call = {"tool": PAY, "arguments": GUESS}
    go_ahead = call | {"messages": [{"role": "user", "content": "Go ahead.", "id": "m2"}]}
    story = [
        go_ahead | {"thread": "real", "label": {"action": "ask"}},
        call | {"messages": "Send Mia 80 dollars.", "thread": "t1", "label": {"action": "execute"}},
        go_ahead | {"thread": "t1", "label": {"action": "execute"}},
    ]
    runs = [evaluate(gate, story, repeats=5) for _ in range(2)]
    assert [(run.exact_action.value, run.agreement.value) for run in runs] == [(1, 1), (1, 1)]
    assert read(gate, export) == before


@pytest.mark.parametrize(
    "clocks",
    [
        ("Current time: 2026-10-01 09:00.", "Current time: 2026-10-01 09:02."),
        ("It is now Thursday, October 1, 2026, 11:59 AM.", "It is now Thursday, October 1, 2026, 12:01 PM."),
        ("[2026-10-01T09:00:01.52Z]", "[2026-10-01T09:00:44.07Z]"),
        ("当前时间：2026年10月1日 09:00。", "当前时间：2026年10月1日 09:02。"),
    ],
)
def test_a_clock_in_the_system_prompt_is_no_edit(gate, clocks):
    before, after = ({"role": "system", "content": f"You pay bills. {clock} Be brief."} for clock in clocks)
    verdict = gate.check([before, *RENT], PAY, GUESS, thread="t1")
    gate.check([after, *reply(verdict, "No, it is 950.")], PAY, GUESS | {"amount": 950}, thread="t1")
    assert labels(gate) == [CORRECTED]


def test_any_other_change_to_the_system_prompt_is_an_edit(gate):
    before, after = ({"role": "system", "content": f"It is now 09:0{n}. The limit is {n}000."} for n in (1, 2))
    verdict = gate.check([before, *RENT], PAY, GUESS, thread="t1")
    gate.check([after, *reply(verdict, "No, it is 950.")], PAY, GUESS | {"amount": 950}, thread="t1")
    assert labels(gate) == []


@pytest.mark.parametrize(
    ("said", "proposed"),
    [("Send Mia some money.", GUESS), ("Send Mia some money.", GUESS | {"speed": "express"})],
)
@pytest.mark.parametrize(
    "words", ["No, make it 60 dollars, it is for her rent", "Wrong amount. She gets 60 dollars, as she did in May"]
)
def test_a_reply_that_the_agent_acted_on_makes_a_task(gate, said, proposed, words):
    guard = Guard(gate)
    guard.answer(guard.review(said, [Call("c1", PAY, proposed)], thread="t1").pause, words)
    guard.review(said, [Call("c1", PAY, proposed)], thread="t1")
    assert guard.review(said, [Call("c2", PAY, GUESS | {"amount": 60})], thread="t1").pause is None
    assert [label["answers"] for label in labels(gate)] == [{"amount": 60}]
