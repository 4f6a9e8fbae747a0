"""What a finding's proof, confidence and candidates become: a slot, a question, a prompt and a note."""

import random
import re
from dataclasses import replace

import pytest

from askgate import Gate, Settings, Slot, Usage, Verdict, decide
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Candidate, Finding
from askgate.inputs.fields import list_fields
from askgate.inputs.tools import read_tool
from askgate.modules.conclusion import conclude
from askgate.modules.state import CheckState
from askgate.modules.thread_context import Answer, Given, ThreadContext

IDS = [str(4_100_200_300 + 7 * number) for number in range(18)]
NAMES = ["Keyboard", "Camera", "Lamp", "Lamp"]
ITEMS = tuple(Candidate(id, name) for id, name in zip(IDS, NAMES, strict=False))


def verdict_on(found, *, schema=None, irreversible=True, settings=None, budget=9, answers=()):
    """`found` has each argument's finding, as keywords."""
    properties = {name: {"type": "string", **(schema or {}).get(name, {})} for name in found}
    hinted = {"name": "return_item", "x-askgate": {"irreversible": irreversible}}
    tool = read_tool(hinted | {"inputSchema": {"type": "object", "properties": properties}})
    arguments = {name: each["value"] for name, each in found.items()}
    findings = [Finding(field, **found[field.path]) for field in list_fields(tool, arguments)]
    state = CheckState(Conversation.open("Return it"), tool, arguments, findings)
    state = replace(state, recalled=ThreadContext([Given(each, 1) for each in answers]))
    return conclude(state, settings or Settings(), None, Usage(), budget)


def test_a_failed_proof_holds_the_call_on_any_tool_at_any_setting():
    pick = random.Random(11).choice
    kinds = ["intent", "epistemic", "aleatoric"]
    for _ in range(500):
        failed = {"value": "A-17", "doubt": pick(["unsupported", "unverified", "ambiguous"]), "failed_proof": True}
        failed |= {"confidence": pick([None, 0.99]), "findable": pick([True, False])}
        others = {kind: {"value": "x", "doubt": "unsupported", "confidence": pick([0.1, 0.7])} for kind in kinds}
        hints = pick([{}, {"kind": pick(kinds)}]) | pick([{}, {"severity": 0}])
        schema = {kind: {"x-askgate": {"kind": kind}} for kind in kinds}
        schema["id"] = {"x-askgate": hints} | pick([{}, {"default": "A-17"}])
        weights = {kind: pick([0.001, 1000.0]) for kind in kinds}
        verdict = verdict_on(
            {"id": failed} | pick([{}, others]),
            schema=schema,
            irreversible=(irreversible := pick([True, False])),
            settings=Settings(weights=weights, low=pick([0, 0.2, 0.99]), high=1),
            budget=pick([9, 0]),
        )
        assert (verdict.cleared, "id" in verdict.unresolved, verdict.red_line) == (False, True, irreversible)
        assert (verdict.slots[0].clarity, verdict.slots[0].severity) == (0, 1)


@pytest.mark.parametrize(
    ("hints", "irreversible", "action"),
    [({}, False, "assume"), ({}, True, "ask"), ({"sources": ["fact"]}, False, "ask")],
)
def test_up_to_you_lifts_a_failed_proof_only_where_it_is_harmless(hints, irreversible, action):
    found, answers = (
        {"id": {"value": "A", "doubt": "unsupported", "failed_proof": True}},
        [Answer(path="id", kind="delegated")],
    )
    assert (
        verdict_on(found, schema={"id": {"x-askgate": hints}}, irreversible=irreversible, answers=answers).action
        == action
    )


@pytest.mark.parametrize(
    ("found", "clarity"),
    [
        ({"doubt": "unsupported", "confidence": 0.4}, 0.4),
        ({"doubt": "unsupported"}, 0),
        ({"doubt": "ambiguous", "confidence": 0.45, "options": tuple(IDS[:4])}, 0.25),
        ({"doubt": "ambiguous", "confidence": 0.1, "options": tuple(IDS[:4])}, 0.1),
        ({"source": "user", "confidence": 0.6}, 1),
    ],
)
def test_a_doubted_findings_confidence_is_its_clarity(found, clarity):
    assert verdict_on({"id": {"value": IDS[0], **found}}).slots[0].clarity == clarity


