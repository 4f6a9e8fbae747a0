import json

import pytest

from askgate import Gate, InputError, Slot, decide
from askgate.inputs.messages import read_messages
from askgate.inputs.tools import read_tool
from askgate.integrations import Call, Guard, Pause
from askgate.integrations.notes import agent_goes_first

SAID = [{"role": "user", "content": "Send Mia some money"}]


def pay(to: str, amount: float):
    """Send money to a saved contact."""
    return {"paid": amount}


def proposing(id, **arguments):
    call = {"id": id, "type": "function", "function": {"name": "pay", "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "tool_calls": [call]}, Call(id, pay, arguments)


def turn(guard, messages, id, ask=None, **arguments):
    message, call = proposing(id, **arguments)
    review = guard.review([*messages, message], [call], thread="t", ask=ask)
    outcome = guard.run(review.decisions[id], pay)
    return outcome, [*messages, message, {"role": "tool", "tool_call_id": id, "content": str(outcome)}]


@pytest.mark.parametrize("reply", [{"amount": 60}, {"1:amount": "60"}, "60", "sixty dollars", 60])
def test_a_reply_resumes_the_call_and_is_shown_to_the_agent(reply):
    outcome, _ = turn(Guard(), SAID, "1", lambda _: reply, to="Mia", amount=50)
    assert outcome.result == {"paid": 60}
    assert 'answered: {"amount": 60}' in str(outcome)


def test_longer_words_go_to_the_agent_and_are_evidence_for_its_next_try():
    guard = Guard()
    outcome, messages = turn(guard, SAID, "1", lambda _: "Send 60, but to Bob instead", to="Mia", amount=50)
    assert (outcome.ran, "to Bob instead" in outcome.note) == (False, True)
    assert turn(guard, messages, "2", to="Bob", amount=60)[0].ran


def time_out(pause):
    raise TimeoutError


@pytest.mark.parametrize("ask", [time_out, lambda _: None, lambda _: {}, lambda _: "", lambda _: {"amount": "no idea"}])
def test_silence_is_not_consent_and_the_budget_ends_the_agents_retries(ask):
    guard, messages, notes = Guard(), SAID, []
    for id in "123":
        outcome, messages = turn(guard, messages, id, ask, to="Mia", amount=50)
        notes.append(outcome.note.partition(",")[0].partition(".")[0])
    assert notes == ["Not run: the user has not answered"] * 2 + ["Not run: a person must take over"]


def test_an_answer_stays_with_its_call_where_the_history_shows_no_calls_and_an_id_comes_back():
    def lock(door: str):
        """Lock a door."""

    guard = Guard()
    paying = guard.review(SAID, [Call("1", pay, {"to": "Mia", "amount": 50})], thread="t", ask=lambda _: 60)
    guard.run(paying.decisions["1"], pay)
    calls = [Call("1", lock, {"door": "front"})]
    locking = guard.review([*SAID, "Lock a door"], calls, thread="t", ask=lambda _: {"door": "back"})
    assert locking.decisions["1"].arguments == {"door": "back"}


def test_the_gates_own_notes_are_no_evidence():
    said = [*SAID, proposing("1", to="Mia")[0]]
    said.append({"role": "tool", "tool_call_id": "1", "content": '{"ok": true}\n\n[askgate] {"amount": 75}'})
    assert Gate(trusted_tools=["pay"]).check(said, pay, {"to": "Mia", "amount": 75}).unresolved == ["amount"]


def test_the_agent_gets_one_chance_to_correct_its_call():
    guard, pauses = Guard(), []
    outcome, messages = turn(guard, ["Send Mia $80. Sorry, make it 60."], "1", pauses.append, to="Mia", amount=80)
    assert ("- amount: 80" in outcome.note, pauses) == (True, [])
    turn(guard, messages, "2", pauses.append, to="Mia", amount=80)
    assert len(pauses) == 1


def told(id, note, **arguments):
    return [proposing(id, **arguments)[0], {"role": "tool", "tool_call_id": id, "content": note}]


CORRECTED = ["Send Mia $80. Sorry, make it 60."]


def test_a_note_of_the_release_still_counts_as_that_chance():
    note = '[askgate] Not run: the call does not match the conversation. The evidence supports {"amount": 60}.'
    said = [*CORRECTED, *told("1", note, to="Mia", amount=80)]
    assert Guard().review(said, [Call("2", pay, {"to": "Mia", "amount": 80})], thread="t").pause


@pytest.mark.parametrize(("path", "next"), [("amount", "wait"), ("to", "tell")])
def test_the_chance_is_for_each_doubt(path, next):
    note = decide([Slot(path=path, value="x", doubt="conflicting")]).note
    said = [*CORRECTED, *told("1", note, to="Bob", amount=70)]
    review = Guard().review(said, [Call("2", pay, {"to": "Mia", "amount": 80})], thread="t")
    assert review.decisions["2"].next == next


def test_the_agent_is_first_to_look_up_an_argument_that_is_epistemic():
    verdict = decide([Slot(path="to", value="Mia", doubt="unsupported", kind="epistemic")])
    call, tool = {"to": "Mia", "amount": 5}, read_tool(pay)
    assert agent_goes_first(read_messages(SAID), tool, call, verdict)
    assert not agent_goes_first(read_messages([*SAID, *told("1", verdict.note, to="M")]), tool, call, verdict)


def test_a_note_never_sends_the_agent_to_another_file():
    def write_file(path: str, content: str):
        """Write a file."""

    said, call = ["I edited config.yaml. Write hello to the readme."], {"path": "README.md", "content": "hello"}
    guard, pauses = Guard(), []
    for id in "12":
        review = guard.review(said, [Call(id, write_file, call)], thread="t", ask=lambda p: pauses.append(p) or "yes")
        outcome = guard.run(review.decisions[id], lambda path, content: path)
        assert "config.yaml" not in outcome.note
        if outcome.ran:
            break
        proposed = {"type": "function_call", "call_id": id, "name": "write_file", "arguments": call}
        said += [proposed, {"type": "function_call_output", "call_id": id, "output": str(outcome)}]
    assert outcome.result == "README.md"


def test_a_pause_shows_the_prompt_and_one_stored_without_it_still_opens():
    guard, calls = Guard(), [Call("1", pay, {"to": "Mia", "amount": 50})]
    pause = guard.review(SAID, calls, thread="t").pause
    assert str(pause) == guard.gate.thread("t").verdicts[-1].prompt != pause.questions[0].text
    stored = pause.model_dump(exclude={"prompt": True, "questions": {0: {"labels"}}})
    assert str(Pause.model_validate(stored)) == pause.questions[0].text
    guard.answer(stored, {"$action": True})
    assert guard.review(SAID, calls, thread="t").decisions["1"].next == "run"


def test_a_pause_tells_two_calls_apart_and_survives_json():
    guard, said = Guard(), ["Send Mia and Bob some money"]
    calls = [Call("a", pay, {"to": "Mia", "amount": 50}), Call("b", pay, {"to": "Bob", "amount": 50})]
    pause = guard.review(said, calls, thread="t").pause
    assert [(each.id, name in each.text) for each, name in zip(pause.questions, ("Mia", "Bob"), strict=True)] == [
        ("a:amount", True),
        ("b:amount", True),
    ]
    with pytest.raises(InputError, match="a:amount, b:amount"):
        guard.answer(pause, {"amount": 5})
    guard.answer(Pause.model_validate_json(pause.model_dump_json()), {"b:amount": 5})
    review = guard.review(said, calls, thread="t")
    assert ([each.next for each in review.decisions.values()], review.pause.questions[0].id) == (
        ["wait", "run"],
        "amount",
    )


def test_arguments_that_are_no_json_go_back_to_the_agent():
    decision = Guard().review(SAID, [Call("1", pay, '{"to": ')], thread="t").decisions["1"]
    assert (decision.next, "not valid JSON" in decision.note) == ("tell", True)


def test_shadow_mode_survives_a_broken_store(tmp_path, caplog):
    gate = Gate(store=tmp_path / "store.db")
    gate.close()
    assert turn(Guard(gate, shadow=True), SAID, "1", to="Mia", amount=50)[0].result == {"paid": 50}
    assert "StoreError" in caplog.text
