from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.gate import Doubt, Kind, Settings, Slot, Verdict, decide

seeded = settings(derandomize=True, deadline=None, max_examples=100)
shares = st.sampled_from([0, 0.2, 0.3, 0.5, 0.7, 0.8, 1]) | st.floats(0, 1)
values = st.sampled_from([None, 0, False, "", "a", 2.5, ["a"]])
kinds = st.sampled_from(get_args(Kind))
fields = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["value", "default", "suggested"], values),
        **dict.fromkeys(["severity", "clarity", "predictability", "trust"], shares),
        **dict.fromkeys(["required", "open_ended"], st.booleans()),
        "doubt": st.sampled_from(get_args(Doubt)),
        "kind": kinds,
        "options": st.lists(values, max_size=3),
        "description": st.text(max_size=12),
    },
)
paths = st.sampled_from(["a", "b", "c.d", "e[0]", "f[1].g", "$action"])
slot_lists = st.dictionaries(paths, fields, max_size=5).map(lambda by: [Slot(path=p, **f) for p, f in by.items()])
valid_settings = st.builds(
    lambda weights, bounds, amplifier: Settings(
        weights=weights, low=min(bounds), high=max(bounds), amplifier=amplifier
    ),
    st.dictionaries(kinds, st.floats(0, exclude_min=True, allow_infinity=False)),
    st.sets(shares, min_size=2, max_size=2),
    st.floats(1, allow_infinity=False),
)
always_asked = st.one_of(
    st.builds(dict, required=st.just(True), severity=shares, clarity=shares, trust=shares),
    st.builds(dict, value=st.just(1), doubt=st.sampled_from(["invalid", "superseded", "conflicting"]), severity=shares),
)
at_the_red_line = st.one_of(
    st.builds(dict, value=st.just(1), severity=st.floats(0.7, 1), clarity=st.floats(0, 1, exclude_max=True)),
    st.builds(dict, value=st.just(1), required=st.just(True), doubt=st.just("unverified"), clarity=shares),
    st.builds(dict, required=st.just(True), severity=shares, default=st.just(1), trust=st.floats(0, 0.79)),
)


def outcome(verdict):
    questions = [(question.slot, question.gain) for question in verdict.questions]
    return verdict.action, verdict.uncertainty, verdict.red_line, verdict.unresolved, questions


@seeded
@given(slot_lists, always_asked, shares, st.booleans(), valid_settings, st.integers(-3, 9))
def test_no_settings_clear_a_missing_or_wrong_value(others, key, predictability, irreversible, tuned, budget):
    verdict = decide(
        [*others, Slot(path="key", predictability=predictability, **key)], irreversible, tuned, budget=budget
    )
    assert verdict.action == ("ask" if budget > 0 else "handoff")
    assert "key" in verdict.unresolved


@seeded
@given(slot_lists, at_the_red_line, valid_settings)
def test_no_settings_get_past_the_red_line(others, key, tuned):
    verdict = decide([*others, Slot(path="key", **key)], True, tuned)
    assert (verdict.action, verdict.red_line) == ("ask", True)
    assert "key" in verdict.unresolved


@seeded
@given(slot_lists, st.lists(st.tuples(kinds, shares, st.booleans()), max_size=5), st.booleans(), valid_settings)
def test_settled_slots_never_change_a_verdict(slots, extras, irreversible, tuned):
    settled = [Slot(path=f"s{n}", value=n, kind=k, severity=s, required=r) for n, (k, s, r) in enumerate(extras)]
    assert outcome(decide(settled + slots, irreversible, tuned)) == outcome(decide(slots, irreversible, tuned))


@seeded
@given(
    slot_lists.flatmap(lambda slots: st.tuples(st.just(slots), st.permutations(slots))), st.booleans(), valid_settings
)
def test_the_order_of_slots_changes_nothing(orders, irreversible, tuned):
    one, other = (decide(slots, irreversible, tuned) for slots in orders)
    assert outcome(one) == outcome(other)
    assert one.arguments == other.arguments


@seeded
@given(slot_lists, st.booleans(), st.sampled_from(["en", "zh"]), st.integers(0, 1))
def test_every_verdict_is_coherent_printable_and_survives_json(slots, irreversible, language, budget):
    verdict = decide(slots, irreversible, language=language, budget=budget)
    assert verdict.cleared == (not verdict.unresolved)
    assert bool(verdict.questions) == (verdict.action == "ask")
    assert 0 <= verdict.uncertainty <= 1
    assert all(line.isprintable() for line in [*str(verdict.card).split("\n"), *map(str, verdict.questions)])
    assert Verdict.model_validate_json(verdict.model_dump_json()) == verdict
