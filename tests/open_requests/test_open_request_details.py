"""What code decides about an open request. The encoder is a stand-in, and the heads go by the request's words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("torch")

import numpy as np

from askgate import decide
from askgate.evidence.conversation import Conversation
from askgate.languages import load
from askgate.modules.local.heads import Head
from askgate.modules.local.open_requests import annotate, fit_heads
from askgate.modules.open_request import accept_details
from askgate.modules.state import CheckState

pytestmark = pytest.mark.real  # it needs the local extra


class BlankEncoder:
    def embed(self, texts):
        return np.zeros((len(texts), 384), np.float32)


MODELS = BlankEncoder()
HEADS = {"vague": Head(weights={"details_open": 9}, bias=-1), "matters": Head(weights={"topical": 5}, bias=-5)}
TRIP_QUESTIONS = "Where do you want to go? On which dates, or at what time? Where are you starting from?"


def case_of(*turns, system=None, facts=None):
    messages = [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)]
    prompt = [{"role": "system", "content": system}] if system else []
    return CheckState(Conversation.open(prompt + messages, now="2027-03-09", facts=facts))


def check(*turns, **context):
    case = case_of(*turns, **context)
    slots = accept_details(case, annotate(case, MODELS, HEADS)).details
    return decide(slots, irreversible=False, language=case.conversation.language)


def test_every_language_words_every_detail_and_risk():
    english = load("details")["en"]
    for file in load("details").values():
        assert all(file[section].keys() == english[section].keys() for section in ("details", "risks", "forms", "cues"))


@pytest.mark.parametrize("said", ["Book me a trip to Lisbon next Friday", "帮我订下周五去成都的机票"])
def test_what_the_request_gives_is_not_asked(said):
    assert {"destination", "dates"}.isdisjoint(check(said).unresolved)


def test_the_origin_is_not_taken_for_the_destination():
    assert "destination" in check("Book me a flight from Lisbon").unresolved


def test_this_data_is_asked_for_unless_it_is_there():
    assert "material" in check("Tidy up this data").unresolved
    assert "material" not in check("Tidy up this data:\nname,age\nAna,31").unresolved
    assert "material" not in check("Show my sales", "March 10, April 12.", "Tidy up this data").unresolved


def test_a_request_in_the_middle_of_a_long_message_is_found():
    padding = "It has been a long year. " * 200
    assert "destination" in check(f"{padding}Please book me a trip. {padding}").unresolved


def test_a_partial_answer_leaves_only_the_rest_open():
    verdict = check("Book me a trip", TRIP_QUESTIONS, "Tokyo")
    assert "destination" not in verdict.unresolved
    assert "dates" in verdict.unresolved
    assert [line.quote for line in verdict.card.read] == ["Tokyo"]


def test_a_counter_question_settles_nothing():
    assert check("Book me a trip", TRIP_QUESTIONS, "Is Tokyo warm?").unresolved == check("Book me a trip").unresolved


@pytest.mark.parametrize("replies", [["Up to you"], ["Tokyo", "Which dates?", "Whenever the blossom is out"]])
def test_a_user_who_has_said_enough_is_not_asked_again(replies):
    assert check("Book me a trip", TRIP_QUESTIONS, *replies).action == "assume"


def test_a_new_request_is_not_taken_for_an_answer():
    assert "destination" in check("What is the capital of France?", "Paris. Anything else?", "Book a trip").unresolved


def test_what_the_host_knows_is_not_asked():
    said = "Find a pharmacy near me"
    assert "location" in check(said, system="You work for a firm from Boston.").unresolved
    assert "location" not in check(said, system="The user lives in Boston.").unresolved
    assert "location" not in check(said, facts={"userCity": "Boston"}).unresolved


@pytest.mark.parametrize("said", ["Will it rain in Paris tomorrow?", "明天北京会下雨吗？", "Who will win the cup?"])
def test_what_nobody_knows_is_a_risk_and_no_question(said):
    verdict = check(said)
    assert verdict.action == "assume"
    assert [slot.kind for slot in verdict.slots] == ["aleatoric"]


@pytest.mark.parametrize("said", ["Will this stock go up next month?", "这只股票下个月会涨吗？"])
def test_a_prediction_still_needs_its_subject(said):
    verdict = check(said)
    assert verdict.unresolved == ["referent"]
    assert "future_prices" in [line.slot for line in verdict.card.unsure]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=60))
def test_no_reply_to_a_question_adds_to_what_is_open(reply):
    assert set(check("Book me a trip", TRIP_QUESTIONS, reply).unresolved) <= set(check("Book me a trip").unresolved)


def test_a_head_is_fitted_only_where_there_are_both_classes():
    vague, clear = (case_of("Plan my party"), {"ask": True}), (case_of("Who wrote Emma?"), {"ask": False})
    assert fit_heads([vague], MODELS) == {}
    assert fit_heads([vague, clear], MODELS)["vague"].weights["is_factual"] < 0
