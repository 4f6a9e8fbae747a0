"""Which values of a check are secret."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from askgate.errors import InputError
from askgate.evidence.records import read_cells
from askgate.inputs.fields import Field, list_fields
from askgate.inputs.masking import Secrets
from askgate.inputs.messages import Message
from askgate.inputs.tools import Tool
from askgate.modules.thread_context import Answer
from askgate.text.terms import group, term_list, unpack_name

_SHORTEST_CREDENTIAL = 8  # a "token" may also be a coin's symbol


def find_secrets(
    tool: Tool | None,
    fields: Iterable[Field],
    facts: Mapping[str, Any] | None,
    messages: Iterable[Message] = (),
    answers: Iterable[Answer] = (),
) -> Secrets:
    """The values of secret arguments, in this call and in the tool's earlier ones, and the secret facts and answers."""
    secret = [field for field in fields if field.is_secret]
    if tool and secret:
        secret += _in_earlier_calls(tool, messages)
    names = {unpack_name(field.name) for field in secret}
    cells = read_cells(facts) if facts else ()
    return Secrets(
        [(field.value, field.default) for field in secret],
        [cell.value for cell in cells if unpack_name(cell.key) in names or _is_credential(cell.key, cell.value)],
        [answer.value for answer in answers if answer.secret],
    )


def secrets_in_call(
    tool: Tool | None,
    arguments: dict[str, Any] | None,
    facts: Mapping[str, Any] | None,
    messages: Iterable[Message] = (),
) -> Secrets:
    """`find_secrets` for a call that is not being checked, as in a task, a log or a store."""
    return find_secrets(tool, list_fields(tool, arguments or {}) if tool else (), facts, messages)


def _in_earlier_calls(tool: Tool, messages: Iterable[Message]) -> Iterator[Field]:
    for call in (call for message in messages for call in message.calls):
        if call.name == tool.name and isinstance(call.arguments, dict):
            with suppress(InputError):
                yield from (field for field in list_fields(tool, call.arguments) if field.is_secret)


def _is_credential(name: str, value: object) -> bool:
    if not isinstance(value, str) or len(value) < _SHORTEST_CREDENTIAL:
        return False
    *before, head = term_list(unpack_name(name)) or [""]
    return head in group("secret") or (head in group("key") and not group("keyed").isdisjoint(before))
