import gc
import weakref
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Annotated, Literal

import dspy
import mcp.types
import openai
import pytest
from langchain_core import tools as lc
from pydantic import BaseModel, Field

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.fields import list_fields
from askgate.inputs.hints import PropertyHints, hints
from askgate.inputs.tools import Tool, read_arguments, read_tool

SCHEMA = {"type": "object", "properties": {"to": {"type": "string"}}, "required": ["to"]}
NAMED = {"name": "pay", "description": "Send money"}


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


class Item(BaseModel):
    product: str = Field(description="what to order")
    size: Annotated[Size, hints(remember=True)] = Size.SMALL


@dataclass
class Address:
    street: str
    floor: int | None = None


def fields_of(tool, arguments=None):
    return {field.path: field for field in list_fields(read_tool(tool), arguments or {})}


@pytest.mark.parametrize(
    "tool",
    [
        {**NAMED, "inputSchema": SCHEMA},
        {**NAMED, "input_schema": SCHEMA},
        {**NAMED, "type": "function", "parameters": SCHEMA},
        {"type": "function", "function": {**NAMED, "parameters": SCHEMA}},
        mcp.types.Tool(**NAMED, inputSchema=SCHEMA),
        openai.types.responses.FunctionTool(**NAMED, type="function", parameters=SCHEMA, strict=False),
        lc.StructuredTool(**NAMED, args_schema=SCHEMA),
        Tool("pay", "Send money", SCHEMA),
    ],
)
def test_the_schema_is_found_in_every_wrapping(tool):
    assert read_tool(tool) == Tool("pay", "Send money", SCHEMA, irreversible=True, confirm=False, strict=False)


@pytest.mark.parametrize(
    ("annotations", "irreversible"),
    [({"readOnlyHint": True}, False), ({"readOnlyHint": False}, True), ({"destructiveHint": False}, True)],
)
def test_only_a_read_only_tool_is_reversible(annotations, irreversible):
    definition = {**NAMED, "inputSchema": SCHEMA, "annotations": annotations}
    adapted = lc.StructuredTool(**NAMED, args_schema=SCHEMA, metadata=annotations)
    for tool in (definition, mcp.types.Tool(**definition), adapted):
        assert read_tool(tool).irreversible is irreversible


@pytest.mark.parametrize("place", ["inputSchema", "annotations", "_meta", None])
def test_the_hosts_hints_beat_the_tools_annotations(place):
    definition = {"inputSchema": dict(SCHEMA), "annotations": {"readOnlyHint": True}, "_meta": {}}
    definition.get(place, definition)["x-askgate"] = {"irreversible": True, "confirm": True}
    tool = read_tool(definition)
    assert (tool.irreversible, tool.confirm) == (True, True)


@pytest.mark.parametrize("handoff", [True, False, None])
def test_the_handoff_hint_is_kept_when_a_tool_is_written_out(handoff):
    tool = read_tool({"inputSchema": SCHEMA, "x-askgate": {"handoff": handoff}})
    assert read_tool(tool.as_definition()).handoff is handoff


def test_an_openai_function_may_leave_out_its_parameters():
    assert fields_of({"type": "function", "function": {"name": "ping"}}) == {}


def test_a_strict_tool_from_the_openai_sdk_has_optional_nullables():
    class Event(BaseModel):
        day: str
        room: str | None = None

    fields = fields_of(openai.pydantic_function_tool(Event))
    assert (fields["day"].required, fields["room"].required) == (True, False)


def test_a_function_gives_its_types_defaults_and_hints():
    @hints(irreversible=False, confirm=True)
    def order(
        items: list[Item],
        address: Address,
        on: Annotated[date, "delivery day", hints(severity=0.9, sources=["user"])],
        speed: Literal["slow", "fast"] = "slow",
        note: Annotated[str, hints(composed=True)] | None = None,
    ): ...

    fields = fields_of(order, {"items": [{"product": "tea"}]})
    assert (read_tool(order).name, read_tool(order).irreversible, read_tool(order).confirm) == ("order", False, True)
    assert [path for path, field in fields.items() if field.required] == ["items[0].product", "address.street", "on"]
    assert fields["items[0].product"].description == "what to order"
    assert (fields["items[0].size"].options, fields["items[0].size"].hints.remember) == (("small", "large"), True)
    assert (fields["on"].format, fields["on"].description) == ("date", "delivery day")
    assert fields["on"].hints == PropertyHints(severity=0.9, sources=("user",))
    assert (fields["speed"].default, fields["note"].hints.composed) == ("slow", True)


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    to: who gets\n        the money",
        "Parameters\n----------\nto : str\n    who gets the money",
        ":param to: who gets the money",
    ],
)
def test_a_docstring_describes_the_parameters(section):
    def pay(to: str): ...

    pay.__doc__ = f"Send money.\n\n{section}\n"
    assert (read_tool(pay).description, fields_of(pay)["to"].description) == ("Send money.", "who gets the money")


