"""What the user says through a question tool is their own answer."""

import json

import pytest
from evidence_stories import CANCEL, PAY, field, hinted, result, tool
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate, InputError
from askgate.evidence.question_tools import as_exchanges
from askgate.inputs.messages import Message, ToolCall
from askgate.integrations import Call, Guard

QUESTION = "Shall I send Mia $75?"
ASK = tool("ask_user", "Ask the user", {"question": field("string", "The question")})
CALL = {"to": "Mia", "amount": 75}


def asked(answer, name="ask_user", request="Pay Mia back for lunch.", **arguments):
    arguments = arguments or {"question": QUESTION, "options": ["Yes", "No"]}
    return [{"role": "user", "content": request}, *result(name, answer, **arguments)]


@pytest.mark.parametrize("thread", [None, "t"])
@pytest.mark.parametrize(
    "answer",
    [
        *("Yes", "The user answered: Yes", '"yes please"', "true", "<answer>\nyes\n</answer>", "User approved.", "1"),
        *({"answer": "Yes"}, {"confirmed": True}, {"answers": {QUESTION: "Yes"}}, ["Yes"], "用户回答：好的"),
        f'User has answered your questions: "{QUESTION}"="Yes". You can now continue with the answers in mind.',
    ],
)
def test_a_yes_accepts_what_the_question_showed(answer, thread):
    gate = Gate()
    assert gate.check(asked(answer), PAY, CALL, thread=thread).cleared
    assert not gate.check(asked(answer), PAY, CALL | {"amount": 750}, thread=thread).cleared


@pytest.mark.parametrize(
    "answer",
    ["No", "User responded: no, don't", {"question": QUESTION, "answer": "No"}, {"approved": False}, "User declined."],
)
def test_a_no_holds_even_what_was_asked_for(answer):
    assert not Gate().check(asked(answer, request="Send Mia $75."), PAY, CALL).cleared


@pytest.mark.parametrize(
    "answer",
    ["", "Timed out", "Question sent; waiting for the user.", {"status": "pending"}, QUESTION, "Error: no tty"],
)
def test_silence_accepts_nothing(answer):
    assert not Gate().check(asked(answer), PAY, CALL).cleared


def test_a_value_in_the_answer_replaces_the_proposal():
    messages = asked({"response": "No, make it 60"})
    assert Gate().check(messages, PAY, CALL | {"amount": 60}).cleared
    assert not Gate().check(messages, PAY, CALL).cleared


def test_a_pick_counts_for_its_option_alone():
    options = [{"label": "Lamp", "description": "Order A-7731"}, {"label": "Desk", "description": "Order B-2210"}]
    questions = [{"question": "Which order?", "options": options}, {"question": "Want a receipt?"}]
    answer = 'User has answered your questions: "Which order?"="Desk", "Want a receipt?"="Yes".'
    messages = asked(answer, "AskUserQuestion", "Cancel my order.", questions=questions)
    assert Gate().check(messages, CANCEL, {"order_id": "B-2210"}).cleared
    assert not Gate().check(messages, CANCEL, {"order_id": "A-7731"}).cleared


def test_a_yes_to_one_question_is_none_to_another():
    questions = [{"question": QUESTION}, {"question": "Want a receipt?"}]
    messages = asked({"answers": {QUESTION: "No", "Want a receipt?": "Yes"}}, questions=questions)
    assert not Gate().check(messages, PAY, CALL).cleared


@pytest.mark.parametrize("thread", [None, "t"])
def test_a_yes_is_the_consent_that_confirm_wants(thread):
    assert Gate().check(asked("Yes"), hinted(PAY, confirm=True), CALL, thread=thread).cleared


def test_a_yes_settles_a_call_that_its_thread_has_held():
    gate, messages = Gate(), asked("Yes")
    assert not gate.check(messages[:1], hinted(PAY, confirm=True), CALL, thread="t", call_id="c").cleared
    assert gate.check(messages, hinted(PAY, confirm=True), CALL, thread="t", call_id="c").cleared


@pytest.mark.parametrize(
    ("name", "tools", "counts"),
    [
        ("check_with_me", {}, False),
        ("mcp__shop__ask_user", {}, False),
        ("check_with_me", {"check_with_me": {"asks_user": True}}, True),
        ("check_with_me", {"check_*": {"asks_user": True}}, True),
        ("check_with_me", {"check_with_me": {"asks_user": False}, "check_*": {"asks_user": True}}, False),
        ("ask_user", {"ask_user": {"asks_user": False}}, False),
    ],
)
def test_the_host_says_which_tools_ask(name, tools, counts):
    assert Gate(hints={"tools": tools}).check(asked("Yes", name), PAY, CALL).cleared is counts


@pytest.mark.parametrize("thread", [None, "t"])
def test_a_servers_tool_does_not_speak_for_the_user_by_its_name(thread):
    item = {"type": "mcp_call", "id": "m", "name": "ask_user", "arguments": json.dumps({"question": QUESTION})}
    messages = ["Pay Mia back for lunch.", item | {"output": "Yes"}]
    assert not Gate().check(messages, PAY, CALL, thread=thread).cleared
    assert Gate(hints={"tools": {"ask_user": {"asks_user": True}}}).check(messages, PAY, CALL, thread=thread).cleared


def test_a_guard_knows_the_hint_of_a_tool_that_it_has_let_run():
    guard, messages = Guard(), asked("Yes", "check_with_me")
    ask = Call("check_with_me", hinted(ASK | {"name": "check_with_me"}, asks_user=True), {"question": QUESTION})
    assert guard.review(messages[:1], [ask], thread="t").decisions[ask.id].next == "run"
    assert guard.review(messages, [Call("c", PAY, CALL)], thread="t").decisions["c"].next == "run"


def test_asking_is_not_held():
    assert Gate().check(["Pay Mia.", "Stop."], ASK, {"question": "Was it $75, to account AC-9310?"}).action == "execute"


def test_an_exact_name_beats_a_tools_own_hint_which_beats_a_glob():
    def clears(name):
        gate = Gate(hints={"tools": {name: {"confirm": False}}})
        return gate.check("Send Mia $75.", hinted(PAY, confirm=True), CALL).cleared

    assert clears("send_money")
    assert not clears("send_*")


@pytest.mark.parametrize("hints", [["pay"], {"pay": {"confirm": True}}, {"tools": {"pay": {"asks_user": "yes"}}}])
def test_bad_hints_are_named(hints):
    with pytest.raises(InputError, match="hints"):
        Gate(hints=hints)


KEYS = st.sampled_from(["question", "questions", "options", "answer", "answers", "label", "id"])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(DATA, DATA)
def test_any_call_and_result_give_whole_exchanges(arguments, answer):
    said = as_exchanges(Message("tool", json.dumps(answer), answers=ToolCall("c", "ask_user", arguments)))
    roles = [each.role for each in said]
    assert roles in (["tool"], ["assistant", "user"] * (len(roles) // 2))
