from pathlib import Path

from askgate import Gate

RETURNS = Path(__file__).resolve().parents[2] / "data" / "policies" / "returns.yaml"


def request_return(order_id: str):
    """Request a return."""


def test_the_facts_that_choose_the_rule_are_asked_first():
    verdict = Gate(policy=RETURNS).check(
        "Please return A-1234", request_return, {"order_id": "A-1234"}, now="2026-10-24", scope={"store": "campus"}
    )
    assert [question.slot for question in verdict.questions[:2]] == ["item_type", "print_defect"]
    assert verdict.unresolved == verdict.judgement.missing_fields
