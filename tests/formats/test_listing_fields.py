import copy
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.fields import list_fields, with_value
from askgate.inputs.tools import read_arguments, read_tool

TEXT, WHOLE, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def fields_of(schema, arguments, **tool):
    listed = list_fields(read_tool({"name": "act", "inputSchema": schema, **tool}), read_arguments(arguments))
    return {field.path: field for field in listed}


def only(schema, value=None):
    (field,) = fields_of(record("x", x=schema), {"x": value}).values()
    return field


def missing(fields):
    return [path for path, field in fields.items() if field.required and not field.present]


def test_each_leaf_of_a_list_of_records_is_a_field():
    schema = record("items", items={"type": "array", "items": record("product", "count", product=TEXT, count=WHOLE)})
    fields = fields_of(schema, {"items": [{"product": "tea", "count": 2}, {"product": "jam"}]})
    assert list(fields) == ["items[0].product", "items[0].count", "items[1].product", "items[1].count"]
    assert missing(fields) == ["items[1].count"]
    assert fields["items[1].count"].keys == ("items", 1, "count")


def test_a_list_lends_its_items_its_name_description_and_hints():
    tags = {"type": "array", "description": "labels", "x-askgate": {"severity": 0.9}, "items": {"enum": ["a", "b"]}}
    item = only(tags, ["b"])
    assert (item.path, item.name, item.description, item.hints.severity) == ("x[0]", "x", "labels", 0.9)
    assert only(tags).options == item.options == ("a", "b")


def test_a_nested_property_is_required_only_if_its_parent_is_there_or_required():
    address = record("street", street=TEXT, floor=WHOLE)
    assert missing(fields_of(record("home", home=address, work=address), {})) == ["home.street"]
    for work in ({}, {"floor": 2}):
        fields = fields_of(record(work=address), {"work": work})
        assert missing(fields) == ["work.street"]
        assert fields["work.street"].optional_root


def test_a_required_object_of_optional_properties_is_itself_missing():
    assert missing(fields_of(record("filter", filter=record(colour=TEXT)), {})) == ["filter"]


@pytest.mark.parametrize("blank", ["", [], {}, 0, False])
def test_a_blank_value_is_present(blank):
    assert only({}, blank).present


@pytest.mark.parametrize(
    "nullable", [{"type": ["string", "null"]}, {"anyOf": [TEXT, NULL]}, {**TEXT, "nullable": True}]
)
def test_null_marks_an_argument_as_optional_only_in_strict_mode(nullable):
    schema = record("room", room=nullable)
    assert missing(fields_of(schema, {"room": None})) == ["room"]
    assert missing(fields_of(schema, {"room": None}, strict=True)) == []
    assert missing(fields_of({**schema, "additionalProperties": False}, {"room": None})) == []
    assert only(nullable).type == "string"


def test_an_undeclared_argument_is_a_field_and_a_fault_only_where_forbidden():
    closed = {**record(), "additionalProperties": False, "patternProperties": {"^x-": TEXT}}
    assert fields_of(record(), {"more": 1})["more"].problem is None
    assert [field.problem for field in fields_of(closed, {"x-a": "b", "more": 1}).values()] == [
        None,
        "is not allowed by the schema",
    ]


def test_a_parents_default_reaches_its_leaves():
    assert only({**record(size=WHOLE), "default": {"size": 20}}, {"size": 20}).default == 20
    schema = record(tags={"type": "array", "default": ["a", "b"]})
    assert [field.default for field in fields_of(schema, {"tags": ["a", "b", "c"]}).values()] == ["a", "b", None]
    assert fields_of(schema, {"tags": ["a"]})["tags[0]"].default is None


def test_a_recursive_schema_is_followed_as_far_as_the_call_goes():
    node = record("name", "next", name=TEXT, next={"$ref": "#/$defs/Node"})
    fields = fields_of({"$ref": "#/$defs/Node", "$defs": {"Node": node}}, {"name": "a", "next": {"name": "b"}})
    assert missing(fields) == ["next.next.name", "next.next.next"]


def test_a_reference_to_the_root_leaves_the_tools_hints_behind():
    schema = {**record(name=TEXT, child={"$ref": "#"}), "x-askgate": {"confirm": True}}
    assert list(fields_of(schema, {"child": {"name": "a"}})) == ["name", "child.name", "child.child"]


def test_a_reference_to_itself_constrains_nothing():
    assert only({"$ref": "#/properties/x"}, 3).problem is None


def test_all_of_joins_properties_and_keeps_the_tighter_bound():
    parts = [record("a", a={**WHOLE, "maximum": 5}), record("b", a={"maximum": 9}, b=TEXT)]
    fields = fields_of({"allOf": parts}, {"a": 7})
    assert (fields["a"].problem, missing(fields)) == ("must be at most 5", ["b"])


class Card(BaseModel):
    method: Literal["card"]
    number: str


class Transfer(BaseModel):
    method: Literal["transfer"]
    iban: str


def pay(by: Annotated[Card | Transfer, Field(discriminator="method")]): ...


def test_the_tag_picks_the_branch_of_a_union():
    fields = fields_of(read_tool(pay).schema, {"by": {"method": "transfer", "number": "1"}})
    assert missing(fields) == ["by.iban"]
    assert fields["by.method"].problem is None


@pytest.mark.parametrize("arguments", [{}, {"by": {}}, {"by": {"method": "cash"}}])
def test_an_unknown_tag_offers_every_branch(arguments):
    assert fields_of(read_tool(pay).schema, arguments)["by.method"].options == ("card", "transfer")


