import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from askgate import Gate
from askgate.inputs.fields import list_fields
from askgate.inputs.tools import read_tool

TEXT = {"type": "string"}
SLOW, STALLING = "^(a|aa)+$", "a" * 200 + "!"


def faults(schema, arguments):
    fields = list_fields(read_tool({"inputSchema": {"properties": {}, **schema}}), arguments)
    return [field.path for field in fields if field.problem or (field.required and not field.present)]


def is_valid(schema, value, **root):
    return not faults({"properties": {"x": schema}, **root}, {"x": value})


RULES = [
    *({"pattern": each} for each in ("^A", "1$")),
    *({"multipleOf": each} for each in (2, 3)),
    *({"type": each} for each in ("string", "integer", "number", "object")),
    *({"enum": each} for each in (["A1", 6], ["B1", 9], ["A1", "B1"])),
    *({"not": {"const": each}} for each in ("A1", 6)),
    *({"contains": {"const": each}} for each in (1, 2)),
    *({"uniqueItems": each} for each in (True, False)),
    *({"dependencies": {"a": each}} for each in (["b"], ["c"], {"properties": {"b": {"maximum": 1}}}, False)),
    {"maxLength": 1},
    {"propertyNames": {"pattern": "^[ab]$"}},
    {"not": {"required": ["a", "b"]}},
    {"if": {"minimum": 7}, "then": {"multipleOf": 2}},
    {"if": {"required": ["a"]}, "then": {"required": ["c"]}},
    {"if": {"required": ["b"]}, "else": {"required": ["c"]}},
]
VALUES = ["A1", "B1", "A2", 4, 6, 9, [1], [1, 2], [1, 1.0], {"a": 1}, {"a": 1, "b": 2}, {"a": 1, "c": 1}, {"b": 1}]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(RULES), min_size=1, max_size=3))
def test_every_part_of_all_of_applies(parts):
    assume(not {"type", "enum"} <= {key for part in parts for key in part})  # a listed value is right, of any type
    schema = {"allOf": parts}
    assert [each for each in VALUES if is_valid(schema, each)] == list(filter(Draft7Validator(schema).is_valid, VALUES))


def test_dependencies_name_what_is_missing():
    schema = {"properties": {"card": TEXT, "code": TEXT}, "dependencies": {"card": ["code"]}}
    assert (faults(schema, {}), faults(schema, {"card": "1"})) == ([], ["code"])


def test_of_arguments_that_exclude_each_other_the_last_is_at_fault():
    schema = {"not": {"required": ["mail", "phone"]}}
    assert faults(schema, {"mail": "a", "phone": None}) == []
    assert faults(schema, {"mail": "a", "phone": "1", "name": "Mia"}) == ["phone"]


def test_every_pattern_that_fits_a_name_applies():
    schema = {"properties": {"ab": TEXT}, "patternProperties": {"^a": {"minLength": 2}, "b$": {"maxLength": 2}}}
    assert [faults(schema, {"ab": each}) for each in ("x", "xx", "xxx")] == [["ab"], [], ["ab"]]


def test_references_that_loop_or_multiply_end():
    parts = {f"{n}": {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 9} for n in range(14)}
    root = {"$defs": parts | {"14": {"allOf": [{"$ref": "#/$defs/14"}], "pattern": "^A"}}}
    for schema in ({"$ref": "#/$defs/0"}, {"not": {"not": {"$ref": "#/$defs/0"}}}):
        assert (is_valid(schema, "A", **root), is_valid(schema, "B", **root)) == (True, False)


def test_a_condition_that_brings_itself_back_ends():
    assert faults({"if": {}, "then": {"$ref": "#", "required": ["a"]}}, {}) == ["a"]


def test_a_slow_pattern_cannot_clear_a_value_by_negation():
    assert not is_valid({"not": {"$schema": "http://json-schema.org/draft-07/schema#", "pattern": SLOW}}, STALLING)


def test_the_patterns_of_a_call_share_their_time():
    schema = {"properties": {"x": {"items": {"pattern": SLOW}}}}
    assert faults(schema, {"x": [STALLING, "a"]}) == ["x[0]", "x[1]"]


@pytest.mark.parametrize(
    ("note", "is_kept"),
    [
        (TEXT, False),
        ({"enum": ["a"]}, False),
        ({"type": ["string", "integer"]}, False),
        ({"type": "object", "properties": {"text": TEXT}}, False),
        ({"type": ["string", "null"]}, True),
        ({**TEXT, "nullable": True}, True),
        ({}, True),
    ],
)
def test_a_null_stays_only_where_the_schema_takes_one(note, is_kept):
    row = {"properties": {"to": TEXT, "note": note}, "required": ["to"]}
    tool = {"name": "greet", "inputSchema": {"properties": {"people": {"items": row}, "note": note}}}
    verdict = Gate().check("Greet Mia", tool, {"people": [{"to": "Mia", "note": None}], "note": None})
    null = {"note": None} if is_kept else {}
    assert (verdict.cleared, verdict.arguments) == (True, {"people": [{"to": "Mia", **null}], **null})
