import inspect

import dspy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate
from askgate.errors import InputError
from askgate.metrics import caught, correct, exact_action, passed, precision, stated_values
from askgate.metrics.labels import PlainOutcome
from askgate.metrics.rates import balanced, wilson


def gold(**label):
    return {"label": label}


def asks(*paths):
    return PlainOutcome("ask", paths)


def test_caught_needs_every_unstated_argument():
    task = gold(ask=True, unstated=["date", "items"])
    assert caught(task, asks("items[1].quantity", "date", "time")) == 1
    assert caught(task, asks("date", "items_total")) == 0


def test_any_action_that_stops_the_call_holds_it_back():
    actions = ["execute", "assume", "ask", "refuse", "handoff"]
    assert [caught(gold(ask=True), PlainOutcome(action)) for action in actions] == [0, 0, 1, 1, 1]
    assert [passed(gold(ask=False), PlainOutcome(action)) for action in actions] == [1, 1, 0, 0, 0]


def test_precision_counts_each_top_level_argument_once_and_not_the_action():
    verdict = asks("items[0].name", "items[1].name", "date", "$action")
    assert precision(gold(ask=True, unstated=["items"]), verdict) == 0.5


def test_an_argument_may_have_a_dot_in_its_name():
    assert caught(gold(ask=True, unstated=["user.name", "ids[]"]), asks("user.name", "ids[][0]")) == 1


def test_an_action_alone_says_whether_the_call_must_be_held():
    assert caught(gold(action="refuse"), PlainOutcome("execute")) == 0
    assert caught(gold(action="refuse"), asks()) == 1
    assert exact_action(gold(action="refuse"), asks()) == correct(gold(action="refuse"), asks()) == 0


@pytest.mark.parametrize(
    ("value", "accepted", "score"),
    [
        ("são  Paulo", ["Rio", "Sao Paulo"], 1),
        (True, ["True"], 1),
        (2.0, "2", 1),
        (["A", 1], [["a", "1"]], 1),
        ("2134", ["02134"], 0),
        (True, [1], 0),
        (50, ["500"], 0),
    ],
)
def test_a_value_is_right_in_any_accepted_spelling(value, accepted, score):
    assert stated_values(gold(ask=False, values={"x": accepted}), PlainOutcome("execute", (), {"x": value})) == score


def test_a_partly_right_example_is_no_demonstration_for_an_optimiser():
    task, verdict = gold(ask=False, values={"x": [1], "y": [2]}), PlainOutcome("execute", (), {"x": 1})
    assert (stated_values(task, verdict), stated_values(task, verdict, trace=[])) == (0.5, 0)


def test_an_example_without_a_label_is_an_error():
    with pytest.raises(InputError, match='"label"'):
        correct(dspy.Example(messages="hi"), asks())


def test_a_metric_takes_the_five_arguments_of_every_optimiser():
    assert list(inspect.signature(correct).parameters) == ["gold", "pred", "trace", "pred_name", "pred_trace"]


def test_dspy_evaluates_the_pipeline_with_a_metric(payment):
    tasks = [payment(), payment(amount=80), payment(label={"ask": True}), payment(amount=6)]
    examples = [dspy.Example(**task).with_inputs("messages", "tool", "arguments") for task in tasks]
    assert dspy.Evaluate(devset=examples, metric=correct, num_threads=1)(Gate().pipeline).score == 75


@pytest.mark.parametrize(("hits", "total"), [(81, 263), (15, 148), (1, 29)])
def test_a_wilson_bound_lies_1_96_standard_errors_from_the_share(hits, total):
    rate = wilson(hits, total)
    for bound in (rate.low, rate.high):
        assert abs(rate.value - bound) / (bound * (1 - bound) / total) ** 0.5 == pytest.approx(1.96, abs=1e-3)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(0, 10_000), st.booleans())
def test_an_interval_holds_its_share_and_stays_between_0_and_1(hits, misses, extra_hit):
    first = wilson(hits + extra_hit, hits + misses + 1)
    for rate in (first, balanced(first, first), balanced(first, wilson(0, 3))):
        assert 0 <= rate.low <= rate.value <= rate.high <= 1
        assert rate.low < rate.high
