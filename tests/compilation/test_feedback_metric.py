import dspy
import pytest
from classroom import PACK, PAINT, RULE, SHINY, judge_tasks

from askgate import Gate
from askgate.metrics.feedback import Reply, verified
from askgate.signatures import Annotation, Citation, Fact
from askgate.testing import ScriptedModel

RUN, HOLD = {"label": {"ask": False}}, {"label": {"ask": True, "unstated": ["glossy"]}}
SAID = f"Teal, and {SHINY}."


def note(support, quote=""):
    return Annotation(path="glossy", support=support, quote=quote)


def annotated(*notes):
    model = ScriptedModel({"annotations": [each.model_dump() for each in notes]})
    verdict = Gate(model).check(SAID, PAINT, {"glossy": True})
    return dspy.Prediction(verdict=verdict, replies=[Reply("annotate", dspy.Prediction(annotations=notes))])


@pytest.mark.parametrize(
    ("gold", "notes", "score"),
    [
        (RUN, [note("stated", SHINY)], 1),
        (HOLD, [note("unstated")], 1),
        (HOLD, [note("stated", "made up")], 0.6),
        (HOLD, [note("stated", "made up"), note("unstated")], 0.6),
        (HOLD, [note("stated", SHINY)], 0.4),
        (RUN, [note("unstated")], 0),
        (RUN, [note("stated", "made up")], 0),
    ],
)
def test_full_marks_need_the_right_outcome_and_no_claim_thrown_out(gold, notes, score):
    assert verified(gold, annotated(*notes)) == pytest.approx(score)


def test_a_right_verdict_earns_nothing_when_the_model_failed():
    verdict = Gate(ScriptedModel()).check(SAID, PAINT, {"glossy": True})
    assert verified(HOLD, dspy.Prediction(verdict=verdict, replies=[Reply("annotate")])) == 0


def test_feedback_goes_to_the_predictor_that_made_the_claim():
    fact = Fact(path="glossy", value="true", quote="made up")
    model = ScriptedModel({"facts": [fact.model_dump()]}, {"annotations": [note("unstated").model_dump()]})
    replies = [
        Reply("extract", dspy.Prediction(facts=[fact])),
        Reply("annotate", dspy.Prediction(annotations=[note("unstated")])),
    ]
    pred = dspy.Prediction(verdict=Gate(model).check(SAID, PAINT), replies=replies)
    extract, annotate = (verified(HOLD, pred, [], name, []) for name in ("extract", "annotate"))
    assert "claim about glossy" in extract.feedback
    assert "claim about glossy" not in annotate.feedback
    assert extract.score == annotate.score == verified(HOLD, pred) < 1


@pytest.mark.parametrize(("quote", "score"), [(RULE, 1), ("All returns are welcome.", 0.6)])
def test_an_invented_citation_costs_even_when_the_decision_stands(quote, score):
    gold = judge_tasks()[0] | {"label": {"kind": "insufficient"}}
    citation = Citation(clause="paint-returns", quote=quote)
    model = ScriptedModel({"citations": [citation.model_dump()], "unknown": [], "decision": "insufficient"})
    replies = [Reply("judge", dspy.Prediction(citations=[citation], unknown=[]))]
    pred = dspy.Prediction(judgement=Gate(model, policy=PACK).judge(gold["messages"]), replies=replies)
    assert verified(gold, pred) == pytest.approx(score)
