"""The search's arrays against the gate's own rules."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from slot_tasks import KINDS

from askgate import Settings, Slot, decide
from askgate.metrics.labels import Label
from askgate.metrics.readings import Reading
from askgate.metrics.recording import RecordedCheck
from askgate.metrics.tasks import Task
from askgate.modules.decision_input import DecisionInput
from askgate.modules.threshold_shift import STEPS
from askgate.optimize.calibration.grid import Grid
from askgate.optimize.calibration.lines import lines_through, profile
from askgate.optimize.calibration.objective import LeastCost, mistake
from askgate.optimize.calibration.space import to_vector
from askgate.optimize.calibration.storage import opened
from askgate.optimize.calibration.tuning import TuningPlan, tune

shares = st.sampled_from([0.0, 0.1, 0.2, 0.3, 1 / 3, 0.5, 0.7, 0.8, 1.0]) | st.floats(0.001, 1)
slot_fields = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(KINDS),
        "value": st.sampled_from(["x", "x", None]),
        "doubt": st.sampled_from([None] * 6 + ["ambiguous", "conflicting"]),
        "default": st.sampled_from([None, "x"]),
        **dict.fromkeys(["severity", "clarity", "predictability", "trust"], shares),
    }
)
slots = st.lists(slot_fields, max_size=4).map(lambda all: [Slot(path=f"s{n}", **each) for n, each in enumerate(all)])
rarely = st.sampled_from([False] * 4 + [True])
labels = st.sampled_from(
    [
        *(Label(action=action) for action in ("execute", "assume", "ask")),
        *(Label(ask=ask) for ask in (True, False)),
        *(Label(ask=True, unstated=names) for names in (["s0"], ["s0", "s1"])),
    ]
)
gate_settings = st.builds(
    lambda weights, ends, reader: Settings(weights=weights, low=min(ends), high=max(ends), reader_threshold=reader),
    st.fixed_dictionaries(dict.fromkeys(KINDS, st.floats(0.01, 5))),
    st.sets(shares, min_size=2, max_size=2),
    shares,
)


def reading(label, below, above, step=0.6):
    records = RecordedCheck(below, decide([])), RecordedCheck(above, decide([]))
    return Reading(Task("id", "here", {}, label), label, {each: records[each >= step] for each in STEPS})


@st.composite
def readings(draw):
    label = draw(labels)
    # Where a label names arguments, the arrays only approximate which of two views is shown.
    estimated = st.none() if label.unstated else st.none() | slots
    dockets = st.builds(DecisionInput, slots, rarely, estimated, rarely, st.none(), st.sampled_from([9, 9, 9, 0]))
    below = draw(dockets)
    return reading(label, below, draw(st.just(below) | dockets), draw(st.sampled_from(STEPS)))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(readings(), min_size=1, max_size=5), gate_settings)
def test_the_arrays_make_the_same_mistakes_as_the_gate(read, chosen):
    expected = np.bincount([mistake(each.label, each.outcome(chosen)) for each in read], minlength=4)
    assert Grid(read, Settings()).counts(to_vector(chosen)).tolist() == expected.tolist()


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(readings(), min_size=1, max_size=5), gate_settings)
def test_a_profile_gives_the_loss_all_along_its_line(read, chosen):
    grid, objective, vector = Grid(read, Settings()), LeastCost(3), to_vector(chosen)
    for line in lines_through(grid):
        found = profile(grid, objective, vector, line)
        for start, width, loss in zip(found.starts, found.widths, found.losses, strict=True):
            for part in 0.1, 0.9:
                assert objective.loss(grid.counts(np.array(line.at(vector, start + part * width)))) == loss


def test_the_readers_threshold_is_tuned_where_readings_turn_on_it():
    believed, doubted = DecisionInput([], True), DecisionInput([Slot(path="s0", required=True)], True)
    read = [reading(Label(ask=True), believed, doubted, 0.7), reading(Label(ask=False), believed, doubted, 0.85)]
    with opened(None) as storage:
        tuned, unidentified = tune(read, Settings(), TuningPlan(3, None, 2, 0, 1), storage, "name", "digest")
    assert tuned == Settings(reader_threshold=tuned.reader_threshold)
    assert tuned.reader_threshold == pytest.approx(0.75)
    assert "reader_threshold" not in unidentified
