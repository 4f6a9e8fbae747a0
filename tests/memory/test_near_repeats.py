from contextlib import suppress

import pytest
from errands_of_ana import agent, user
from payments import PAY, time_out

from askgate import Gate, NotCleared


def send_email(to: str, subject: str, body: str):
    """Send an email."""


def create_task(title: str):
    """Create a task."""


def write_file(path: str, content: str):
    """Write a file."""


def update_page(page_id: str, content: str):
    """Update a page."""


def delete_file(path: str):
    """Delete a file."""


def mail(body, subject="Update", to="bob@example.com"):
    return {"to": to, "subject": subject, "body": body}


def after(first, said, tool, second, later=(), function=lambda **_: "done"):
    gate = Gate()
    with suppress(TimeoutError):
        gate.run(gate.check([user(said)], tool, first, thread="t", call_id="1").id, function)
    return gate.check([user(said), *later], tool, second, thread="t", call_id="2")


def is_held_as_a_repeat(verdict):
    return any(each.path == "$action" and each.question for each in verdict.slots) and not verdict.cleared


LATE = "Email bob@example.com that I am running late for the meeting"
FIRST = mail("I am running late for the meeting.", "Running late")
REWORDED = [mail("Sorry Bob, I'll be late to our meeting."), mail("Apologies, I have been delayed.", "Delay")]


@pytest.mark.parametrize("function", [lambda **_: "sent", time_out])
@pytest.mark.parametrize("name", ["Mia.", "@Mia", "Mia!", "'Mia'", "Mia Chen"])
def test_a_name_spelt_another_way_is_a_repeat(name, function):
    first, second = ({"to": each, "amount": 60} for each in ("Mia", name))
    assert is_held_as_a_repeat(after(first, "Send Mia 60 dollars", PAY, second, function=function))


@pytest.mark.parametrize("words", [None, "Thanks!", "Ok", "Did it go through?"])
@pytest.mark.parametrize("second", REWORDED)
def test_a_reworded_mail_is_a_repeat_while_the_request_stands(second, words):
    later = [agent("I have sent it."), user(words)] if words else []
    assert is_held_as_a_repeat(after(FIRST, LATE, send_email, second, later))


def test_a_reworded_message_in_chinese_is_a_repeat():
    first, second = (mail(body, "会议") for body in ("我开会要迟到了", "抱歉，开会我会晚一点到"))
    assert is_held_as_a_repeat(after(first, "给 bob@example.com 发邮件，说我开会要迟到了", send_email, second))


def test_a_reworded_task_is_a_repeat():
    first, second = {"title": "Buy milk"}, {"title": "Buy some milk"}
    assert is_held_as_a_repeat(after(first, "Create a task to buy milk", create_task, second))


@pytest.mark.parametrize(
    "words", ["Also tell him that lunch is off", "Thanks. Can you tell him that lunch is off?", "Lunch is off, too."]
)
def test_a_new_request_may_send_another_mail(words):
    later = [agent("I have sent it."), user(words)]
    assert not is_held_as_a_repeat(after(FIRST, LATE, send_email, mail("Lunch is off."), later))


@pytest.mark.parametrize(
    ("said", "tool", "first", "second"),
    [
        ("Send Mia 60 dollars and Mia Chen 60", PAY, {"to": "Mia", "amount": 60}, {"to": "Mia Chen", "amount": 60}),
        (f"{LATE}, and ann@example.com too", send_email, FIRST, FIRST | {"to": "ann@example.com"}),
        (
            "Email bob@example.com that lunch is off, and send another saying the report is ready",
            send_email,
            mail("Lunch is off."),
            mail("The report is ready."),
        ),
        ("Create tasks to buy milk and to buy bread", create_task, {"title": "Buy milk"}, {"title": "Buy bread"}),
        (
            "Write a poem about rain to poem.txt",
            write_file,
            {"path": "poem.txt", "content": "The rain falls"},
            {"path": "poem.txt", "content": "The rain falls softly"},
        ),
        (
            "Update page P-17 with a welcome",
            update_page,
            {"page_id": "P-17", "content": "Welcome"},
            {"page_id": "P-17", "content": "Welcome, all"},
        ),
        ("Delete a-b.txt and ab.txt", delete_file, {"path": "a-b.txt"}, {"path": "ab.txt"}),
    ],
)
def test_other_work_under_one_request_is_no_repeat(said, tool, first, second):
    assert after(first, said, tool, second).cleared


def test_of_two_cleared_wordings_one_runs_and_each_further_one_needs_consent():
    gate, sent = Gate(), []

    def check(call, call_id):
        return gate.check(LATE, send_email, call, thread="t", call_id=call_id)

    def send(to, subject, body):
        sent.append(body)

    first, second = check(FIRST, "1"), check(REWORDED[0], "2")
    gate.run(first.id, send)
    with pytest.raises(NotCleared, match="fresh consent"):
        gate.run(second.id, send)
    for call, call_id in zip(REWORDED, "23", strict=True):
        asked = check(call, call_id)
        assert asked.unresolved == ["$action"]
        gate.run(gate.answer(asked.id, {"$action": "yes"}).id, send)
    assert len(sent) == 3
