"""JSON Schemas for typed Python functions and for classes that pydantic understands."""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import docstring_parser
from pydantic import ConfigDict, Field, PydanticUserError, TypeAdapter, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from askgate.errors import InputError

# Parameters that a framework fills in. The model never sees them, so they are no part of a call.
_INJECTED = frozenset(
    {"RunContext", "RunContextWrapper", "ToolContext", "ToolRuntime", "RunnableConfig", "InjectedToolArg"}
)


class _LenientSchema(GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
        return {}


def describe(target: Callable[..., Any]) -> tuple[str, str, dict[str, Any]]:
    """The name, description and input schema of a function, a pydantic model or a dataclass."""
    inner = target
    while isinstance(inner, partial):
        inner = inner.func
    name = getattr(inner, "__name__", type(inner).__name__)
    docstring = docstring_parser.parse(inspect.cleandoc(inner.__doc__ or ""))
    try:
        schema = class_schema(target) if isinstance(target, type) else _function_schema(target, inner, name)
    except PydanticUserError as error:
        raise InputError(f"tool {name}: {error.message} Or pass the tool as a JSON Schema.") from error
    for parameter in docstring.params:
        declared = schema.get("properties", {}).get(parameter.arg_name)
        if declared is not None and parameter.description:
            declared.setdefault("description", " ".join(parameter.description.split()))
    return name, (docstring.description or "").strip(), schema


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """As `inspect.signature`, which from Python 3.14 on fails on a type that only the type checker knows."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def class_schema(model: type) -> dict[str, Any]:
    return TypeAdapter(model).json_schema(schema_generator=_LenientSchema)


def _function_schema(function: Callable[..., Any], inner: Callable[..., Any], name: str) -> dict[str, Any]:
    try:
        parameters = signature_of(function).parameters.values()
    except ValueError as error:
        raise InputError(f"tool {name} has no signature. Wrap it in a typed function.") from error
    fixed = function.keywords if isinstance(function, partial) else {}
    fields: dict[str, Any] = {}
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD) or parameter.name in fixed:
            continue
        annotation = _annotation(parameter, inner, name)
        if _is_injected(annotation):
            continue
        notes = [note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, str)]
        if notes:
            annotation = Annotated[annotation, Field(description=notes[0])]
        default = ... if parameter.default is parameter.empty else parameter.default
        # By alias, because a parameter may have a name that a model's field may not, such as "schema" or "_id".
        fields[f"field_{len(fields)}"] = (Annotated[annotation, Field(alias=parameter.name)], default)
    takes_more = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    config = ConfigDict(arbitrary_types_allowed=True, extra="allow" if takes_more else "forbid")
    return class_schema(create_model("Arguments", __config__=config, **fields))


def _annotation(parameter: inspect.Parameter, function: Callable[..., Any], name: str) -> Any:
    """One parameter's type, so that a return type known only to the type checker does no harm."""
    if parameter.annotation is parameter.empty:
        return Any
    defined = inspect.unwrap(function if inspect.isroutine(function) else type(function).__call__)
    holder = SimpleNamespace(__annotations__={"type": parameter.annotation})
    try:
        return get_type_hints(holder, getattr(defined, "__globals__", {}), include_extras=True)["type"]
    except (NameError, AttributeError, SyntaxError) as error:
        raise InputError(
            f'tool {name}: the type of "{parameter.name}" cannot be found ({error}). '
            "Define or import it at the top level of the function's module."
        ) from error


def _is_injected(annotation: Any) -> bool:
    marks = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    classes = (mark if isinstance(mark, type) else get_origin(mark) or type(mark) for mark in marks)
    return any(base.__name__ in _INJECTED for cls in classes for base in getattr(cls, "__mro__", ()))
