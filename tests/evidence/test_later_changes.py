from evidence_stories import STAY, agent, assert_clears, assert_held, check, field, tool

WATER = tool("order_water", "订桶装水", {"quantity": field("integer", "桶数")})
BUCKET = tool("create_bucket", "Create a bucket", {"region": field("string", "Region")})


def test_a_bare_day_is_in_the_month_under_discussion():
    turns = ["Book August 10 to August 14.", agent("August 10 to 14?"), "I only need until the 12th now."]
    assert_clears(check(turns, STAY, check_in="2027-08-10", check_out="2027-08-12"))
    assert_held(check(turns, STAY, check_in="2027-08-10", check_out="2027-08-14"), "check_out", "superseded")


def test_a_closing_then_replaces_an_identifier():
    turns = ["Create it in us-east-1", agent("Does it hold EU data?"), "It does. eu-west-1 then"]
    assert_held(check(turns, BUCKET, region="us-east-1"), "region", "superseded", "eu-west-1")


def test_two_more_are_added_in_chinese():
    turns = ["送3桶水过来", agent("好的，3桶。"), "再加两桶"]
    assert_clears(check(turns, WATER, quantity=5))
    assert_held(check(turns, WATER, quantity=3), "quantity", "superseded")
