import pytest

from askgate import decide
from askgate.metrics import details_covered


def asking(*descriptions):
    return decide([{"path": f"slot{index}", "description": text} for index, text in enumerate(descriptions)])


def lacking(*descriptions, importance=3):
    details = [{"description": text, "importance": importance} for text in descriptions]
    return {"label": {"ask": True, "details": details}}


@pytest.mark.parametrize(("detail", "asked"), [("Dates of the stay", "Arrival date"), ("旅行预算", "预算或价位")])
def test_a_question_covers_a_detail_that_shares_a_word(detail, asked):
    assert details_covered(lacking(detail), asking(asked)) == 1


def test_a_word_that_any_detail_could_have_shows_nothing():
    assert details_covered(lacking("Specific type of cake"), asking("Specific type of hotel")) == 0


def test_one_question_covers_one_detail():
    assert details_covered(lacking("Budget", "Colour"), asking("Budget and colour")) == 0.5
    assert details_covered(lacking("Budget", "Colour"), asking("Budget and colour", "Budget")) == 1


def test_only_this_rounds_questions_count():
    assert details_covered(lacking("Colour"), asking("Budget", "Venue", "Guests", "Colour")) == 0


def test_lesser_details_are_not_counted():
    assert details_covered(lacking("Colour", importance=2), asking("Budget")) == 1
