from typing import Literal

import pytest

from askgate import Gate

NOW = "2027-03-20"
REASONS = {"defective": ["broken", "坏了"], "unwanted": ["changed my mind"]}


def shop(*also, verified=True):
    facts = {
        "bought_on": {"type": "date", "description": "the purchase date", "verified": verified},
        "today": {"type": "date", "default": "now"},
        "reason": {"options": REASONS},
        "has_receipt": {"type": "boolean", "description": "there is a receipt"},
    }
    rule = {"require": [{"days_from": "bought_on", "to": "today", "at_most": 30}, *also]}
    clauses = [{"id": "window", "rules": [rule]}]
    return Gate(policy={"name": "shop", "tools": ["return_order"], "facts": facts, "clauses": clauses})


def return_order(order_id: str, reason: Literal["defective", "unwanted"]):
    """Return an order."""


def judged(gate, ago, on_record):
    return gate.judge(f"I bought it about {ago} ago.", facts={"bought_on": on_record}, now=NOW)


@pytest.mark.parametrize("ago", ["two weeks", "six weeks"])
@pytest.mark.parametrize(("on_record", "decision"), [("2027-03-08", "eligible"), ("2027-01-08", "ineligible")])
def test_a_verified_date_outranks_the_users_estimate(ago, on_record, decision):
    assert judged(shop(), ago, on_record).decision == decision


def test_accounts_that_lead_to_the_same_decision_are_no_conflict():
    judgement = judged(shop(verified=False), "two weeks", "2027-03-08")
    assert judgement.decision == "eligible"
    assert "day 12 of 30" in judgement.reason
    assert len({fact.value for fact in judgement.facts if fact.name == "bought_on"}) == 2


def test_accounts_that_lead_to_different_decisions_still_are():
    assert judged(shop(verified=False), "six weeks", "2027-03-08").missing_fields == ["bought_on"]


def test_only_what_still_matters_is_asked():
    gate = shop({"fact": "has_receipt", "is": True}, verified=False)
    assert judged(gate, "two weeks", "2027-03-08").missing_fields == ["has_receipt"]


def test_two_claims_that_agree_in_effect_verify_nothing():
    judgement = shop().judge(["I bought it on March 8.", "Thanks.", "I bought it on March 10."], now=NOW)
    assert (judgement.decision, judgement.needs_person) == ("insufficient", True)


def check(words, reason):
    call = {"order_id": "A123", "reason": reason}
    gate = shop({"any": [{"fact": "reason", "is": "defective"}, {"fact": "has_receipt", "is": True}]})
    facts = {"bought_on": "2027-03-08", "has_receipt": reason == "unwanted"}
    return gate.check(words, return_order, call, facts=facts, now=NOW)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Return order A123, it is broken", "defective"),
        ("Return order A123, I changed my mind.", "unwanted"),
        ("订单A123坏了，我要退货。", "defective"),
    ],
)
def test_a_packs_phrase_supports_the_argument_that_holds_its_value(words, reason):
    verdict = check(words, reason)
    assert (verdict.action, verdict.slots[1].source) == ("execute", "user")


@pytest.mark.parametrize(
    "words",
    [
        "Return order A123, it is not broken.",
        "Return order A123, I changed my mind.",
        "Return order A123. Maybe it is broken.",
    ],
)
def test_a_phrase_that_is_denied_supposed_or_for_another_value_supports_nothing(words):
    assert not check(words, "defective").cleared


@pytest.mark.parametrize(("words", "action"), [("it is broken", "execute"), ("it is blue", "ask")])
def test_a_phrase_supports_an_argument_that_no_rule_needs(words, action):
    def send_back(order_id: str, state: Literal["defective", "unwanted"]):
        """Return an order."""

    clauses = [{"id": "any", "rules": [{"require": True}]}]
    gate = Gate(policy={"tools": ["send_back"], "facts": {"state": {"options": REASONS}}, "clauses": clauses})
    call = {"order_id": "A123", "state": "defective"}
    assert gate.check(f"Return order A123, {words}.", send_back, call).action == action
