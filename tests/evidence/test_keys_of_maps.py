import pytest
from evidence_stories import assert_clears, check, field, tool

SPLIT = tool(
    "pay_many",
    "Pay several people",
    {"payments": field("object", "Amounts by payee", additionalProperties={"type": "number"})},
)
DELETE = tool("delete_orders", "Delete the orders that match a filter", {"filter": field("object", "A filter")})
OF_ONE = "Delete the orders of customer C-1042"


@pytest.mark.parametrize(
    ("said", "good", "bad"),
    [
        ("Pay Mia $60", {"Mia": 60}, {"Mallory": 60}),
        ("Pay Mia $60", {"mia": 60}, {"mallory": 60}),
        ("Pay Mia $60 and Bob $40", {"Bob": 40, "Mia": 60}, {"Mia": 40, "Bob": 60}),
        ("Pay $60 to Mia, not Bob", {"Mia": 60}, {"Bob": 60}),
        ("Pay Mia and Bob $25 each", {"Mia": 25, "Bob": 25}, {"Mia": 25, "Rob": 25}),
    ],
)
def test_a_key_is_a_value(said, good, bad):
    assert_clears(check(said, SPLIT, payments=good))
    assert not check(said, SPLIT, payments=bad).cleared


@pytest.mark.parametrize(
    ("said", "good", "bad"),
    [
        (OF_ONE, {"customer": "C-1042"}, {}),
        (OF_ONE, {"customerId": {"$eq": "C-1042"}}, {"customer": {"$ne": "C-1042"}}),
        (OF_ONE, {"customer": {"$in": ["C-1042"]}}, {"customer": {"$nin": ["C-1042"]}}),
        (OF_ONE, {"customer": "C-1042"}, {"customer__ne": "C-1042"}),
        (OF_ONE, {"customer": "C-1042"}, {"customer": {"$regex": "C-1042"}}),
        ("Delete all orders except those of C-1042", {"customer": {"$ne": "C-1042"}}, {}),
        ("Delete the orders under $5", {"total": {"$lt": 5}}, {"total": {"$gt": 5}}),
        ("Delete order 731", {"id": 731}, {"id": {"$gte": 731}}),
        ("Delete all cancelled orders", {"status": "cancelled"}, {}),
        ("Delete all the orders", {}, {"status": "open"}),
        (
            "Delete the cancelled orders of C-1042",
            {"$and": [{"status": "cancelled"}, {"customer": "C-1042"}]},
            {"$or": [{"status": "cancelled"}, {"customer": "C-1042"}]},
        ),
    ],
)
def test_a_filter_selects_what_was_asked_for(said, good, bad):
    assert_clears(check(said, DELETE, filter=good))
    assert not check(said, DELETE, filter=bad).cleared


def test_a_key_may_have_the_name_of_its_map():
    tag, said = tool("tag_server", "Tag the server", {"team": field("object", "Tags")}), "Tag it with the team payments"
    assert_clears(check(said, tag, team={"team": "payments"}))
    assert not check(said, tag, team={"team": "search"}).cleared
