import asyncio

import pytest

from askgate import Gate, InputError
from askgate.testing import ScriptedModel

EXPENSES = {
    "name": "expenses",
    "combine": "agree",
    "tools": ["file_expense"],
    "facts": {
        "amount": {"type": "number", "description": "the amount spent", "zh": "金额"},
        "has_receipt": {"type": "boolean", "description": "there is a receipt", "zh": "有发票"},
        "approved": {"type": "boolean", "description": "a manager has approved it", "verified": True},
    },
    "clauses": [
        {
            "id": "E1",
            "text": "Expenses of up to 200 are paid with a receipt and a manager's approval.",
            "scope": {"office": "oslo"},
            "rules": [
                {
                    "require": [
                        {"fact": "amount", "at_most": 200},
                        {"fact": "has_receipt", "is": True},
                        {"fact": "approved", "is": True},
                    ]
                }
            ],
        }
    ],
}
GATE = Gate(policy=EXPENSES)
OSLO = {"office": "oslo"}
IN_ORDER = {"has_receipt": True, "approved": True}


def file_expense(amount: float, has_receipt: bool | None = None):
    """File an expense."""


def check(messages, arguments, facts=IN_ORDER, scope=OSLO):
    return GATE.check(messages, file_expense, arguments, facts=facts, scope=scope)


def test_a_call_within_the_rules_runs():
    verdict = check("File $80 for the taxi.", {"amount": 80})
    assert (verdict.action, verdict.judgement.decision, verdict.handoff) == ("execute", "eligible", None)


def test_a_call_over_the_cap_is_refused_with_the_reason_on_the_card():
    verdict = check("File $900 for the taxi.", {"amount": 900})
    assert (verdict.action, verdict.questions) == ("refuse", [])
    assert verdict.judgement.reason in str(verdict.card)


def test_a_guess_over_the_cap_is_refused_too():
    assert check("File my taxi ride.", {"amount": 900}).action == "refuse"


def test_a_guess_satisfies_no_rule():
    verdict = check("File $80 for the taxi.", {"amount": 80, "has_receipt": True}, {"approved": True})
    assert (verdict.action, verdict.unresolved) == ("ask", ["has_receipt"])


def test_a_guess_does_not_outrank_the_host():
    facts = {"has_receipt": False, "approved": True}
    assert check("File $80 for the taxi.", {"amount": 80, "has_receipt": True}, facts).action == "refuse"


def test_a_guess_cannot_run_on_the_strength_of_another_value():
    verdict = check("File my taxi ride.", {"amount": 900}, IN_ORDER | {"amount": 80})
    assert (verdict.action, verdict.slots[0].doubt, verdict.slots[0].suggested) == ("ask", "conflicting", 80)


@pytest.mark.parametrize(("words", "yes"), [("File $80 for the taxi.", "Yes"), ("报销打车费，金额80元。", "是的")])
def test_answering_the_gates_question_clears_the_call(words, yes):
    def file_expense(amount: float):
        """File an expense."""

    call = {"tool": file_expense, "arguments": {"amount": 80}, "facts": {"approved": True}, "scope": OSLO}
    (question,) = GATE.check(words, **call).questions
    turns = [("user", words), ("assistant", question.text), ("user", yes)]
    assert GATE.check([{"role": role, "content": text} for role, text in turns], **call).cleared


def test_a_fact_that_the_user_cannot_vouch_for_goes_to_a_person():
    verdict = check("File $80 for the taxi. It is approved.", {"amount": 80}, {"has_receipt": True})
    record = verdict.handoff
    assert (verdict.action, record.goal) == ("handoff", "File an expense")
    assert {(line.slot, line.source) for line in record.known} == {
        ("amount", "user"),
        ("has_receipt", "fact"),
        ("approved", "user"),
    }
    assert [line.slot for line in record.open] == ["approved"]
    assert record.checks == ["Have someone with access to the records check: A manager has approved it"]


def test_a_call_that_no_rule_covers_goes_to_a_person():
    verdict = check("File $80 for the taxi.", {"amount": 80}, scope={"office": "rome"})
    assert verdict.action == "handoff"
    assert "E1" not in verdict.model_dump_json()


def test_a_judgement_that_needs_a_person_has_a_handoff_record():
    record = GATE.judge("Can I file $80?", facts={"has_receipt": True}, scope=OSLO).handoff
    assert "Can I file $80?" in record.goal
    assert [line.slot for line in record.open] == ["approved"]


def test_other_tools_are_not_judged():
    def convert(amount: float): ...

    verdict = GATE.check("Convert $900.", convert, {"amount": 900}, scope=OSLO)
    assert (verdict.action, verdict.judgement) == ("execute", None)


def test_the_async_twins_agree():
    context = {"facts": IN_ORDER, "scope": OSLO}
    assert asyncio.run(GATE.ajudge("I spent $900.", **context)).decision == "ineligible"
    assert asyncio.run(GATE.acheck("File $900.", file_expense, {"amount": 900}, **context)).action == "refuse"


def test_judging_needs_a_policy():
    with pytest.raises(InputError, match="policy="):
        Gate().judge("May I?")


TAXIS = {"id": "E2", "text": "A taxi is paid for if the last train has left."}


def test_declared_rules_decide_before_prose():
    gate = Gate(ScriptedModel(), policy=EXPENSES | {"clauses": [*EXPENSES["clauses"], TAXIS]})
    judgement = gate.judge("Can I file $900 for a taxi?", facts=IN_ORDER, scope=OSLO)
    assert (judgement.decision, judgement.evidence, judgement.usage.model_calls) == ("ineligible", ["E1"], 0)


def test_a_prose_clauses_open_condition_is_asked_about():
    unknown = [{"clause": "E2", "quote": "the last train has left"}]
    model = ScriptedModel({"decision": "insufficient", "citations": [], "unknown": unknown})
    gate = Gate(model, policy=EXPENSES | {"clauses": [TAXIS]})
    (question,) = gate.check("File $80 for the taxi.", file_expense, {"amount": 80}).questions
    assert question.text == "Does this apply in your case: “the last train has left”?"
