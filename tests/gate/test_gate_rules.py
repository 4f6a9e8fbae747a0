import pytest

from askgate.gate import Settings, Slot, decide


def guess(path="x", **fields):
    return Slot(path=path, **{"value": "a", "doubt": "unsupported", **fields})


def reversible(*slots, **options):
    return decide(slots, irreversible=False, **options)


def asked(verdict):
    return [question.slot for question in verdict.questions]


def test_no_slots_is_nothing_to_doubt():
    verdict = decide([])
    assert (verdict.action, verdict.uncertainty, verdict.cleared) == ("execute", 0, True)


def test_a_slot_with_only_a_path_is_missing_and_asked():
    verdict = reversible(Slot(path="date"))
    assert (verdict.slots[0].doubt, verdict.action, verdict.unresolved) == ("missing", "ask", ["date"])
    assert (verdict.uncertainty, verdict.questions[0].gain, verdict.red_line) == (1, 1.5, False)


@pytest.mark.parametrize("value", [0, False, "", [], "a"])
def test_any_value_without_a_doubt_is_settled(value):
    verdict = decide([Slot(path="x", value=value, required=True)])
    assert (verdict.action, verdict.arguments) == ("execute", {"x": value})


def test_only_an_optional_slot_can_be_simply_unset():
    assert decide([Slot(path="note", doubt=None)]).action == "execute"
    assert decide([Slot(path="to", doubt=None, required=True)]).action == "ask"


def test_a_value_that_is_not_a_number_is_invalid():
    assert reversible(Slot(path="amount", value=float("nan"), severity=0.1)).action == "ask"


@pytest.mark.parametrize(
    ("clarity", "action"), [(0.8, "execute"), (0.79, "assume"), (0.51, "assume"), (0.5, "ask"), (0, "ask")]
)
def test_both_thresholds_are_inclusive(clarity, action):
    assert reversible(guess(clarity=clarity)).action == action


def test_thresholds_do_not_turn_on_rounding():
    assert reversible(guess(clarity=0.7), settings=Settings(low=0.3)).action == "execute"
    assert reversible(guess(clarity=0.9), settings=Settings(low=0, high=0.1)).action == "ask"


def test_the_total_is_the_weighted_mean_of_the_classes_present():
    verdict = reversible(
        guess("a", severity=0.3), guess("b", kind="epistemic"), guess("c", kind="aleatoric", clarity=0.9)
    )
    assert verdict.uncertainty == pytest.approx((0.5 * 0.3 + 0.3 * 1) / 0.8)


def test_a_second_doubt_cannot_cancel_a_question():
    verdict = reversible(guess("a", clarity=0.5), guess("b", kind="aleatoric", severity=0.25))
    assert (verdict.uncertainty, verdict.action) == (0.5, "ask")


def test_a_trusted_default_stands_in_even_at_the_red_line():
    verdict = decide([Slot(path="speed", required=True, default="standard", trust=0.8)])
    assert (verdict.action, verdict.red_line, verdict.arguments) == ("execute", False, {"speed": "standard"})


def test_a_default_of_less_trust_does_not_lift_the_red_line():
    slot = Slot(path="speed", required=True, default="standard", trust=0.79)
    assert decide([slot]).red_line
    assert reversible(slot).action == "assume"


@pytest.mark.parametrize(
    "fields",
    [
        {"value": 2, "doubt": "unsupported"},
        {"value": True, "doubt": "unsupported"},
        {"value": 1, "doubt": "conflicting"},
        {"doubt": "ambiguous"},
        {"suggested": 6},
        {"source": "user", "quote": "a few"},
        {"default": None},
    ],
)
def test_trust_counts_only_while_the_default_stands_in(fields):
    assert reversible(Slot(**{"path": "seats", "default": 1, "trust": 0.9, **fields})).uncertainty == 1


def test_the_slightest_doubt_about_a_key_slot_crosses_the_red_line():
    verdict = decide([Slot(path="to", value="Mia", clarity=0.999, severity=0.7)], irreversible=True)
    assert (verdict.action, verdict.red_line) == ("ask", True)
    assert decide([guess(severity=0.69, clarity=0.9)], irreversible=True).action == "execute"


@pytest.mark.parametrize("doubt", ["invalid", "superseded", "conflicting"])
def test_a_wrong_value_is_asked_however_little_it_matters(doubt):
    assert reversible(guess(doubt=doubt, severity=0)).unresolved == ["x"]


def test_what_nobody_knows_is_stated_as_a_risk_and_never_asked():
    verdict = decide([Slot(path="weather", kind="aleatoric", required=True)], irreversible=True)
    assert (verdict.action, verdict.red_line, verdict.questions) == ("assume", False, [])
    assert "risk" in verdict.card.unsure[0].text


def test_an_answer_that_can_be_foreseen_is_not_worth_asking():
    assert reversible(guess(severity=0.5, predictability=0.9)).action == "ask"
    assert reversible(guess(severity=0.5, predictability=0.91)).action == "assume"


def test_a_round_is_the_slots_that_must_be_asked_and_then_the_highest_gains():
    slots = [guess("low", severity=0.3), guess("mid", severity=0.6), guess("top"), guess("slight", severity=0.1)]
    verdict = reversible(*slots, Slot(path="needed", required=True, severity=0.1))
    assert verdict.unresolved == ["needed", "top", "mid", "low"]
    assert [question.gain for question in verdict.questions] == [0.1, 1.5, 0.6]
    assert verdict.round_cost == 3


def test_ties_go_in_reading_order_with_consent_last():
    paths = ["items[2].size", "items[10].size", "to", "$action"]
    assert decide([Slot(path=path) for path in reversed(paths)]).unresolved == paths


def test_an_open_ended_question_is_asked_alone():
    first = reversible(Slot(path="goal", open_ended=True), Slot(path="date", severity=0.6))
    assert (asked(first), first.round_cost) == (["goal"], 1)
    later = reversible(Slot(path="goal", open_ended=True, severity=0.6), Slot(path="date"))
    assert (asked(later), later.unresolved) == (["date"], ["date", "goal"])


def test_a_round_may_start_while_any_budget_remains():
    assert len(decide([Slot(path=path) for path in "abcd"], budget=1).questions) == 3


def test_a_spent_budget_hands_off_what_must_be_asked_and_assumes_the_rest():
    slots = [Slot(path="to", value="Mia"), Slot(path="amount", required=True), guess("memo", severity=0.6)]
    verdict = decide(slots, budget=0, plan="Send money")
    assert (verdict.action, verdict.unresolved, verdict.questions, verdict.cleared) == (
        "handoff",
        ["amount"],
        [],
        False,
    )
    assert (verdict.handoff.goal, verdict.handoff.checks) == ("Send money", ["Ask the user: Amount"])
    assert [line.slot for line in verdict.handoff.known] == ["to"]
    assert decide(slots[2:], budget=0).action == "assume"


def test_paths_become_nested_arguments_that_are_the_verdicts_own():
    tags = ["gift"]
    slots = {"items[1].size": 2, "items[0].size": 1, "tags": tags, "tags.odd": 3, "$action": "order"}
    verdict = decide({"path": path, "value": value} for path, value in slots.items())
    tags.clear()
    assert verdict.arguments == {"items": [{"size": 1}, {"size": 2}], "tags": ["gift"], "tags.odd": 3}
