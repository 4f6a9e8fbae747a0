"""A reading gives what a check gives, whatever the settings."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate, InputError, Settings, evaluate
from askgate.metrics.curves import frontier
from askgate.metrics.readings import read_each, read_once
from askgate.metrics.tasks import BadTask, read_task
from askgate.testing import ScriptedModel

quick = settings(derandomize=True, deadline=None, max_examples=40)
EXPENSES = Path(__file__).resolve().parents[2] / "data" / "policies" / "expenses.yaml"
KINDS = ["intent", "epistemic", "aleatoric"]
SHARES = st.sampled_from([0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0])
SLOTS = st.lists(
    st.fixed_dictionaries(
        {"kind": st.sampled_from(KINDS), "severity": SHARES, "clarity": SHARES, "value": st.sampled_from([None, 1])},
        optional={
            "required": st.booleans(),
            "doubt": st.sampled_from([None, "ambiguous", "conflicting"]),
            "predictability": SHARES,
            "default": st.just(1),
            "trust": SHARES,
        },
    ),
    max_size=4,
).map(lambda slots: [slot | {"path": f"slot{index}"} for index, slot in enumerate(slots)])


@st.composite
def any_settings(draw):
    low, high = sorted(draw(st.lists(st.integers(0, 20), min_size=2, max_size=2, unique=True)))
    weights = {kind: draw(st.integers(1, 9)) / 10 for kind in KINDS}
    amplifier, reader_threshold = draw(st.sampled_from([1.0, 3.0])), draw(SHARES)
    return Settings(
        weights=weights, low=low / 20, high=high / 20, amplifier=amplifier, reader_threshold=reader_threshold
    )


def task(ask=True, **fields):
    return read_task({"label": {"ask": ask}} | fields, "a task")


def tool(name, required, **properties):
    schema = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "annotations": {"readOnlyHint": name == "search"}, "inputSchema": schema}


def decided(outcome):
    return outcome.action, list(outcome.unresolved), outcome.arguments


def chat(*turns):
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)]


TEXT, NUMBER = {"type": "string"}, {"type": "number"}
SEARCH = tool("search", ["city"], city=TEXT, stars=NUMBER, area=TEXT | {"x-askgate": {"severity": 0.6}})
CLAIM = tool("submit_expense", ["amount"], amount=NUMBER, category=TEXT, project=TEXT)
HOTELS = "Find me a hotel in Porto."
GUESSED = {"tool": SEARCH, "arguments": {"city": "Porto", "stars": 4, "area": "Ribeira"}}
ESTIMATES = {
    "annotations": [
        {"path": "stars", "support": "unstated", "quote": "", "severity": 0.8, "kind": "epistemic"},
        {"path": "area", "support": "unstated", "quote": "", "predictability": 1.0},
    ]
}
DETAILS = {
    "annotations": [
        {"path": "tone", "support": "unstated", "quote": "", "severity": 0.4},
        {"path": "facts", "support": "unstated", "quote": "", "severity": 0.7, "kind": "epistemic"},
    ]
}
STORIES = {
    "a guess": (task(messages=HOTELS, **GUESSED), None),
    "filling": (task(messages=HOTELS, tool=SEARCH), None),
    "a refusal": (task(messages=chat(HOTELS, "Shall I?", "No, stop. Cancel that."), **GUESSED), None),
    "estimates": (task(messages=HOTELS, **GUESSED), ESTIMATES),
    "an open request": (task(messages="Write a speech."), DETAILS),
    "an unread request": (task(messages="Write a speech."), None),
    "a failed reader": (task(messages=HOTELS, **GUESSED), TimeoutError()),
    "a policy's question": (task(messages="Claim 30 euros.", tool=CLAIM, arguments={"amount": 30}), None),
    "a policy's no": (
        task(messages="Claim my parking fine of 30 euros, paid today.", tool=CLAIM, arguments={"amount": 30}),
        None,
    ),
}


@settings(quick, max_examples=300)
@given(SLOTS, st.booleans(), any_settings())
def test_slots_are_ruled_on_as_decide_would(slots, irreversible, tuned):
    given = task(slots=slots, irreversible=irreversible)
    reading, verdict = read_once(Gate(), given), given.run(Gate(settings=tuned))
    assert decided(reading.outcome(tuned)) == decided(verdict)
    if reading.is_fixed:
        usual = reading.outcome(Settings())
        assert (usual.action, set(usual.unresolved)) == (verdict.action, set(verdict.unresolved))


@pytest.mark.parametrize("story", STORIES)
def test_a_conversation_is_ruled_on_as_check_would(story):
    checked, reply = STORIES[story]
    policy = Gate(policy=EXPENSES).policy

    def gate(tuned=None):
        return Gate(ScriptedModel(reply) if reply else "none", settings=tuned, policy=policy)

    reading = read_once(gate(), checked)

    @settings(quick, max_examples=15)
    @given(any_settings())
    def agrees(tuned):
        assert decided(reading.outcome(tuned)) == decided(checked.run(gate(tuned)))

    agrees()
    assert reading.reader_thresholds == ()


def evasive_thread():
    turns = [HOTELS, *["Which area?", "Hmm, the weather is lovely."] * 4]
    return [task(messages=chat(*turns[:end]), thread="t", call_id="c", **GUESSED) for end in (1, 1, 3, 5, 7)]


def test_a_thread_takes_the_course_that_the_settings_give_it():
    tasks = evasive_thread()
    readings = list(read_each(Gate(settings={"high": 0.9}), tasks))

    @settings(quick, max_examples=8)
    @given(any_settings())
    def agrees(tuned):
        gate = Gate(settings=tuned)
        assert [decided(each.outcome(tuned)) for each in readings] == [decided(each.run(gate)) for each in tasks]

    agrees()
    assert [each.outcome(Settings()).action for each in readings] == ["ask"] * 4 + ["assume"]


def test_another_course_of_a_thread_does_not_ask_the_model_the_same_again():
    model = ScriptedModel(*[ESTIMATES] * 20)
    readings = list(read_each(Gate(model), evasive_thread()))
    for reading in readings:
        reading.outcome(Settings(high=0.95))
    assert len(model.prompts) == len(set(model.prompts)) > 0


def test_a_clear_call_keeps_no_slots_and_cannot_change(payment):
    reading = read_once(Gate(), read_task(payment(), "a task"))
    assert (reading.is_fixed, reading.irreversible, reading.slots(Settings())) == (True, True, [])


def test_reading_leaves_the_gates_own_threads_alone():
    gate = Gate()
    read_once(gate, evasive_thread()[0])
    assert gate._memory._database is None


def test_bad_tasks_are_listed_and_the_rest_are_read():
    tasks = [task(messages=7, thread="t"), task(messages="May I?", label={"kind": "eligible"}), evasive_thread()[0]]
    unreadable, question, reading = read_each(Gate(), tasks)
    assert isinstance(unreadable, BadTask)
    assert "policy question" in question.error
    assert reading.outcome(Settings()).action == "ask"
    with pytest.raises(InputError, match="label"):
        read_once(Gate(), task(messages=HOTELS, label=None))


GRADED = [
    {"slots": [{"path": "x", "severity": severity}], "irreversible": False, "label": {"ask": ask}}
    for severity, ask in [(0.3, False), (0.4, True), (0.6, False), (0.8, True)]
]


def test_the_curve_holds_the_best_points_and_each_can_be_had():
    curve = frontier([read_once(Gate(), task(**each)) for each in GRADED], Settings())
    assert [(point.caught, point.passed) for point in curve] == [(1, 0.5), (0.5, 1)]
    for point in curve:
        scores = evaluate(Gate(settings=point.settings), GRADED)
        assert (scores.caught.value, scores.passed.value) == (point.caught, point.passed)
    assert evaluate(Gate(), GRADED).curve == curve


def test_there_is_no_curve_without_both_sorts_of_task():
    assert evaluate(Gate(), GRADED[:1]).curve == []


def test_a_settings_file_may_say_how_it_was_calibrated(tmp_path):
    (tmp_path / "settings.json").write_text('{"reader_threshold": 0.7, "calibration": {"tasks": 300}}')
    assert Settings.load(tmp_path / "settings.json") == Settings(reader_threshold=0.7)