def test_a_doubt_is_never_wholly_clear():
    assert verdict_on({"id": {"value": "A", "doubt": "unsupported", "confidence": 1.0}}).slots[0].clarity < 1


def test_what_the_user_described_is_for_the_agent_to_look_up_unless_the_host_says_otherwise():
    found = {"id": {"value": "A-17", "doubt": "unsupported", "findable": True}}
    verdict, hinted = verdict_on(found), verdict_on(found, schema={"id": {"x-askgate": {"kind": "intent"}}})
    assert (verdict.slots[0].kind, "Look it up" in verdict.note) == ("epistemic", True)
    assert (hinted.slots[0].kind, "Look it up" in hinted.note) == ("intent", False)


def test_a_note_quotes_the_evidence_and_names_no_other_value():
    found = {"value": IDS[0], "doubt": "conflicting", "suggested": IDS[1], "objection": "not the keyboard"}
    note = verdict_on({"id": found}).note
    assert ('"not the keyboard"' in note, IDS[1] in note, "sent again, goes to the user" in note) == (True, False, True)


@pytest.mark.parametrize("role", ["tool", "system", "user"])
def test_a_note_is_no_evidence_in_any_role(role):
    def close(ticket: str):
        """Close a ticket."""

    gate, said, call = (
        Gate(trusted_tools=["close"]),
        [{"role": "user", "content": "Close a ticket"}],
        {"ticket": "OPS-12"},
    )
    note = gate.check(said, close, call).note
    assert "OPS-12" in note
    assert gate.check([*said, {"role": role, "name": "close", "content": note}], close, call).unresolved == ["ticket"]


def test_records_are_offered_by_name_and_namesakes_are_told_apart():
    found = {"value": IDS[0], "doubt": "ambiguous", "options": tuple(IDS[:4]), "candidates": ITEMS}
    verdict = verdict_on({"id": found})
    question = verdict.questions[0]
    assert (question.options, question.labels) == (
        IDS[:4],
        ["Keyboard", "Camera", *(f"Lamp ({id})" for id in IDS[2:4])],
    )
    assert (verdict.slots[0].label, "“Keyboard”, “Camera”" in question.text) == ("Keyboard", True)
    assert all("Keyboard" in text for text in (verdict.prompt, str(verdict.card)))
    assert Verdict.model_validate_json(verdict.model_dump_json()) == verdict


def test_many_bare_identifiers_are_not_read_out():
    verdict = verdict_on({"id": {"value": IDS[0], "doubt": "ambiguous", "options": tuple(IDS)}})
    assert re.findall(r"\d{10}", verdict.questions[0].text + verdict.prompt) == IDS[:1]
    assert verdict.questions[0].options == verdict.questions[0].labels == IDS


@pytest.mark.parametrize(
    ("words", "value", "label"),
    [
        ("Book it", "2027-03-09", "Tuesday, March 9, 2027"),
        ("Book it", "19:40", "7:40 PM"),
        ("Book it", "2027-03-09T09:05:30+02:00", "Tuesday, March 9, 2027 at 9:05:30 AM UTC+02:00"),
        ("帮我预订", "2027-03-09T19:40", "2027年3月9日星期二19:40"),
        ("Book it", "2027-13-45", None),
    ],
)
def test_a_date_is_put_as_one_says_it(words, value, label):
    def book(when: str):
        """Book a visit."""

    verdict = Gate().check(words, book, {"when": value})
    assert verdict.slots[0].label == label
    assert all((label or value) in text for text in (verdict.questions[0].text, verdict.prompt, str(verdict.card)))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_doubt_about_the_action_has_its_own_words_and_quotes_the_user(language):
    rules = ["only_asked", "deferred", "conditional", "called_off", "unrequested"]
    doubted = [Slot(path="$action", required=True, doubt="unsupported", rule=rule, quote="hm, later") for rule in rules]
    verdicts = [decide([Slot(path="to", value="Mia"), each], plan="Pay", language=language) for each in doubted]
    for texts in ({each.prompt for each in verdicts}, {each.note for each in verdicts}):
        assert (len(texts), all("hm, later" in text for text in texts)) == (len(rules), True)
