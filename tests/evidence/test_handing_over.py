"""A tool that calls in human staff needs no request, and no support for its summary."""

import pytest
from evidence_stories import agent, assert_clears, assert_held, check, field, hinted, tool

from askgate import hints

SUMMARY = {"summary": field("string", "A summary of the user's issue")}
TRANSFER = tool("transfer_to_human_agents", "Transfer the user to a human agent", SUMMARY)
TICKET = tool("create_case", "Create a case", SUMMARY, {"order_id": field("string", "The order's id")})
ASKED = "Why is my refund so late?"
ACCOUNT = "The customer has waited 14 days for $80."


@pytest.mark.parametrize("words", ["Get me someone real now.", "This is useless.", ASKED])
def test_a_handoff_is_known_by_its_description(words):
    turns = ["I want my refund.", agent("I can't do that."), words]
    assert_clears(check(turns, TRANSFER, summary=ACCOUNT))


def test_the_hint_makes_a_tool_a_handoff():
    assert check(ASKED, TICKET, summary=ACCOUNT).unresolved == ["summary", "$action"]
    assert_clears(check(ASKED, hinted(TICKET, handoff=True), summary=ACCOUNT))


def test_the_hint_marks_a_function():
    @hints(handoff=True)
    def create_case(summary: str): ...

    assert_clears(check(ASKED, create_case, summary=ACCOUNT))


def test_the_hint_outranks_the_description():
    assert_held(check(ASKED, hinted(TRANSFER, handoff=False), summary=ACCOUNT), "summary")


def test_a_handoffs_other_arguments_still_need_support():
    assert_held(check(ASKED, hinted(TICKET, handoff=True), summary=ACCOUNT, order_id="A-7731"), "order_id")


def test_a_handoff_may_still_need_confirming():
    assert_held(check(ASKED, hinted(TICKET, handoff=True, confirm=True), summary=ACCOUNT), "$action")
