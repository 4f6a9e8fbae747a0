"""With no call, labels, lists, records and pasted data become arguments."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate


def text(description="", **more):
    return {"type": "string", "description": description, **more}


def number(description=""):
    return {"type": "number", "description": description}


def record(required, **optional):
    return {"type": "object", "properties": required | optional, "required": list(required)}


def many(items, **more):
    return {"type": "array", "items": items, **more}


def check(said, required, **optional):
    tool = {"name": "find_plan", "description": "Find a plan.", "inputSchema": record(required, **optional)}
    return Gate().check(said, tool, now="2027-03-09")


CRATES = {"crates": many(record({"crate_id": text(), "weight": number("Weight in kg")}))}


@pytest.mark.parametrize(
    ("said", "fields", "arguments"),
    [
        ("The glaze is matte green.", {"glaze": text()}, {"glaze": "matte green"}),
        ("釉色是天青，谢谢", {"glaze": text("陶器的釉色")}, {"glaze": "天青"}),
        ("Look up kiln ID 4471.", {"kiln_id": text()}, {"kiln_id": "4471"}),
        ('A survey titled "Lunch spots"', {"title": text()}, {"title": "Lunch spots"}),
        ("I throw stoneware mostly.", {"clay": text("Clay, e.g. porcelain or stoneware")}, {"clay": "stoneware"}),
        ("Somewhere in Lyon, France.", {"city": text()}, {"city": "Lyon"}),
    ],
)
def test_a_value_is_found_by_what_the_user_calls_it(said, fields, arguments):
    assert check(said, fields).arguments == arguments


def test_an_identifier_is_not_cut_short():
    assert check('Kiln ID "447Bx"', {"kiln_id": text()}).arguments == {"kiln_id": "447Bx"}


def test_a_town_is_not_taken_for_a_name():
    assert check("I want a gallery in Lyon.", {"gallery_name": text()}).unresolved == ["gallery_name"]


@pytest.mark.parametrize(
    ("said", "herbs"),
    [
        ("The herbs are basil, dill and mint.", ["basil", "dill", "mint"]),
        ("The herbs are basil and dill, and I cook daily.", ["basil", "dill"]),
        ("香草包括罗勒、莳萝和薄荷，请推荐。", ["罗勒", "莳萝", "薄荷"]),
    ],
)
def test_a_list_gets_all_its_items(said, herbs):
    assert check(said, {"herbs": many(text(), description="香草", minItems=2)}).arguments == {"herbs": herbs}


def test_each_record_gets_its_own_values():
    verdict = check("Crate ID K-11 weighs 40 kg; crate ID K-12 weighs 55 kg.", CRATES)
    assert verdict.arguments == {"crates": [{"crate_id": "K-11", "weight": 40}, {"crate_id": "K-12", "weight": 55}]}


def test_only_the_gap_in_a_record_is_asked_for():
    assert check("Crate ID K-11 weighs 40 kg. There is also crate ID K-12.", CRATES).unresolved == ["crates[1].weight"]


def test_pasted_records_go_to_the_list_that_has_their_keys():
    verdict = check('Use [{"crate_id": "K-11", "weight": 40}, {"crate_id": "K-12", "weight": 55}]', CRATES)
    assert (verdict.cleared, [crate["weight"] for crate in verdict.arguments["crates"]]) == (True, [40, 55])


def test_half_of_an_optional_object_is_left_out():
    verdict = check(
        "The glaze is teal, with a width of 30.", {"glaze": text()}, box=record({"width": number(), "lid": text()})
    )
    assert (verdict.cleared, verdict.arguments) == (True, {"glaze": "teal"})


def test_values_said_in_turn_follow_their_labels():
    verdict = check("Width and height are 30 and 20 respectively.", {"height": number(), "width": number()})
    assert verdict.arguments == {"width": 30, "height": 20}


def test_a_day_and_a_time_make_one_value():
    verdict = check("On 2 April at 3pm", {"when": text(format="date-time")})
    assert verdict.arguments == {"when": "2027-04-02T15:00:00"}


WORDS = 'crate ID is are K-11 K-12 40 kg 55 and , ; . : " [ { } ] glaze herbs not respectively 是 和 、 釉色 ，'


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=25), st.sampled_from([" ", ""]))
def test_whatever_is_filled_has_a_source(words, space):
    verdict = check(space.join(words), CRATES | {"glaze": text("釉色")}, herbs=many(text()))
    assert all(slot.source for slot in verdict.slots if slot.value is not None and slot.path != "$action")
    assert None not in verdict.arguments.get("herbs", []) + verdict.arguments.get("crates", [])
