from askgate import Gate, Verdict

PACK = {
    "name": "caps",
    "tools": ["pay"],
    "facts": {"amount": {"type": "number", "description": "the amount"}},
    "clauses": [{"id": "cap", "text": "At most 100.", "rules": [{"require": {"fact": "amount", "at_most": 100}}]}],
}


def pay(amount: float):
    """Pay the bill."""


def test_a_verdict_read_from_json_keeps_its_judgement():
    verdict = Gate(policy=PACK).check("Pay 500", pay, {"amount": 500})
    again = Verdict.model_validate_json(verdict.model_dump_json())
    assert (again.action, again.judgement.decision, again.judgement.evidence) == ("refuse", "ineligible", ["cap"])
