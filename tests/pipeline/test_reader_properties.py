"""Whatever a reader says, code's checks hold."""

from hypothesis import given, settings
from hypothesis import strategies as st
from pipeline_stories import PAYMENT, TRADE, outcome, slot, text, tool

from askgate import Gate, Settings
from askgate.testing import ScriptedModel

seeded = settings(derandomize=True, deadline=None, max_examples=60)

SAID = "A pipe has burst at flat 12. Book someone for 9 March 2027, up to 150 dollars, under policy HP-2041."
NOW = "2027-03-01"
REQUIRED = {
    "trade": TRADE,
    "policy_id": text("id of the insurance policy"),
    "amount": PAYMENT["amount"],
    "day": text("day of the visit", format="date"),
}
OPTIONAL = {"door": text("which door", enum=["front", "rear"])}
WRONG = {"trade": "plumber", "policy_id": "HP-204", "amount": 15, "day": "2027-03-12", "door": "rear"}
EXACT = {"policy_id", "amount", "day"}
STRICTNESS = {"execute": 0, "assume": 1, "ask": 2}

words = SAID.split()
real_quotes = st.tuples(st.integers(0, len(words) - 1), st.integers(1, 20)).map(
    lambda span: " ".join(words[span[0] : span[0] + span[1]])
)
invented_quotes = st.sampled_from(["", " ", "get me a plumber", "HP-204 it is", "pay 15 dollars", "12 March 2027"])
paths = st.sampled_from([*WRONG, "$action", "other"])
values = st.sampled_from([*WRONG.values(), "", "NaN", "[1]", '{"a": 1}', None, True])
numbers = st.none() | st.floats(0, 1) | st.floats()
tools = st.booleans().map(lambda read_only: tool("book", "Book a visit", REQUIRED, OPTIONAL, read_only=read_only))


def annotations(quotes):
    annotation = st.fixed_dictionaries(
        {
            "path": paths,
            "support": st.just("stated") | st.sampled_from(["unstated", "superseded", "conflicting", "ambiguous"]),
            "quote": quotes,
        },
        optional={
            "value": values,
            "kind": st.sampled_from(["intent", "epistemic", "aleatoric"]),
            "severity": numbers,
            "clarity": numbers,
            "predictability": numbers,
        },
    )
    return st.fixed_dictionaries({"annotations": st.lists(annotation, min_size=1, max_size=8)})


def facts(quotes):
    fact = st.fixed_dictionaries({"path": paths, "value": values, "quote": quotes})
    return st.fixed_dictionaries({"facts": st.lists(fact, max_size=8)})


@seeded
@given(annotations(invented_quotes), tools, st.sets(st.sampled_from(sorted(WRONG))), st.booleans())
def test_without_a_real_quote_no_answer_settles_a_slot_or_relaxes_a_verdict(reply, book, sent, review):
    call = {name: WRONG[name] for name in sent}
    alone = Gate().check(SAID, book, call, now=NOW)
    read = Gate(ScriptedModel(reply), settings=Settings(review_irreversible=review)).check(SAID, book, call, now=NOW)
    assert {s.path for s in read.slots if s.settled} <= {s.path for s in alone.slots if s.settled}
    assert set(read.unresolved) >= set(alone.unresolved)
    assert STRICTNESS[read.action] >= STRICTNESS[alone.action]
    assert read.arguments == call


@seeded
@given(annotations(real_quotes), tools)
def test_no_real_quote_settles_an_identifier_amount_or_date_that_does_not_follow_from_it(reply, book):
    verdict = Gate(ScriptedModel(reply)).check(SAID, book, WRONG, now=NOW)
    assert set(verdict.unresolved) >= EXACT
    assert not slot(verdict, "trade").settled or slot(verdict, "trade").quote in SAID


@seeded
@given(facts(real_quotes | invented_quotes), annotations(real_quotes | invented_quotes), tools)
def test_no_extracted_value_becomes_an_argument_without_evidence(extracted, annotated, book):
    verdict = Gate(ScriptedModel(extracted, annotated)).check(SAID, book, now=NOW)
    said = {"policy_id": "HP-2041", "amount": 150, "day": "2027-03-09"}
    assert all(verdict.arguments.get(name, value) == value for name, value in said.items())
    assert all(s.quote and s.quote in SAID for s in verdict.slots if s.settled and s.path in verdict.arguments)
    assert verdict.usage.model_calls <= 2


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["path", "support", "value"]), inner),
    max_leaves=8,
)


@seeded
@given(st.text() | st.fixed_dictionaries({"annotations": json_values}), tools)
def test_nonsense_leaves_codes_verdict_with_a_warning(reply, book):
    verdict = Gate(ScriptedModel(reply)).check(SAID, book, WRONG, now=NOW)
    assert outcome(verdict) == outcome(Gate().check(SAID, book, WRONG, now=NOW))
    assert verdict.warnings
