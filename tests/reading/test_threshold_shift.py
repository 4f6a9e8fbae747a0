from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.modules.threshold_shift import STEPS, ThresholdShift, step_of

quick = settings(derandomize=True, deadline=None)
SHARE = st.floats(0, 1)


@quick
@given(SHARE, SHARE)
def test_by_default_a_head_keeps_its_own_threshold(chance, threshold):
    assert (
        ThresholdShift().believes(chance, threshold)
        == ThresholdShift().suspects(chance, threshold)
        == (chance >= threshold)
    )
    assert ThresholdShift().believes(threshold, threshold)


@quick
@given(SHARE, SHARE)
def test_a_higher_setting_believes_less_and_suspects_more(chance, threshold):
    believed = [ThresholdShift(step).believes(chance, threshold) for step in STEPS]
    suspected = [ThresholdShift(step).suspects(chance, threshold) for step in STEPS]
    assert (believed, suspected) == (sorted(believed, reverse=True), sorted(suspected))


def test_it_knows_the_settings_that_would_have_given_the_same_answers():
    threshold_shift = ThresholdShift()
    assert (threshold_shift.believes(0.62, 0.5), threshold_shift.suspects(0.58, 0.5)) == (True, True)
    assert sorted(threshold_shift.alike) == [0.45, 0.5, 0.55, 0.6]


def test_the_setting_counts_in_steps():
    assert [step_of(each) for each in (0, 0.54, 1, *STEPS)] == [0.05, 0.5, 0.95, *STEPS]


@quick
@given(st.floats(0.01, 0.99))
def test_a_chance_at_its_heads_threshold_is_a_feature_of_strength_one(threshold):
    assert {ThresholdShift().strength(threshold, threshold, against=side) for side in (True, False)} == {1}


@quick
@given(SHARE, SHARE)
def test_a_higher_setting_weakens_support_and_strengthens_an_objection(chance, threshold):
    support, objection = (
        [ThresholdShift(step).strength(chance, threshold, against=side) for step in STEPS] for side in (False, True)
    )
    assert (support, objection) == (sorted(support, reverse=True), sorted(objection))
    assert min(support + objection) >= 0
