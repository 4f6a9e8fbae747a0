"""The host's hints for tools by name: `Gate(hints={"tools": {NAME: {...}}})`, or the same in a YAML file."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from os import PathLike, fspath
from typing import Any

from askgate.errors import InputError
from askgate.inputs.hints import ArgumentHints, Mode, read_host_entry
from askgate.inputs.messages import Message
from askgate.inputs.schemas import Resolver
from askgate.inputs.tools import Tool

# What agent frameworks call a tool that puts a question to the user, in lower case and without separators.
_QUESTION_TOOLS = frozenset(
    {"askuser", "askuserquestion", "askuserquestions", "asktheuser", "askhuman", "askfollowupquestion", "human"}
    | {"askclarification", "askforclarification", "askclarifyingquestion", "askuserinput", "promptuser"}
    | {"humaninput", "userinput", "getuserinput", "gethumaninput", "requestuserinput", "requesthumaninput"}
    | {"askuserconfirmation", "askuserforconfirmation", "askconfirmation", "askforconfirmation"}
)


@dataclass(frozen=True, slots=True)
class ToolHints:
    """What the host says under one name or glob."""

    flags: Mapping[str, bool] = field(default_factory=dict)
    mode: Mode | None = None
    arguments: ArgumentHints = field(default_factory=dict)

    def __or__(self, over: "ToolHints") -> "ToolHints":
        return ToolHints({**self.flags, **over.flags}, over.mode or self.mode, _merged(self.arguments, over.arguments))


_NONE = ToolHints()


@dataclass(frozen=True, slots=True)
class HostHints:
    """An exact name beats the tool's own hints, which beat a glob. Of two globs, the later wins."""

    tools: Mapping[str, ToolHints] = field(default_factory=dict)

    def __or__(self, over: "HostHints") -> "HostHints":
        return HostHints({**self.tools, **{name: self._exact(name) | each for name, each in over.tools.items()}})

    def applied(self, tool: Tool) -> Tool:
        """A copy of the tool with the hints on it, or the tool itself if there are none."""
        if not self.tools:
            return tool
        general, exact = self._by_glob(tool.name), self._exact(tool.name)
        own = tool.hinted | ({"irreversible"} if tool.is_declared or not tool.irreversible else set())
        hinted = replace(
            tool,
            mode=exact.mode or general.mode,
            argument_defaults=_merged(tool.argument_defaults, general.arguments),
            argument_hints=_merged(tool.argument_hints, exact.arguments),
        )
        hinted.take({key: value for key, value in general.flags.items() if key not in own} | dict(exact.flags))
        return hinted

    def mode(self, name: str) -> Mode | None:
        return self._exact(name).mode or self._by_glob(name).mode

    def has_mode(self, mode: Mode) -> bool:
        return any(each.mode == mode for each in self.tools.values())

    def asks_user(self, name: str, own: bool | None, *, is_remote: bool = False) -> bool:
        """A server chooses its tools' names and hints, so only the host can say that one speaks for the user."""
        is_usual = not is_remote and name.lower().replace("_", "").replace("-", "") in _QUESTION_TOOLS
        said = (self._exact(name).flags.get("asks_user"), own, self._by_glob(name).flags.get("asks_user"))
        return next((each for each in said if each is not None), is_usual)

    def is_users_answer(self, message: Message) -> bool:
        call = message.answers
        return call is not None and self.asks_user(call.name, message.asks_user, is_remote=call.is_remote)

    def unmatched(self, tools: Mapping[str, Tool | None]) -> Iterator[str]:
        """A warning for each name that fits none of the tools, or none of their arguments. None is any schema."""
        for name, hints in self.tools.items():
            fitting = [tool for each, tool in tools.items() if each == name or fnmatchcase(each, name)]
            if not fitting:
                yield f'The hints name "{name}", which matches no tool.{_guess(name, tools)}'
            elif None not in fitting:
                yield from _unmatched_arguments(name, hints, list(filter(None, fitting)))

    def unmatched_arguments(self, tool: Tool) -> Iterator[str]:
        """The warnings that one tool can tell of: a glob's argument may be another tool's."""
        return _unmatched_arguments(tool.name, self._exact(tool.name), [tool])

    def _exact(self, name: str) -> ToolHints:
        return self.tools.get(name, _NONE)

    def _by_glob(self, name: str) -> ToolHints:
        found = _NONE
        for glob, hints in self.tools.items():
            if glob != name and fnmatchcase(name, glob):
                found |= hints
        return found


HintSource = HostHints | Mapping[str, Any] | str | PathLike[str] | None


def read_host_hints(given: object) -> HostHints:
    if isinstance(given, HostHints | None):
        return given or HostHints()
    where = "hints"
    if isinstance(given, str | PathLike):
        from askgate.inputs.hint_files import read_hint_file  # late, as it loads PyYAML

        where, given = fspath(given), read_hint_file(given)
    tools = given.get("tools") or {} if isinstance(given, Mapping) and set(given) <= {"tools"} else None
    if not isinstance(tools, Mapping) or not all(isinstance(name, str) for name in tools):
        raise InputError(
            f'{where} must map "tools" to hints by name, such as {{"tools": {{"pay": {{"confirm": true}}}}}}.'
        )
    entries = {name: read_host_entry(each, f'{where}["tools"][{name!r}]') for name, each in tools.items()}
    return HostHints({name: ToolHints(*entry) for name, entry in entries.items()})


def _merged(under: ArgumentHints, over: ArgumentHints) -> dict[str, dict[str, Any]]:
    return {path: {**under.get(path, {}), **over.get(path, {})} for path in {**under, **over}}


def _unmatched_arguments(name: str, hints: ToolHints, tools: list[Tool]) -> Iterator[str]:
    for path in hints.arguments:
        if not any(Resolver(tool.schema).may_have(path) for tool in tools):
            known = [each for tool in tools for each in Resolver(tool.schema).property_names()]
            yield f'The hints for "{name}" name the argument "{path}", which it lacks.{_guess(path, known)}'


def _guess(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, n=1)
    return f' Did you mean "{close[0]}"?' if close else ""
