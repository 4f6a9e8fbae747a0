"""Code leaves a name open where it is only part of one, or where the talk has moved on."""

import pytest

from askgate import Gate

NAME = {"type": "string", "description": "Name of the gallery"}
CITY = {"type": "string", "description": "City to look in"}
GARDEN = {"type": "boolean", "description": "Whether the inn has a garden"}


def check(turns, required, optional=None, name="search_inns"):
    messages = [{"role": ("user", "assistant")[index % 2], "content": turn} for index, turn in enumerate(turns)]
    schema = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    tool = {"name": name, "inputSchema": schema, "annotations": {"readOnlyHint": name.startswith("search")}}
    return Gate().check(messages, tool, now="2027-03-09")


def test_a_name_is_left_open_once_the_agent_has_named_another():
    asked = ["I want the gallery Blue Door.", "It is shut.", "Go on."]
    assert check(asked, {"gallery": NAME}).arguments == {"gallery": "Blue Door"}
    asked[1] = "It is shut. How about Tin Lantern?"
    assert check(asked, {"gallery": NAME}).arguments == {}


def test_part_of_a_longer_name_is_not_filled():
    assert check(["I want the gallery Ink vs Paper."], {"gallery": NAME}).arguments.get("gallery") != "Ink"


def test_half_of_a_pair_that_both_sides_said_is_not_filled():
    turns = ["Any ideas?", "There is Salt and Cedar.", "Yes, the gallery Salt and Cedar."]
    assert check(turns, {"gallery": NAME}).arguments.get("gallery") not in ("Salt", "Cedar")


def test_a_town_keeps_its_abbreviation():
    assert check(["Find an inn in St. Albans."], {"city": CITY}).arguments == {"city": "St. Albans"}


def test_a_real_town_comes_before_words_that_are_written_like_one():
    assert check(["Find an inn in Leeds, I am at Wits End."], {"city": CITY}).arguments == {"city": "Leeds"}


def test_the_country_after_a_town_is_no_second_town():
    assert check(["Find an inn in Lyon, France."], {"city": CITY}).arguments == {"city": "Lyon"}


def test_the_town_that_was_searched_is_not_the_spot_to_book():
    spot = {"location": {"type": "string", "description": "Where to collect the bicycle"}}
    turns = ["I need a bicycle in Leeds.", "One is free now.", "Reserve it."]
    assert check(turns, spot, name="reserve_bicycle").arguments == {"location": "Leeds"}
    turns[1] = "One is free at Canal Wharf Depot."
    assert check(turns, spot, name="reserve_bicycle").arguments == {}


@pytest.mark.parametrize(
    ("said", "optional"),
    [
        ("Can you check whether it has a garden?", {}),
        ("Is there another with a garden? I need a garden.", {"garden": True}),
    ],
)
def test_a_question_about_an_offer_sets_no_switch(said, optional):
    turns = ["Find an inn in Leeds.", "How about Copper Kettle?", said, "I will see.", "Show me more."]
    verdict = check(turns, {"city": CITY}, {"garden": GARDEN})
    assert (verdict.cleared, verdict.arguments) == (True, {"city": "Leeds", **optional})


def test_a_word_for_any_place_chooses_no_option():
    kind = {"kind": {"type": "string", "enum": ["Picnic Area", "Museum"]}}
    assert check(["What is there to see in the area?"], {}, kind).arguments == {}


def test_nothing_starts_on_the_day_that_it_runs_up_to():
    days = {name: {"type": "string", "format": "date"} for name in ("start_date", "end_date")}
    assert "start_date" not in check(["I need it up to the 20th of March."], days).arguments
