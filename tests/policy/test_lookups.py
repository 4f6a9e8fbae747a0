import asyncio
from datetime import date
from threading import Event
from typing import Annotated

import pytest

from askgate import Gate, InputError, Lookup, hints

LOANS = {
    "name": "loans",
    "facts": {
        "renewals": {"type": "number", "description": "the renewals so far"},
        "reserved": {"type": "boolean", "description": "someone has reserved the book"},
    },
    "clauses": [
        {
            "id": "L1",
            "text": "A loan can be renewed twice, unless the book is reserved.",
            "rules": [{"require": [{"fact": "renewals", "at_most": 1}, {"fact": "reserved", "is": False}]}],
        }
    ],
}
ASKING = "Can I renew loan LN-204?"


def get_loan(loan_id: str):
    return {"LN-204": {"renewals": 1, "reserved": False, "isbn": "9780000000002"}}[loan_id]


def judge(*lookups, words=ASKING, **context):
    return Gate(policy=LOANS, lookups=lookups).judge(words, **context)


LOAN = Lookup(get_loan, provides=["renewals", "reserved"])


def test_a_lookup_supplies_the_open_facts_from_an_input_that_the_user_gave():
    judgement = judge(LOAN)
    assert (judgement.decision, judgement.usage.lookups) == ("eligible", 1)
    assert {(fact.source, fact.claim) for fact in judgement.facts} == {("tool", False)}


@pytest.mark.parametrize("facts", [{"renewals": 0, "reserved": False}, {"reserved": True}])
def test_nothing_is_looked_up_that_is_known_or_cannot_matter(facts):
    assert judge(LOAN, facts=facts).usage.lookups == 0


def test_nothing_is_looked_up_without_its_input():
    judgement = judge(LOAN, words="Can I renew my loan?")
    assert (judgement.decision, judgement.usage.lookups) == ("insufficient", 0)


def test_the_users_word_is_checked_where_a_lookup_can():
    judgement = judge(Lookup(lambda: 2, provides=["renewals"]), words="I have 0 renewals.", facts={"reserved": False})
    assert judgement.missing_fields == ["renewals"]


def test_one_lookup_feeds_the_next():
    def is_reserved(isbn: str):
        return isbn == "9780000000002"

    judgement = judge(Lookup(is_reserved, ["reserved"]), Lookup(get_loan, ["isbn"]))
    assert (judgement.decision, judgement.usage.lookups) == ("ineligible", 2)


def test_the_caller_is_who_the_host_says():
    callers = []

    def count_renewals(user_id: str):
        callers.append(user_id)
        return 0

    lookup, words = Lookup(count_renewals, ["renewals"]), "My user id is U-77. Can I renew?"
    judge(lookup, words=words)
    judge(lookup, words=words, user="U-12")
    assert callers == ["U-12"]


def test_a_failure_is_retried_once_and_gives_no_fact():
    def broken():
        raise ConnectionError("password hunter2")

    judgement = judge(Lookup(broken, ["renewals"]))
    assert (judgement.facts, judgement.usage.lookups) == ([], 2)
    assert judgement.warnings == ["The lookup broken failed (ConnectionError), so it gave no renewals."]


def test_a_check_makes_at_most_six_calls():
    judgement = judge(*(Lookup(lambda: 1 / 0, ["renewals"]) for _ in range(5)))
    assert judgement.usage.lookups == 6
    assert "only 6 calls" in judgement.warnings[-1]


def test_a_value_that_does_not_fit_is_no_fact():
    judgement = judge(Lookup(lambda: "plenty", ["renewals"]))
    assert "renewals" in judgement.missing_fields
    assert "does not fit" in judgement.warnings[0]


@pytest.mark.parametrize("awaited", [False, True])
def test_slow_and_async_lookups_work_blocking_or_awaited(awaited):
    release = Event()

    async def count():
        return 0

    async def stalls():
        await asyncio.Event().wait()

    slow = [Lookup(function, ["reserved"], timeout=0.05) for function in (lambda: release.wait(), stalls)]
    gate = Gate(policy=LOANS, lookups=[Lookup(count, ["renewals"]), *slow])
    judgement = asyncio.run(gate.ajudge(ASKING)) if awaited else gate.judge(ASKING)
    release.set()
    assert judgement.missing_fields == ["reserved"]
    assert ["took too long" in warning for warning in judgement.warnings] == [True, True]


def renew(loan_id: str, due_on: Annotated[date, hints(kind="epistemic")]):
    """Renew a loan."""


def get_due_date(loan_id: str):
    return date(2027, 3, 9)


DUE = Gate(lookups=[Lookup(get_due_date, provides=["due_on"])])


def test_a_lookup_fills_an_epistemic_argument_without_a_policy():
    verdict = DUE.check("Renew LN-204.", renew, {"loan_id": "LN-204"})
    assert (verdict.action, verdict.arguments["due_on"], verdict.slots[1].source) == ("execute", "2027-03-09", "tool")
    assert verdict.usage.lookups == 1


def test_a_guess_that_the_lookup_contradicts_is_asked_about():
    verdict = DUE.check("Renew LN-204.", renew, {"loan_id": "LN-204", "due_on": "2027-05-01"})
    assert (verdict.action, verdict.slots[1].doubt, verdict.slots[1].suggested) == ("ask", "conflicting", "2027-03-09")


def test_a_guessed_argument_is_no_input():
    assert DUE.check("Renew my loan.", renew, {"loan_id": "LN-999"}).usage.lookups == 0


def test_a_lookup_must_say_what_it_provides():
    with pytest.raises(InputError, match="list of names"):
        Lookup(get_loan, provides="renewals")
