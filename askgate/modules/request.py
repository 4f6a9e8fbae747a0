"""What a host passed to one check."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from askgate.evidence.conversation import read_day, read_facts, read_now
from askgate.inputs.audience import Access, Scope
from askgate.inputs.masking import unwrap
from askgate.inputs.messages import Message, read_messages
from askgate.inputs.names import read_optional_name
from askgate.inputs.tools import Tool, read_call


@dataclass(slots=True)
class Request:
    """The arguments of one check, read and copied."""

    messages: list[Message]
    tool: Tool | None
    arguments: dict[str, Any] | None
    today: date | None
    facts: Any
    scope: Any
    access: Any
    user: str | None
    call_id: str | None
    now: datetime | None = None  # where the host gave more than the day
    secrets: Sequence[str] = ()  # the facts and arguments that came as a `SecretStr`


def read_request(
    messages: object,
    tool: object,
    arguments: object,
    now: object = None,
    facts: object = None,
    scope: Scope = None,
    access: Access = None,
    user: object = None,
    call_id: object = None,
) -> Request:
    (known, arguments), secrets = unwrap((read_facts(facts), arguments))
    return Request(
        read_messages(messages),
        *read_call(tool, arguments),
        read_day(now),
        known and dict(known),
        scope,
        access,
        read_optional_name("user", user),
        read_optional_name("call_id", call_id),
        read_now(now),
        secrets,
    )
