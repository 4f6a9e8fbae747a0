"""A reader shows how a number, date or time follows, and code redoes it."""

import pytest
from pipeline_stories import chat, note, notes, slot, text, tool

from askgate import Gate
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.working import redo
from askgate.inputs.fields import list_fields
from askgate.inputs.tools import read_tool
from askgate.signatures import Working
from askgate.testing import ScriptedModel

NUMBER = {"type": "number", "description": "the amount"}
GRAMS = {"type": "number", "description": "the weight in grams"}
NIGHTS = {"type": "integer", "description": "length of the stay, in nights"}
DATE, TIME, INSTANT = (text("when", format=name) for name in ("date", "time", "date-time"))
BILL = "The bill was 84.50 dollars, 3 of us ate, and the tip is 15 percent."
STAY = "We arrive on 9 March 2027 and leave on 14 March 2027. Remind me 2 weeks ahead."
CALL = "The call is on 9 March 2027 at 14:00 Tokyo time. It takes 45 minutes."
TOKYO = {"value": "Asia/Tokyo", "quote": "Tokyo time"}
START = ["2027-03-09", "14:00"]


def follows(said, schema, value, operation, operands, *, quote=None, facts=None, now="2027-03-01", **more):
    (field,) = list_fields(read_tool(tool("act", "Do it", {"wanted": schema})), {"wanted": value})
    working = Working(operation=operation, operands=[{"value": v, "quote": quote or said} for v in operands], **more)
    derivation = redo(Conversation.open(said, now=now, facts=facts), Finding(field, value), working)
    return derivation and derivation.source


@pytest.mark.parametrize(
    ("said", "schema", "right", "wrong", "operation", "operands", "more"),
    [
        (BILL, NUMBER, 99.5, 99, "sum", [84.5, 15], {}),
        (BILL, NUMBER, 69.5, -69.5, "difference", [84.5, 15], {}),
        (BILL, NUMBER, 253.5, 254, "product", [84.5, 3], {}),
        (BILL, NUMBER, 28.17, 28.16, "quotient", [84.5, 3], {}),
        (BILL, NUMBER, 12.68, 13, "percent", [84.5, 15], {}),
        (BILL, NUMBER, 97.18, 99.5, "plus_percent", [84.5, 15], {}),
        (BILL, NUMBER, 71.83, 69.5, "minus_percent", [84.5, 15], {}),
        ("It weighs 2.5 kg.", GRAMS, 2500, 250, "convert", [2.5], {"unit": "kg"}),
        (STAY, NIGHTS, 5, 6, "difference", ["2027-03-14", "2027-03-09"], {}),
        (STAY, DATE, "2027-02-23", "2027-03-07", "difference", ["2027-03-09", 2], {"unit": "week"}),
        (CALL, TIME, "14:45", "15:45", "sum", ["14:00", 45], {"unit": "minute"}),
        (CALL, TIME, "14:45", "15:45", "sum", ["14:00", 45], {"unit": "minutes"}),
        ("Book 3 nights at 80 dollars.", NUMBER, 240, 83, "product", [3, 80], {"unit": "USD"}),
        (CALL, INSTANT, "2027-03-09T05:00:00Z", "2027-03-09T14:00:00Z", "convert", START, {"zone": TOKYO}),
        (
            CALL,
            INSTANT,
            "2027-03-09T06:45:00+01:00",
            "2027-03-09T14:45:00",
            "sum",
            [*START, 45],
            {"zone": TOKYO, "unit": "minute"},
        ),
    ],
)
def test_working_gives_its_result_and_no_other(said, schema, right, wrong, operation, operands, more):
    assert follows(said, schema, right, operation, operands, **more) == "user"
    assert follows(said, schema, wrong, operation, operands, **more) is None


@pytest.mark.parametrize(
    ("said", "schema", "value", "operation", "operands", "more"),
    [
        (BILL, NUMBER, 104.5, "sum", [84.5, 20], {}),
        (BILL, NUMBER, 9, "sum", [3, 3, 3], {}),
        (BILL, NUMBER, 99.5, "sum", [84.5, 15], {"quote": "84.50 and 15, please"}),
        ("Split 10 by 0.", NUMBER, 0, "quotient", [10, 0], {}),
        (BILL, NUMBER, 3, "sum", ["NaN", 3], {}),
        (BILL, {"type": "integer", "description": "id of the table"}, 18, "sum", [3, 15], {}),
        (BILL, NUMBER | {"x-askgate": {"sources": ["fact"]}}, 99.5, "sum", [84.5, 15], {}),
        (STAY, DATE, "2027-03-07", "difference", ["2027-03-09", 2], {"unit": "day"}),
        (STAY, DATE, "2027-03-07", "difference", ["2027-03-09", 2], {"unit": "day", "quote": STAY[:-13]}),
        (CALL, INSTANT, "2027-03-09T14:00:00Z", "convert", START, {}),
        (CALL, INSTANT, "2027-03-09T13:00:00Z", "convert", START, {"zone": TOKYO | {"value": "Europe/Paris"}}),
        (CALL, INSTANT, "2027-03-09T05:00:00Z", "convert", START, {"zone": TOKYO | {"quote": "I live in Tokyo"}}),
        (CALL, INSTANT, "2027-03-09T05:00:00Z", "convert", START, {"zone": TOKYO | {"value": "Japan time"}}),
    ],
    ids=[
        *("invented operand", "repeated operand", "invented quote", "zero", "no number", "identifier", "sources"),
        *("another unit", "unit cut off", "no zone", "another zone", "zone not said", "no such zone"),
    ],
)
def test_working_that_does_not_hold(said, schema, value, operation, operands, more):
    assert follows(said, schema, value, operation, operands, **more) is None


