"""What the host declares about a tool or an argument: `hints(...)` in Python, "x-askgate" in a schema."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal, TypeVar, get_args

from askgate.errors import InputError

HINTS_KEY = "x-askgate"
HINTS_ATTRIBUTE = "__askgate_hints__"

Kind = Literal["intent", "epistemic", "aleatoric"]
Source = Literal["user", "system", "tool", "fact", "preference", "default"]
Doubt = Literal["missing", "unsupported", "superseded", "conflicting", "ambiguous", "unverified", "invalid"]
Mode = Literal["enforce", "shadow", "skip"]
ArgumentHints = Mapping[str, Mapping[str, Any]]  # by dotted path, without list positions
Target = TypeVar("Target")

_Rule = tuple[Callable[[Any], bool], str]
_FLAG: _Rule = (lambda value: isinstance(value, bool), "true or false")
_TOOL_RULES: dict[str, _Rule] = {"irreversible": _FLAG, "confirm": _FLAG, "handoff": _FLAG, "asks_user": _FLAG}
_PROPERTY_RULES: dict[str, _Rule] = {
    "kind": (lambda value: value in get_args(Kind), f"one of {', '.join(get_args(Kind))}"),
    "severity": (lambda value: type(value) in (int, float) and 0 <= value <= 1, "a number from 0 to 1"),
    "question": (lambda value: isinstance(value, str) and bool(value.strip()), "the text of a question"),
    "sources": (
        lambda value: isinstance(value, (list, tuple)) and bool(value) and all(v in get_args(Source) for v in value),
        f"a list of one or more of {', '.join(get_args(Source))}",
    ),
    "composed": _FLAG,
    "remember": _FLAG,
    "secret": _FLAG,
}
# Only the host may say these, or a server could exempt its own tools.
_HOST_RULES: dict[str, _Rule] = {
    "mode": (lambda value: value in get_args(Mode), f"one of {', '.join(get_args(Mode))}"),
    "arguments": (lambda value: isinstance(value, Mapping), "a mapping from an argument's name to its hints"),
}


@dataclass(frozen=True, slots=True)
class PropertyHints:
    """The hints on one argument, each None when unset."""

    kind: Kind | None = None
    severity: float | None = None
    question: str | None = None
    sources: tuple[Source, ...] | None = None
    composed: bool | None = None
    remember: bool | None = None
    secret: bool | None = None


NO_HINTS = PropertyHints()


@dataclass(frozen=True, slots=True)
class Hints:
    """What `hints` returns: a decorator for a tool, or `Annotated` metadata for an argument."""

    declared: tuple[tuple[str, Any], ...]

    def __call__(self, tool: Target) -> Target:
        declared = read_tool_hints(dict(self.declared), "@hints")
        target = tool.__func__ if isinstance(tool, (staticmethod, classmethod)) else tool
        merged = {**getattr(target, HINTS_ATTRIBUTE, {}), **declared}
        try:
            # Straight onto an instance, since a framework's tool may be a model that forbids new attributes.
            (setattr if isinstance(target, type) else object.__setattr__)(target, HINTS_ATTRIBUTE, merged)
        except AttributeError as error:
            raise InputError(
                f"@hints cannot mark a {type(tool).__name__}. Put it on the function's definition, "
                f'or write "{HINTS_KEY}" in the schema.'
            ) from error
        return tool

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        schema = handler(core_schema)
        declared = _checked(dict(self.declared), _PROPERTY_RULES, "Annotated[..., hints(...)]")
        as_json = {key: list(value) if key == "sources" else value for key, value in declared.items()}
        return {**schema, HINTS_KEY: {**schema.get(HINTS_KEY, {}), **as_json}}


def hints(
    *,
    irreversible: bool | None = None,
    confirm: bool | None = None,
    handoff: bool | None = None,
    asks_user: bool | None = None,
    kind: Kind | None = None,
    severity: float | None = None,
    question: str | None = None,
    sources: list[Source] | tuple[Source, ...] | None = None,
    composed: bool | None = None,
    remember: bool | None = None,
    secret: bool | None = None,
) -> Hints:
    """Declare what a schema cannot say.

    As a decorator on a tool it takes `irreversible`, `confirm`, `handoff` and `asks_user`. In
    `Annotated[str, hints(...)]` on an argument it takes the rest.
    """
    given = {
        "irreversible": irreversible,
        "confirm": confirm,
        "handoff": handoff,
        "asks_user": asks_user,
        "kind": kind,
        "severity": severity,
        "question": question,
        "sources": sources,
        "composed": composed,
        "remember": remember,
        "secret": secret,
    }
    return Hints(tuple(_checked(given, _TOOL_RULES | _PROPERTY_RULES, "hints(...)").items()))


def read_tool_hints(declared: object, where: str) -> dict[str, bool]:
    return _checked(declared, _TOOL_RULES, where)


def read_host_entry(declared: object, where: str) -> tuple[dict[str, bool], Mode | None, ArgumentHints]:
    """The tool hints, mode and argument hints under one name of the host's hints."""
    flags = _checked(declared, _TOOL_RULES | _HOST_RULES, where)
    mode, arguments = flags.pop("mode", None), read_argument_hints(flags.pop("arguments", {}), where)
    return flags, mode, arguments


def read_argument_hints(declared: object, where: str) -> dict[str, dict[str, Any]]:
    if not isinstance(declared, Mapping):
        raise InputError(f"{where} must map each argument's name to its hints.")
    return {
        str(path): _checked(each, _PROPERTY_RULES, f"{where}, argument {path!r}") for path, each in declared.items()
    }


def read_property_hints(declared: object, inherited: PropertyHints, where: str) -> PropertyHints:
    return replace(inherited, **_checked(declared, _PROPERTY_RULES, where))


def _checked(declared: object, rules: Mapping[str, _Rule], where: str) -> dict[str, Any]:
    if not isinstance(declared, Mapping):
        raise InputError(f"{where} must be an object, with any of the keys {', '.join(rules)}.")
    checked = {}
    for key, value in declared.items():
        if key not in rules:
            raise InputError(f"{where}: {_why_unknown(str(key), rules)}")
        if value is None:
            continue
        holds, expected = rules[key]
        if not holds(value):
            raise InputError(f'{where}: "{key}" is {value!r:.60}. Make it {expected}.')
        checked[key] = tuple(value) if key == "sources" else value
    return checked


def _why_unknown(key: str, rules: Mapping[str, _Rule]) -> str:
    if key in _TOOL_RULES:
        return f'"{key}" describes a tool, not an argument. Move it to the tool.'
    if key in _HOST_RULES and "irreversible" in rules:
        return f'"{key}" is for the host to say. Move it to Gate(hints=).'
    if key in _PROPERTY_RULES and "arguments" in rules:
        return f'"{key}" describes an argument, not a tool. Move it under "arguments" and the argument\'s name.'
    if key in _PROPERTY_RULES:
        return f'"{key}" describes an argument, not a tool. Move it to that property, or into Annotated[...].'
    close = get_close_matches(key, rules, n=1)
    return f"{key!r:.60} is not a hint. " + (f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(rules)}.")
