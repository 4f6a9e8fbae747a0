"""A round that is asked anyway also checks what filling was least sure of."""

import dspy
import pytest

from askgate import Gate, Settings
from askgate.modules.extraction import Hunch
from askgate.modules.reader import Reader
from askgate.signatures import Fact

SAID = "A pipe has burst in Leeds, on a business street. Book someone, I have 2 dogs."
PROPERTIES = {
    "trade": {"type": "string", "enum": ["plumber", "roofer"]},
    "city": {"type": "string", "description": "City of the visit"},
    "day": {"type": "string", "format": "date"},
    "rate": {"type": "string", "enum": ["business", "home"]},
    "workers": {"type": "integer", "maximum": 4},
}
SCHEMA = {"type": "object", "properties": PROPERTIES, "required": ["trade", "city", "day"]}
BOOK = {"name": "book_visit", "inputSchema": SCHEMA}
PLUMBER = Fact(path="trade", value="plumber", quote="A pipe has burst")
DAY = {"day": "2027-03-12"}


class Says(dspy.Module):
    def __init__(self, facts):
        super().__init__()
        self.facts = facts

    def forward(self, **_):
        return dspy.Prediction(facts=self.facts)


class Unsure(Reader):
    """A reader that has hunches, as the local one does."""

    is_free = True

    def __init__(self, hunches):
        super().__init__()
        self.extract = Says([PLUMBER, *hunches])

    def to_annotate(self, case):
        return set()


def gate_with(*paths, workers="2", **settings):
    gate = Gate(settings=Settings(**settings))
    offers = {"workers": {"value": workers, "quote": "I have 2 dogs"}}
    gate.pipeline.reader = Unsure([Hunch(path=path, **offers.get(path, {"value": "", "quote": ""})) for path in paths])
    return gate


def check(gate, said=SAID, tool=BOOK):
    return gate.check(said, tool, now="2027-03-09")


def test_a_shaky_value_is_shown_beside_the_missing_one():
    verdict = check(gate_with("city"))
    assert [each.slot for each in verdict.questions] == ["day", "city"]
    assert verdict.questions[1].text == "For “City of the visit”, I have “Leeds”. If that is wrong, what should it be?"
    assert verdict.arguments["city"] == "Leeds"


def test_a_complete_request_is_not_held_for_it():
    assert check(gate_with("city", "workers"), f"{SAID} Come on 12 March.").action == "execute"


def test_only_the_spare_places_are_used_and_the_shakiest_come_first():
    assert set(check(gate_with("workers", "trade", "city")).unresolved) == {"day", "workers", "trade"}


def test_a_correction_replaces_the_value():
    gate = gate_with("city")
    verdict = gate.answer(check(gate).id, DAY | {"city": "York"})
    assert (verdict.action, verdict.arguments["city"]) == ("execute", "York")


def test_a_required_value_that_is_passed_over_stands():
    gate = gate_with("city", "trade")
    verdict = gate.answer(check(gate).id, DAY)
    assert (verdict.action, verdict.arguments["city"], verdict.arguments["trade"]) == ("execute", "Leeds", "plumber")


@pytest.mark.parametrize(("answer", "kept"), [("yes", "business"), ("no", None), (None, None)])
def test_a_shaky_optional_value_stays_only_if_it_is_confirmed(answer, kept):
    gate = gate_with("rate")
    verdict = gate.answer(check(gate).id, DAY | {"rate": answer})
    assert (verdict.action, verdict.arguments.get("rate")) == ("execute", kept)


@pytest.mark.parametrize(("answer", "workers"), [("yes", 2), ("no", None), (None, None)])
def test_an_unset_optional_value_is_offered_and_not_filled(answer, workers):
    gate = gate_with("workers")
    asked = check(gate)
    assert (asked.questions[1].options, "workers" in asked.arguments) == ([2], False)
    verdict = gate.answer(asked.id, DAY | {"workers": answer})
    assert (verdict.action, verdict.arguments.get("workers")) == ("execute", workers)


def test_a_value_that_the_schema_forbids_is_not_offered():
    assert check(gate_with("workers", workers="9")).unresolved == ["day"]


def test_a_later_round_has_no_rechecks():
    gate, messages = gate_with("city"), [{"role": "user", "content": SAID}]
    assert gate.check(messages, BOOK, thread="t", call_id="c").unresolved == ["day", "city"]
    messages.append({"role": "user", "content": "Let me think."})
    assert gate.check(messages, BOOK, thread="t", call_id="c").unresolved == ["day", "$action"]


def test_settings_that_ask_less_leave_an_optional_slot_settled():
    verdict = check(gate_with("rate", low=0.8, high=0.9))
    assert [slot.path for slot in verdict.slots if not slot.settled] == ["day"]


def test_a_no_rules_the_shaky_value_out():
    gate = gate_with("city")
    held = gate.answer(check(gate).id, DAY | {"city": "no"})
    assert held.unresolved == ["city"]
    assert gate.answer(held.id, {"city": "York"}).arguments["city"] == "York"
