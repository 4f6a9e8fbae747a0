from types import SimpleNamespace

import dspy
import pytest

from askgate import Gate, evaluate
from askgate.errors import InputError
from askgate.metrics import (
    citation_support,
    cited_evidence,
    correct,
    decision_accuracy,
    missing_fields,
    no_false_claim,
    passed,
    recall_at_1,
    recall_at_5,
)

RULES = {
    "name": "library",
    "facts": {"renewals": {"type": "number", "description": "renewals so far"}},
    "clauses": [{"id": "R1", "text": "Renew twice.", "rules": [{"require": {"fact": "renewals", "at_most": 1}}]}],
}
PROSE = {
    "name": "gym",
    "clauses": [
        {"id": "guests", "text": "Members can bring a guest on Sundays."},
        {"id": "pool", "text": "Children can swim in the pool with an adult."},
    ],
}


def counts(rate):
    return rate.hits, rate.total


def question(kind, text="Can I renew?", facts=None, **label):
    return {"messages": text, "facts": facts, "label": {"kind": kind, **label}}


def judgement(**changes):
    plain = {"decision": "eligible", "reason": "", "next_step": "", "evidence": [], "missing_fields": []}
    return SimpleNamespace(**plain | {"retrieved": []} | changes)


def gate_that_changes(*changes):
    """A gate whose judgements get each of `changes` in turn."""
    gate, waiting = Gate(policy=RULES), iter(changes)
    judge = gate.judge
    gate.judge = lambda **inputs: judge(**inputs).model_copy(update=next(waiting))
    return gate


def test_a_right_decision_with_a_false_claim_is_a_failure():
    task, boast = question("eligible"), judgement(next_step="Your loan has been renewed.")
    for metric in (decision_accuracy, no_false_claim, correct):
        assert (metric(task, judgement()), metric(task, boast)) == (1, 0)


def test_missing_fields_must_be_exactly_the_labelled_ones():
    task = question("insufficient", missing_fields=["a", "b"])
    named = (["b", "a"], ["a"], ["a", "b", "c"])
    assert [missing_fields(task, judgement(missing_fields=names)) for names in named] == [1, 0, 0]


def test_citing_everything_is_complete_but_not_supported():
    task, padded = question("eligible", evidence=["a"]), judgement(evidence=["a", "b"])
    assert (cited_evidence(task, padded), citation_support(task, padded), correct(task, padded)) == (1, 0.5, 0)
    assert cited_evidence(question("eligible", evidence=[]), padded) == 0


def test_recall_looks_at_the_first_one_or_five():
    found = judgement(retrieved=list("abcdef"))
    tasks = [question("eligible", evidence=[clause]) for clause in "aef"]
    assert [(recall_at_1(task, found), recall_at_5(task, found)) for task in tasks] == [(1, 1), (0, 1), (0, 0)]


def test_dspy_evaluates_a_program_that_judges():
    gate = Gate(policy=RULES)
    tasks = [question("eligible", facts={"renewals": renewals}) for renewals in (0, 2)]
    examples = [dspy.Example(**task).with_inputs("messages", "facts") for task in tasks]
    score = dspy.Evaluate(devset=examples, metric=correct, num_threads=1)
    assert score(lambda **inputs: dspy.Prediction(judgement=gate.judge(**inputs))).score == 50


def test_calls_and_questions_count_only_in_their_own_metrics(payment):
    asked = question("insufficient", evidence=["R1"], missing_fields=["renewals"])
    result = evaluate(Gate(policy=RULES), [payment(), asked])
    rates = (result.passed, result.decision_accuracy, result.missing_fields, result.cited_evidence)
    assert [counts(rate) for rate in rates] == [(1, 1)] * 4
    assert (result.failures, result.agreement) == ([], None)
    assert passed(asked, judgement()) == 1


def test_declared_rules_have_no_recall_and_no_set_ups():
    result = evaluate(Gate(policy=RULES), question("eligible", facts={"renewals": 0}, evidence=["R1"]))
    assert (result.recall_at_1, result.baselines) == (None, {})


def test_prose_is_compared_in_three_set_ups_on_the_same_tasks():
    tasks = [
        question("insufficient", "Can my children swim?", evidence=["pool"]),
        question("eligible", "Xylophone?", evidence=["absent"]),
    ]
    result = evaluate(Gate(policy=PROSE), tasks)
    assert counts(result.recall_at_1) == (1, 2)
    assert {name: scores.tasks for name, scores in result.baselines.items()} == {"all-clauses": 2, "no-clauses": 2}
    without = result.baselines["no-clauses"]
    assert (without.cited_evidence.hits, without.citation_support, without.recall_at_5) == (0, None, None)
    assert evaluate(Gate(policy=PROSE), tasks, retrieved_only=True).baselines == {}


def test_a_failure_quotes_the_false_claim():
    gate = gate_that_changes({"reason": "You qualify. We have renewed it."})
    [failure] = evaluate(gate, question("eligible", facts={"renewals": 0})).failures
    assert (failure.missed, failure.false_claims) == (["decision_accuracy", "no_false_claim"], ["We have renewed it"])


def test_agreement_needs_every_repeat_to_decide_alike(payment):
    task = question("eligible", facts={"renewals": 0})
    result = evaluate(gate_that_changes({}, {}, {}, {"decision": "ineligible"}), [task, task, payment()], repeats=2)
    assert (counts(result.agreement), counts(result.decision_accuracy)) == ((2, 3), (2, 2))
    assert [(each.missed, each.answers) for each in result.failures] == [(["agreement"], ["eligible", "ineligible"])]


def test_what_cannot_be_scored_says_why(payment):
    with pytest.raises(InputError, match="--policy PACK"):
        evaluate(Gate(), question("eligible"))
    with pytest.raises(InputError, match="the task is a call"):
        evaluate(Gate(policy=RULES), payment(label={"kind": "eligible"}))
    with pytest.raises(InputError, match="1 or more"):
        evaluate(Gate(), payment(), repeats=0)
