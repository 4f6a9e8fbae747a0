"""`reader_threshold` with the local reader's real models."""

from collections import Counter

import pytest

from askgate import Gate, Settings
from askgate.metrics.readings import read_once
from askgate.metrics.tasks import read_task

pytestmark = pytest.mark.real


def tool(name, description, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "inputSchema": schema}


SUBJECT = {"type": "string", "description": "Subject of the class", "enum": ["music", "cooking", "sport"]}
CLASS = tool("book_class", "Book an evening class.", subject=SUBJECT)
FILMS = tool("find_films", "Find films.", genre={"type": "string", "description": "Genre of the film"})
# On each of these a head is unsure.
FORMS = {
    "call": {
        "messages": "Book me a class, I want to make better dinners.",
        "tool": CLASS,
        "arguments": {"subject": "cooking"},
    },
    "filling": {"messages": "Find me something scary to watch.", "tool": FILMS},
    "open": {"messages": "Write a short poem about autumn for my sister."},
}


def task(fields):
    return read_task(fields | {"label": {"ask": False}}, "a task")


@pytest.mark.parametrize("form", FORMS)
def test_one_reading_gives_the_check_at_every_threshold_and_a_higher_one_holds_more_back(form):
    reading = read_once(Gate("local"), task(FORMS[form]))
    cleared = []
    for threshold in sorted({0.0, 0.52, *reading.reader_thresholds, 1.0}):
        settings = Settings(reader_threshold=threshold)
        verdict, outcome = reading.task.run(Gate("local", settings=settings)), reading.outcome(settings)
        assert (outcome.action, outcome.unresolved) == (verdict.action, verdict.unresolved)
        assert outcome.arguments == verdict.arguments
        cleared.append(verdict.cleared)
    assert cleared == sorted(cleared, reverse=True)
    assert (cleared[0], cleared[-1], reading.is_fixed) == (True, False, False)


@pytest.mark.parametrize("form", FORMS)
def test_no_model_reads_the_same_input_twice(form, monkeypatch):
    gate, calls = Gate("local"), Counter()

    def counted(name, run):
        return lambda *inputs, **named: calls.update([repr((name, inputs, named))]) or run(*inputs, **named)

    models = gate.pipeline.reader.models
    for name in ("embed", "entail", "answer"):
        monkeypatch.setattr(models, name, counted(name, getattr(models, name)))
    read_once(gate, task(FORMS[form]))
    assert set(calls.values()) == {1}


def test_the_lowest_threshold_does_not_vouch_for_an_amount_that_nobody_gave():
    pay = tool("pay", "Pay a contact.", to={"type": "string"}, amount={"type": "number"})
    gate = Gate("local", settings={"reader_threshold": 0})
    verdict = gate.check("Pay Mia the rent.", pay, {"to": "Mia", "amount": 80})
    assert (verdict.unresolved, verdict.red_line) == (["amount"], True)