def test_odd_names_and_types_are_still_parameters():
    def query(schema, _id: "int", model_config: weakref.ref, *rest, **more) -> "Unknown": ...  # noqa: F821

    fields = fields_of(query, {"extra": 1})
    assert {path: field.type for path, field in fields.items()} == {
        "schema": None,
        "_id": "integer",
        "model_config": None,
        "extra": None,
    }
    assert fields["extra"].problem is None


def test_methods_partials_and_callable_objects_keep_their_hints():
    class Bank:
        @hints(confirm=True)
        def __call__(self, to: str, token: str = ""): ...

        @hints(confirm=True)
        @staticmethod
        def pay(to: str, token: str = ""): ...

    for tool in (Bank(), Bank().__call__, Bank.pay):
        assert (list(fields_of(tool)), read_tool(tool).confirm) == (["to", "token"], True)
    with_token = partial(Bank.pay, token="kept by the host")
    assert (list(fields_of(with_token)), read_tool(with_token).confirm) == (["to"], True)


def test_a_model_class_is_a_tool():
    assert list(fields_of(Item)) == ["product", "size"]
    assert list(fields_of(Address)) == ["street", "floor"]


def test_a_langchain_tool_keeps_its_hints_and_hides_what_is_injected():
    @hints(confirm=True)
    @lc.tool
    @hints(irreversible=False)
    def pay(to: Annotated[str, hints(severity=0.8)], caller: Annotated[str, lc.InjectedToolArg]):
        """Send money."""

    for tool in (pay, pay.func):
        assert {path: field.hints.severity for path, field in fields_of(tool).items()} == {"to": 0.8}
    assert (read_tool(pay).irreversible, read_tool(pay).confirm) == (False, True)


def test_a_langchain_tool_written_as_a_class_is_read():
    class Pay(lc.BaseTool):
        def _run(self, to: str, run_manager=None): ...

    assert list(fields_of(Pay(**NAMED))) == ["to"]


def test_a_langchain_tool_of_one_string_takes_it_under_any_name():
    assert list(fields_of(lc.Tool(**NAMED, func=print), {"__arg1": "Mia"})) == ["__arg1"]


def test_a_dspy_tool_is_read_through_its_function():
    def send(to: str): ...

    tool = dspy.Tool(send, name="pay")
    assert (read_tool(tool).name, fields_of(tool)["to"].required) == ("pay", True)


def test_a_function_is_described_once_and_not_kept_alive():
    def pay(to: str): ...

    assert read_tool(pay).schema is read_tool(pay).schema
    reference = weakref.ref(pay)
    del pay
    gc.collect()
    assert reference() is None


def unknown_type(to: "Payee"): ...  # noqa: F821


def misplaced_hint(to: Annotated[str, hints(confirm=True)]): ...


@pytest.mark.parametrize(
    ("tool", "complaint"),
    [
        ("pay", "of type str"),
        (NAMED, "no input schema"),
        ({"parameters": ["to"]}, '"parameters" of type list'),
        ({"name": 3, "parameters": SCHEMA}, '"name" of type int'),
        ({"parameters": SCHEMA, "x-askgate": {"confrim": True}}, 'Did you mean "confirm"'),
        ({"parameters": SCHEMA, "x-askgate": {"confirm": "yes"}}, "true or false"),
        ({"parameters": SCHEMA, "x-askgate": {"severity": 1}}, "describes an argument"),
        (unknown_type, 'the type of "to" cannot be found'),
        (misplaced_hint, "describes a tool"),
    ],
)
def test_a_bad_tool_is_named(tool, complaint):
    with pytest.raises(InputError, match=complaint):
        read_tool(tool)


@pytest.mark.parametrize(
    "bad", [{"severity": 2}, {"severity": True}, {"kind": "guess"}, {"sources": "user"}, {"sources": ["assistant"]}]
)
def test_a_bad_hint_fails_where_it_is_written(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        hints(**bad)


def test_arguments_are_a_private_copy_of_json_data():
    given = {"tags": ["a"], "on": date(2027, 1, 2), "size": Size.LARGE, "price": Decimal("9.5"), "at": Address("Elm")}
    copy = read_arguments(given)
    given["tags"].append("b")
    assert copy == {
        "tags": ["a"],
        "on": "2027-01-02",
        "size": "large",
        "price": 9.5,
        "at": {"street": "Elm", "floor": None},
    }


def test_arguments_may_be_a_json_string():
    assert (read_arguments('{"to": "Mia"}'), read_arguments("")) == ({"to": "Mia"}, {})


@pytest.mark.parametrize("arguments", ['{"to": "Mi', "[1]", 3, None])
def test_arguments_must_be_an_object(arguments):
    with pytest.raises(InputError, match='"arguments" is'):
        read_arguments(arguments)


@pytest.mark.parametrize("levels", [33, 100_000])
def test_deep_arguments_are_past_the_limit(levels):
    with pytest.raises(LimitExceeded, match="32 levels"):
        read_arguments('{"a":' * levels + "1" + "}" * levels)
