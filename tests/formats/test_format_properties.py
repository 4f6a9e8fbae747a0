import copy
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from askgate.errors import InputError
from askgate.inputs.fields import list_fields, with_value
from askgate.inputs.messages import read_messages
from askgate.inputs.tools import read_tool

seeded = settings(derandomize=True, deadline=None, max_examples=150)

NAMES = st.sampled_from("abc")
SCALARS = st.booleans() | st.integers(-2, 4) | st.sampled_from([0.5, "a", "ab", "abc"])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner), max_leaves=4)
LEAF_SCHEMAS = st.sampled_from(
    [
        {"type": "string", "maxLength": 2},
        {"type": "string", "pattern": "b"},
        {"type": "integer", "minimum": 1},
        {"type": ["number", "boolean"], "exclusiveMaximum": 3},
        {"enum": ["a", 1]},
        {},
    ]
)
SCHEMAS = st.recursive(
    LEAF_SCHEMAS,
    lambda inner: (
        st.fixed_dictionaries({"type": st.just("array"), "items": inner, "minItems": st.integers(0, 1)})
        | st.fixed_dictionaries({"anyOf": st.lists(inner, min_size=1, max_size=2)})
        | st.dictionaries(NAMES, inner).map(
            lambda own: {"type": "object", "properties": own, "required": list(own)[:1], "additionalProperties": False}
        )
    ),
    max_leaves=4,
)


def junk(words):
    """JSON that uses a format's own words in all the wrong places."""
    word = st.sampled_from(words.split())
    return st.recursive(
        st.none() | st.booleans() | st.integers(-1, 2) | word,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(word, inner, max_size=4),
        max_leaves=10,
    )


SCHEMA_JUNK = junk(
    "type properties required items prefixItems enum const anyOf allOf $ref # default x-askgate severity format "
    "pattern minimum if then dependentRequired additionalProperties title object array string null a"
)
MESSAGE_JUNK = junk("type text content tool_result tool_use tool_use_id id name input function arguments source data")


def tool_of(schema):
    return read_tool({"inputSchema": {"properties": {"a": schema}, "required": ["a"]}})


@seeded
@given(SCHEMAS, VALUES)
def test_faults_are_found_exactly_where_jsonschema_finds_them(schema, value):
    fields = list_fields(tool_of(schema), {"a": value})
    faulty = any(field.problem or (field.required and not field.present) for field in fields)
    assert faulty != Draft202012Validator(schema).is_valid(value)


@seeded
@given(VALUES)
def test_the_fields_rebuild_the_call(value):
    rebuilt = {}
    for field in list_fields(tool_of({}), {"a": value}):
        rebuilt = with_value(rebuilt, field.keys, field.value)
    assert rebuilt == {"a": value}


@seeded
@given(SCHEMA_JUNK, st.none() | VALUES)
def test_any_schema_is_read_or_refused_and_never_changed(schema, value):
    before = copy.deepcopy(schema)
    with suppress(InputError):
        assert list_fields(tool_of(schema), {"a": value})
    assert schema == before


@seeded
@given(st.sampled_from(["user", "assistant", "tool"]), MESSAGE_JUNK, MESSAGE_JUNK)
def test_any_message_is_read_as_text_or_refused(role, content, calls):
    with suppress(InputError):
        messages = read_messages([{"role": role, "content": content, "tool_calls": calls}])
        assert messages
        assert all(isinstance(message.text, str) for message in messages)