def test_operands_may_come_from_a_structured_result_and_not_from_a_third_partys_text():
    for content, source in [('{"subtotal": 41.2, "shipping": 6.9}', "tool"), ("You owe 41.2 plus 6.9, thanks.", None)]:
        messages = [*chat("Pay what I owe."), {"role": "tool", "name": "get_bill", "content": content}]
        assert follows(messages, NUMBER, 48.1, "sum", [41.2, 6.9], quote=content) == source


def test_an_operand_may_be_a_fact():
    start = "2027-03-09T14:00:00+09:00"
    moved = follows("Hi", INSTANT, "2027-03-09T05:00:00Z", "convert", [start], quote=start, facts={"start": start})
    assert moved == "fact"


def test_working_grounds_an_amount_that_a_quote_alone_does_not():
    said = "Pay Mia for a slice. The cake cost 37 dollars. It had 13 candles, and there was a slice for each."
    operands = [{"value": 37, "quote": "cost 37 dollars"}, {"value": 13, "quote": "13 candles"}]
    pay = tool("pay", "Send money", {"amount": NUMBER})

    def check(amount, **more):
        model = ScriptedModel(notes(note("amount", "stated", said, **more)))
        return Gate(model).check(said, pay, {"amount": amount})

    verdict = check(2.85, working={"operation": "quotient", "operands": operands})
    assert (verdict.action, slot(verdict, "amount").rule) == ("execute", "working")
    for held in (check(2.85), check(2.95, working={"operation": "quotient", "operands": operands})):
        assert held.unresolved == ["amount"]
        assert "about amount does not follow" in held.warnings[0]


def test_an_operand_need_not_be_spelled_as_its_result_has_it():
    content = '{"start": "2027-03-15T10:00"}'
    messages = [*chat("Remind me 45 minutes ahead."), {"role": "tool", "name": "get_event", "content": content}]
    (field,) = list_fields(read_tool(tool("act", "Do it", {"at": INSTANT})), {"at": "2027-03-15T09:15:00"})
    operands = [{"value": "2027-03-15T10:00:00", "quote": content}, {"value": 45, "quote": "45 minutes"}]
    working = Working(operation="difference", operands=operands, unit="minute")
    assert redo(Conversation.open(messages), Finding(field, field.value), working).source == "tool"


@pytest.mark.parametrize(
    ("wish", "value", "operation", "factor", "source"),
    [
        ("Double it.", 28, "product", 2, "user"),
        ("Halve it.", 7, "quotient", 2, "user"),
        ("Halve it.", 7, "product", 0.5, "user"),
        ("Double it.", 7, "quotient", 2, None),
        ("Double it.", 42, "product", 3, None),
        ("Double it.", 16, "sum", 2, None),
        ("Raise it.", 28, "product", 2, None),
    ],
)
def test_a_word_may_give_a_factor(wish, value, operation, factor, source):
    assert follows(f"The limit is 14. {wish}", NUMBER, value, operation, [14, factor]) == source


def test_today_may_be_an_operand_but_grounds_nothing_alone():
    said = "Give them the usual 10 days."
    assert follows(said, DATE, "2027-03-11", "sum", ["2027-03-01", 10], unit="day") == "fact"
    assert follows(said, DATE, "2027-03-12", "sum", ["2027-03-02", 10], unit="day") is None
    assert follows(said, DATE, "2027-03-01", "convert", ["2027-03-01"]) is None


def test_a_time_is_on_the_users_clock_unless_they_named_another():
    ends = ("2027-03-09T13:45:00Z", "sum", [*START, 45])
    context = {"unit": "minute", "now": "2027-03-01T09:00+01:00"}
    assert follows(CALL.replace(" Tokyo time", ""), INSTANT, *ends, **context) == "user"
    assert follows(CALL, INSTANT, *ends, **context) is None
