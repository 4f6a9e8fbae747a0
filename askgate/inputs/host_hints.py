"""The host's hints for tools by name: `Gate(hints={"tools": {NAME: {...}}})`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from askgate.errors import InputError
from askgate.inputs.hints import read_tool_hints
from askgate.inputs.messages import Message
from askgate.inputs.tools import Tool

# What agent frameworks call a tool that puts a question to the user, in lower case and without separators.
_QUESTION_TOOLS = frozenset(
    {"askuser", "askuserquestion", "askuserquestions", "asktheuser", "askhuman", "askfollowupquestion", "human"}
    | {"askclarification", "askforclarification", "askclarifyingquestion", "askuserinput", "promptuser"}
    | {"humaninput", "userinput", "getuserinput", "gethumaninput", "requestuserinput", "requesthumaninput"}
    | {"askuserconfirmation", "askuserforconfirmation", "askconfirmation", "askforconfirmation"}
)


@dataclass(frozen=True, slots=True)
class HostHints:
    """An exact name beats the tool's own hints, which beat a glob. Of two globs, the later wins."""

    tools: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)

    def applied(self, tool: Tool) -> Tool:
        """A copy of the tool with the hints on it, or the tool itself if there are none."""
        if not self.tools:
            return tool
        own = tool.hinted | ({"irreversible"} if tool.is_declared or not tool.irreversible else set())
        general = {key: value for key, value in self._by_glob(tool.name).items() if key not in own}
        hinted = replace(tool)
        hinted.take(general | dict(self.tools.get(tool.name, {})))
        return hinted

    def asks_user(self, name: str, own: bool | None, *, is_remote: bool = False) -> bool:
        """A server chooses its tools' names and hints, so only the host can say that one speaks for the user."""
        is_usual = not is_remote and name.lower().replace("_", "").replace("-", "") in _QUESTION_TOOLS
        said = (self.tools.get(name, {}).get("asks_user"), own, self._by_glob(name).get("asks_user"))
        return next((each for each in said if each is not None), is_usual)

    def is_users_answer(self, message: Message) -> bool:
        call = message.answers
        return call is not None and self.asks_user(call.name, message.asks_user, is_remote=call.is_remote)

    def _by_glob(self, name: str) -> dict[str, bool]:
        matching = (hints for glob, hints in self.tools.items() if fnmatchcase(name, glob))
        return {key: value for hints in matching for key, value in hints.items()}


def read_host_hints(given: object) -> HostHints:
    if given is None:
        return HostHints()
    tools = given.get("tools", {}) if isinstance(given, Mapping) and set(given) <= {"tools"} else None
    if not isinstance(tools, Mapping) or not all(isinstance(name, str) for name in tools):
        raise InputError('hints must map "tools" to hints by name, such as {"tools": {"pay": {"confirm": True}}}.')
    return HostHints({name: read_tool_hints(each, f'hints["tools"][{name!r}]') for name, each in tools.items()})