def test_one_of_two_arguments_is_enough():
    schema = {**record(mail=TEXT, phone=TEXT), "anyOf": [{"required": ["mail"]}, {"required": ["phone"]}]}
    assert missing(fields_of(schema, {"phone": "1"})) == []
    assert missing(fields_of(schema, {})) == ["mail"]


def test_one_argument_can_make_another_required():
    schema = record(trip=TEXT, back=TEXT, card=TEXT, code=TEXT) | {
        "if": record("trip", trip={"const": "return"}),
        "then": {"required": ["back"]},
        "dependentRequired": {"card": ["code"]},
    }
    assert missing(fields_of(schema, {"trip": "single"})) == []
    assert missing(fields_of(schema, {"trip": "return", "card": "1"})) == ["back", "code"]


def test_titled_constants_are_options_with_labels():
    field = only({"title": "Cabin", "oneOf": [{"const": "Y", "title": "Economy"}, {"const": "J", "title": "Business"}]})
    assert (field.options, field.labels, field.description) == (("Y", "J"), ("Economy", "Business"), "Cabin")


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (WHOLE, 2.0, 2.5),
        (WHOLE, 1, True),
        (WHOLE, 1, "1"),
        ({"type": "number"}, 1, float("nan")),
        ({"type": ["string", "integer"]}, 1, False),
        ({"enum": [1, 2]}, 1, True),
        ({"anyOf": [{"enum": ["auto"]}, WHOLE]}, 3, "manual"),
        ({"minimum": 1}, 1, 0),
        ({"exclusiveMaximum": 1}, 0, 1),
        ({"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({"multipleOf": 0.01}, 19.99, 19.999),
        ({"maxLength": 2}, "ab", "abc"),
        ({"minItems": 1}, [1], []),
        ({"uniqueItems": True}, [1], [1, 1]),
        ({"prefixItems": [WHOLE], "items": False}, [1], ["a"]),
        ({"type": "array"}, ["a"], "a"),
        (TEXT, "a", {"a": 1, "b": 2}),
        ({"pattern": r"^\p{L}+$"}, "Åsa", "R2"),
        ({"format": "date"}, "2027-02-28", "2027-02-30"),
        ({"format": "date", "pattern": r"^\d\d/\d\d$"}, "02/28", "2027-02-28"),
        ({"format": "date-time"}, "2027-02-28 09:00", "tomorrow"),
        ({"format": "time"}, "9:30", "25:00"),
        ({"format": "email"}, "mia@example.com", "mia"),
        ({"format": "uri"}, "https://example.com", "the home page"),
        ({"format": "ipv4"}, "192.0.2.1", "192.0.2"),
        ({"type": "float"}, 1.5, "a"),
        ({"type": "STRING"}, "a", 1),
        ({**WHOLE, "enum": ["1", "2"]}, 2, 3),
        ({"type": "boolean", "enum": ["True"]}, True, False),
        ({"type": "array", "items": TEXT, "enum": ["a", "b"]}, ["a"], ["c"]),
        ({"enum": ["a"], "default": "any"}, "any", "b"),
    ],
)
def test_a_real_fault_is_a_problem_and_nothing_else_is(schema, good, bad):
    assert only(schema, good).problem is None
    assert only(schema, bad).problem.startswith("must ")


@pytest.mark.parametrize(
    "schema", [{"type": "any"}, {"pattern": "("}, {"format": "colour"}, {"enum": []}, True, "text"]
)
def test_what_cannot_be_understood_constrains_nothing(schema):
    assert only(schema, "a").problem is None


def test_a_pattern_that_backtracks_gives_up():
    assert only({"pattern": "^(a|aa)+$"}, "a" * 200 + "!").problem


def test_properties_may_lack_their_wrapper_and_carry_their_own_required():
    fields = fields_of({"city": {**TEXT, "required": True}, "warm": {"type": "bool", "default": "false"}}, {})
    assert (missing(fields), fields["warm"].default) == (["city"], False)


@pytest.mark.parametrize(
    ("schema", "complaint"),
    [
        ({"$ref": "https://example.com/city.json"}, "never fetched"),
        ({"$ref": "#/$defs/City"}, "points to nothing"),
        ({"properties": ["a"]}, '"properties" is of type list'),
        ({"required": "a"}, "a list of names"),
        ({"enum": "a, b"}, '"enum" is of type str'),
        ({"x-askgate": {"severity": "high"}}, "a number from 0 to 1"),
        (3, "of type int"),
    ],
)
def test_a_bad_schema_is_named_with_its_place(schema, complaint):
    with pytest.raises(InputError, match=f"tool act, property 'x'.*{complaint}"):
        only(schema)


def test_the_limit_on_slots_is_inclusive():
    assert len(fields_of({}, {"ids": list(range(1000))})) == 1000
    with pytest.raises(LimitExceeded, match="1,000 slots"):
        fields_of({}, {"ids": list(range(1001))})


def test_the_limit_on_nesting_is_inclusive():
    schema = TEXT
    for _ in range(32):
        schema = record("a", a=schema)
    assert len(fields_of(schema, '{"a":' * 32 + '"x"' + "}" * 32)) == 1
    with pytest.raises(LimitExceeded, match="32 levels"):
        fields_of(record("a", a=schema), {})


def test_setting_a_leaf_changes_only_a_copy():
    arguments = {"items": [{"product": "tea"}]}
    before = copy.deepcopy(arguments)
    assert with_value(arguments, ("items", 0, "count"), 2) == {"items": [{"product": "tea", "count": 2}]}
    assert with_value({}, ("home", "lines", 0), "Elm") == {"home": {"lines": ["Elm"]}}
    assert arguments == before
