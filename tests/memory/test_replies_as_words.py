"""A reply is read as words before it is taken for a value, and a yes confirms just what was shown."""

import json
from typing import Annotated, Literal

import pytest
from errands_of_ana import agent, form_of, pay, slot, user

from askgate import Gate, Slot, decide, hints
from askgate.memory.calls.slot_rounds import SlotRounds

CLEAN = [user("Clean up the project")]
BUILD = {"directory": "build"}
WORDS = [
    *("nope wrong one", "talk to a human", "No, the other one", "the one from yesterday", "not build", "wait"),
    *(
        "no backups",
        "what is in it?",
        "anything but dist",
        "Get me someone real",
        "wrong",
        "thanks",
        "不对，是另一个",
        "转人工",
    ),
]


def delete_directory(directory: str):
    """Delete a directory."""


def close_ticket(ticket_id: str):
    """Close a ticket."""


def result(content):
    call = {"id": "c0", "type": "function", "function": {"name": "ls", "arguments": "{}"}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "c0", "content": content}]


@pytest.mark.parametrize("words", WORDS)
def test_words_are_no_path_now_or_when_the_agent_passes_them_as_one(words):
    gate = Gate()
    after = gate.answer(gate.check(CLEAN, delete_directory, BUILD, thread="t").id, {"directory": words})
    assert (after.cleared, after.arguments) == (False, BUILD)
    assert json.dumps(words, ensure_ascii=False) in after.note or after.action == "refuse"
    assert not gate.check(CLEAN, delete_directory, {"directory": words}, thread="t").cleared


@pytest.mark.parametrize("words", WORDS)
def test_nor_are_they_one_as_the_next_message(words):
    gate = Gate()
    asked = gate.check(CLEAN, delete_directory, BUILD, thread="t")
    said = [*CLEAN, agent(asked.prompt), user(words)]
    assert not gate.check(said, delete_directory, BUILD, thread="t").cleared
    assert not gate.check(said, delete_directory, {"directory": words}, thread="t").cleared


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("dist", "dist"),
        ("no, dist", "dist"),
        ("No. dist.", "dist"),
        ("sorry, I meant out/tmp", "out/tmp"),
        ('"old stuff to drop"', "old stuff to drop"),
        ("no, `wait`", "wait"),
        ("no-backup", "no-backup"),
        ("../cache", "../cache"),
        (".venv", ".venv"),
        ("Photos of the trip", "Photos of the trip"),
        ("不是，dist", "dist"),
    ],
)
def test_a_token_or_a_quoted_or_grounded_path_is_one(words, value):
    gate, said = Gate(), [*CLEAN, *result("notes\nPhotos of the trip\nsrc")]
    after = gate.answer(gate.check(said, delete_directory, BUILD).id, {"directory": words})
    assert (after.action, after.arguments) == ("execute", {"directory": value})


@pytest.mark.parametrize(("words", "value"), [("no, OPS-19", "OPS-19"), ("GB33 BUKB 2020", "GB33 BUKB 2020")])
def test_an_identifier_may_follow_a_no_or_come_in_groups(words, value):
    gate = Gate()
    asked = gate.check("Close a ticket", close_ticket, {"ticket_id": "OPS-12"})
    assert gate.answer(asked.id, {"ticket_id": words}).arguments == {"ticket_id": value}


@pytest.mark.parametrize(
    "name", ["Bob", "bob smith", "Good Hope", "No. 5", "Bank of the West", "12 high street", "王小明"]
)
def test_a_name_is_taken_as_typed(name):
    gate = Gate()
    assert gate.answer(gate.check("Send 60", pay, {"to": "Mia", "amount": 60}).id, {"to": name}).arguments["to"] == name


@pytest.mark.parametrize("path", ["to", "amount"])
@pytest.mark.parametrize(
    "words", ["nope wrong one", "talk to a human", "not 70", "let me check with my wife", "No, the other one", "no one"]
)
def test_words_are_no_name_and_no_amount(path, words):
    gate, call = Gate(), {"to": "Mia", "amount": 50}
    after = gate.answer(gate.check("Send some money", pay, call, thread="t").id, {path: words})
    assert (after.arguments, path in after.unresolved) == (call, True)
    assert path in gate.check("Send some money", pay, call | {path: words}, thread="t").unresolved


