"""Which calls come first, and the random sample among them."""

from dataclasses import replace

import pytest
from reviewing import PAY, calls_of, payments, run

from askgate import Settings
from askgate.rollout.review.ordering import in_order


@pytest.fixture
def right_payments(task_file):
    return [call for call in calls_of(task_file(*payments(30))) if call.verdict.cleared]


def order(calls, share=0.0, seed=0, drawn=None, **settings):
    return in_order(calls, Settings(**settings), share, seed, drawn or {})


def changed(call, **slot):
    slots = [each.model_copy(update=slot) for each in call.verdict.slots]
    return replace(call, verdict=call.verdict.model_copy(update={"slots": slots}))


@pytest.mark.parametrize("threshold", [0.5, 0.7])
def test_the_call_nearest_to_the_threshold_comes_first(threshold, right_payments):
    near = {0.5: changed(right_payments[3], confidence=0.52), 0.7: changed(right_payments[4], confidence=0.71)}
    first = order([*right_payments[5:], *near.values()], accept_irreversible=threshold)[0]
    assert (first.call, first.reason) == (near[threshold], "Near the threshold")


def test_a_rare_rule_and_a_rare_tool_come_before_the_usual(right_payments, task_file):
    rare_rule = changed(right_payments.pop(), rule="unusual")
    tip = run("tip", "Tip Mia 5 dollars.", ("tip", {"to": "Mia", "amount": 5}), tools=[PAY | {"name": "tip"}])
    (rare_tool,) = calls_of(task_file(tip))
    first = {each.call.id: each.reason for each in order([*right_payments, rare_rule, rare_tool])[:3]}
    assert first[rare_rule.id] == "A rare rule"
    assert rare_tool.id in first


def test_the_sample_is_whole_runs_spread_through_the_order(right_payments):
    calls = [replace(right_payments[0], id=str(n), run=f"run {n // 2}") for n in range(1000)]
    for seed in range(5):
        queue = order(calls, 0.2, seed)
        runs = [{each.call.run for each in queue if each.is_random is wanted} for wanted in (True, False)]
        assert sorted(each.call.id for each in queue) == sorted(call.id for call in calls)
        assert runs[0].isdisjoint(runs[1])
        assert 70 < len(runs[0]) < 130
        assert [sum(each.is_random for each in queue[:stop]) for stop in (10, 100)] == [2, 20]


def test_the_seed_alone_draws_the_sample(right_payments):
    def sample(calls, seed):
        return [each.call.id for each in order(calls, 0.3, seed) if each.is_random]

    doubted = [changed(call, confidence=0.5) if n % 2 else call for n, call in enumerate(right_payments)]
    assert sample(right_payments, 1) == sample(doubted[::-1], 1) != sample(right_payments, 2)


def test_a_run_with_labels_keeps_its_side_under_another_draw(right_payments):
    assert [each.call.run for each in order(right_payments, 0, drawn={"run 3": True}) if each.is_random] == ["run 3"]
    queue = order(right_payments, 1, drawn={"run 3": False})
    assert [each.call.run for each in queue if not each.is_random] == ["run 3"]
