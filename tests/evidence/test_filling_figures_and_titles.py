"""Where a name begins and ends, and numbers that a schema does not announce."""

import pytest

from askgate import Gate
from askgate.evidence.filling.candidates import Draft

TEXT = {"type": "string"}
CITY = {"city": {"type": "string", "description": "City to look in"}}


def request(turns, required, optional=None):
    messages = [{"role": ("user", "assistant")[index % 2], "content": turn} for index, turn in enumerate(turns)]
    schema = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    tool = {"name": "search", "inputSchema": schema, "annotations": {"readOnlyHint": True}}
    return {"messages": messages, "tool": tool, "now": "2027-03-09"}


def filled(*task):
    return Gate().check(**request(*task)).arguments


def names(said, field="shop_name"):
    case = Gate().pipeline.read_by_code(**request([said], {field: TEXT}), arguments=None)
    draft = Draft.of(case.conversation, case.tool, {})
    found = draft.find(draft.arguments[0], case.conversation.user[0], 0, len(said))
    return [each.value for each in found if each.origin == "name"]


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("we saw Ana Ruiz, PhD last time", "Ana Ruiz, PhD"),
        ("we went to Harbour F.C. last time", "Harbour F.C."),
        ("we went to True North Bikes", "True North Bikes"),
        ("There's Tin Lantern", "Tin Lantern"),
        ("at Tin Lantern I bought one", "Tin Lantern"),
        ("Something Nordic", "Nordic"),
    ],
)
def test_a_name_has_its_own_words_and_no_others(said, name):
    assert names(said) == [name]


def test_a_work_is_named_without_its_maker():
    assert names("read Salt Roads by Ana Ruiz", "book_title") == ["Salt Roads"]
    assert names("read Wait by Me", "book_title") == ["Wait by Me"]
    assert names("try Lodge by Harbour Inns", "inn_name") == ["Lodge by Harbour Inns"]


def test_people_are_counted_for_the_size_of_a_group():
    size = {"team_size": {"type": "integer"}}
    assert filled(["A walk in Leeds, six people."], CITY, size)["team_size"] == 6
    assert "team_size" not in filled(["A walk in Leeds, six miles."], CITY, size)


def test_a_score_is_a_number_even_where_the_schema_takes_text():
    score = {"hygiene_score": TEXT}
    assert filled(["A cafe in Leeds with a score of 8.5."], CITY, score)["hygiene_score"] == "8.5"
    assert "hygiene_score" not in filled(["A cafe in Leeds with 8 tables."], CITY, score)


def test_an_unknown_word_does_not_replace_a_known_town():
    assert filled(["A bar in Leeds.", "What sort?", "Hmm. Negroni would be good."], CITY).get("city") != "Negroni"


def test_a_superlative_may_open_a_name_and_a_reply_may_not():
    assert names("Top Gear Cycles is the shop.") == ["Top Gear Cycles"]
    assert names("No. Please try again.") == []