def test_a_no_with_more_words_rules_the_value_out_and_counts_once():
    gate, form = Gate(), {"directory": "No, the other one"}
    asked = gate.check(CLEAN, delete_directory, BUILD, thread="t")
    after = gate.answer(asked.id, form)
    assert (slot(after, "directory").doubt, after.prompt) == ("conflicting", after.questions[0].text)
    assert gate.answer(asked.id, form) == after
    assert not gate.answer(after.id, {"$action": "yes"}).cleared


def test_words_that_were_declined_can_still_be_confirmed_as_the_value():
    gate, call = Gate(), {"directory": "copy of the site"}
    gate.answer(gate.check(CLEAN, delete_directory, BUILD, thread="t").id, call)
    assert gate.answer(gate.check(CLEAN, delete_directory, call, thread="t").id, {"directory": "yes"}).cleared


def test_slots_that_the_host_annotated_take_no_words_as_a_path_either():
    asked = decide([Slot(path="directory", value="build", doubt="unsupported")])
    rounds = SlotRounds(True, Gate().settings)
    assert not rounds.answer(asked, {"directory": "talk to a human"}).cleared
    assert rounds.answer(asked, {"directory": "no, dist"}).arguments == {"directory": "dist"}


@pytest.mark.parametrize(
    ("words", "speed"),
    [("Next-day courier", "ndc"), ("the courier", "ndc"), ("no, standard post", "std"), ("not the courier", None)],
)
def test_an_answer_that_names_a_label_picks_its_option(words, speed):
    options = [{"const": "std", "title": "Standard post"}, {"const": "ndc", "title": "Next-day courier"}]
    schema = {"type": "object", "properties": {"speed": {"oneOf": options}}, "required": ["speed"]}
    gate = Gate()
    asked = gate.check("Ship it to me", {"name": "ship", "inputSchema": schema}, {})
    assert (asked.questions[0].options, asked.questions[0].labels) == (["std", "ndc"], [o["title"] for o in options])
    assert gate.answer(asked.id, {"speed": words}).arguments.get("speed") == speed


FIVE = {f"code_{letter}": f"X-{number}7" for number, letter in enumerate("abcde")}


def test_a_yes_to_the_prompt_confirms_more_values_than_a_round_has_questions():
    gate, said = Gate(), [user("Register me")]
    asked = gate.check(said, form_of(5), FIVE, thread="t")
    assert (len(asked.questions), all(value in asked.prompt for value in FIVE.values())) == (3, True)
    assert gate.check([*said, agent(asked.prompt), user("Yes")], form_of(5), FIVE, thread="t").action == "execute"
    assert gate.answer(gate.check(said, form_of(5), FIVE).id, {"$action": "yes"}).action == "execute"


def test_a_yes_to_the_questions_alone_confirms_only_what_they_showed():
    gate, said = Gate(), [user("Register me")]
    asked = gate.check(said, form_of(5), FIVE, thread="t")
    said += [agent(" ".join(map(str, asked.questions))), user("Yes")]
    assert gate.check(said, form_of(5), FIVE, thread="t").unresolved == ["code_d", "code_e"]


@pytest.mark.parametrize(("reply", "is_cleared"), [("Yes", True), ("Yes, 60", False), ("No", False)])
def test_a_yes_confirms_the_calls_value_and_never_when_it_names_the_rival(reply, is_cleared):
    gate, said, call = Gate(), [user("Send Mia $80. Sorry, make it 60.")], {"to": "Mia", "amount": 80}
    asked = gate.check(said, pay, call, thread="t")
    assert gate.check([*said, agent(asked.prompt), user(reply)], pay, call, thread="t").cleared == is_cleared


def ship(order: str, speed: Literal["slow", "fast"]):
    """Ship an order."""


def refund(order: str, account: Annotated[str, hints(sources=["fact"])]):
    """Refund an order."""


@pytest.mark.parametrize(
    ("tool", "call", "path"),
    [
        (ship, {"order": "A-17", "speed": "warp"}, "speed"),
        (ship, {"order": "A-17"}, "speed"),
        (refund, {"order": "A-17", "account": "B-22"}, "account"),
    ],
    ids=["invalid", "missing", "ruled out by sources"],
)
def test_a_yes_lifts_no_doubt_that_is_not_the_users_to_lift(tool, call, path):
    gate = Gate()
    asked = gate.check("Deal with my order", tool, call)
    assert asked.prompt == "\n".join(map(str, asked.questions))
    assert path in gate.answer(asked.id, {"$action": "yes"}).unresolved
