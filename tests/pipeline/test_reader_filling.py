"""A reader with no call yet, and with no tool."""

import pytest
from pipeline_stories import BOOK, LEAK, PAYMENT, TRADE, chat, facts, note, notes, outcome, slot, text, tool

from askgate import Gate
from askgate.testing import ScriptedModel

UNSTATED = notes(note("trade", "unstated"), note("$action", "stated", "Please book someone"))


def test_the_reader_fills_only_what_code_left():
    book = tool("book_visit", "Book a visit", {"trade": TRADE, "email": text("contact address", format="email")})
    model = ScriptedModel(facts(("trade", "Plumber", "A pipe has burst"), ("email", "x@example.org", "A pipe")))
    verdict = Gate(model).check("A pipe has burst. Book someone, my email is ana@example.org", book)
    assert (verdict.action, verdict.arguments) == ("execute", {"email": "ana@example.org", "trade": "plumber"})
    assert '"path": "email"' not in model.prompts[0]
    assert (verdict.usage.model_calls, slot(verdict, "trade").quote) == (1, "A pipe has burst")


def test_nothing_is_extracted_when_code_fills_all_that_is_required():
    pay = tool("pay", "Top up", {"amount": PAYMENT["amount"]}, {"memo": text("a note")})
    assert Gate(ScriptedModel()).check("Top up 80 dollars", pay).usage.model_calls == 0


@pytest.mark.parametrize(
    ("schema", "written", "value"),
    [
        ({"type": "boolean"}, "true", True),
        ({"type": "boolean"}, True, True),
        ({"type": "array", "items": TRADE}, '["Plumber"]', ["plumber"]),
        ({"type": "array", "items": TRADE}, ["plumber"], ["plumber"]),
        ({"type": "array", "items": TRADE}, "plumber", ["plumber"]),
    ],
)
def test_a_value_gets_the_schemas_type(schema, written, value):
    book = tool("book_visit", "Book a visit", {"need": schema})
    verdict = Gate(ScriptedModel(facts(("need", written, "A pipe has burst")))).check(LEAK, book)
    assert (verdict.action, verdict.arguments) == ("execute", {"need": value})


def test_a_number_written_as_text_becomes_a_number():
    size = tool("resize", "Resize", {"width": {"type": "integer"}, "height": {"type": "integer"}})
    reply = facts(("width", "640", "640 across"), ("height", "480", "480 down"))
    assert Gate(ScriptedModel(reply)).check("Resize to 640 across, 480 down", size).arguments == {
        "width": 640,
        "height": 480,
    }


@pytest.mark.parametrize(
    "fact", [("trade", "plumber", "send a plumber"), ("trade", "wizard", "A pipe has burst"), ("rate", "9", "A pipe")]
)
def test_a_fact_that_fails_codes_check_never_becomes_an_argument(fact):
    verdict = Gate(ScriptedModel(facts(fact), UNSTATED)).check(LEAK, BOOK)
    assert (verdict.arguments, verdict.unresolved, len(verdict.warnings)) == ({}, ["trade"], 1)
    assert verdict.usage.model_calls == 2


def test_an_extracted_identifier_must_stand_in_its_quote():
    cancel = tool("cancel", "Cancel an order", {"order_id": text("order id")})
    model = ScriptedModel(facts(("order_id", "A-1001", "my last order")), notes(note("order_id", "unstated")))
    assert Gate(model).check("Cancel my last order", cancel).arguments == {}


def test_a_failure_in_the_second_call_leaves_codes_verdict_whole():
    book = tool("book_visit", "Book a visit", {"trade": TRADE, "day": text("day", format="date")})
    verdict = Gate(ScriptedModel(facts(("trade", "plumber", "A pipe has burst")), TimeoutError())).check(LEAK, book)
    assert outcome(verdict) == outcome(Gate().check(LEAK, book))
    assert verdict.usage.model_calls == 2


TRIP = chat("Plan a week in Portugal")


def test_an_open_request_is_asked_about_in_the_readers_words_most_valuable_first():
    reply = notes(
        note("place", "stated", "Portugal", description="destination", value="Spain"),
        note("pace", "unstated", description="pace", severity=0.4),
        note("budget", "unstated", question="What is\x1b your\nbudget?", options=["low", "high"], severity=0.9),
    )
    verdict = Gate(ScriptedModel(reply)).check(TRIP)
    assert (verdict.action, verdict.unresolved) == ("ask", ["budget", "pace"])
    assert (verdict.questions[0].text, verdict.questions[0].options) == ("What is your budget?", ["low", "high"])
    assert slot(verdict, "place").value == "Portugal"


def test_an_open_request_that_leaves_nothing_unsaid_clears():
    assert Gate(ScriptedModel(notes())).check("What is 17 times 3?").action == "execute"


@pytest.mark.parametrize("reply", [notes(note("budget", "stated", "money is no object")), "{}", TimeoutError()])
def test_an_open_request_stays_held_back_when_its_reader_fails(reply):
    verdict = Gate(ScriptedModel(reply)).check(TRIP)
    assert outcome(verdict) == outcome(Gate().check(TRIP))
    assert "from code alone" in verdict.warnings[0]
